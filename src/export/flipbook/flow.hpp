// Optical flow between pictures.
#pragma once

#include <span>

#include "export/flipbook/plane.hpp"

namespace brasa::flipbook {

/// A colour layer as a screen shows it, at full size and at each halving of it.
using Pyramid = std::vector<Plane>;

Pyramid pyramid_of(const Plane& colour);

struct FramePair {
    const Pyramid* earlier;
    const Pyramid* later;
};

/// The smooth field of motion, in pixels right and down, that best aligns the two frames of every pair at the moment
/// half way between them.
///
/// `velocity` is a motion layer, or empty. It is only where the search starts, since what is seen does not move as the
/// gas does: a flame's foot stands still while gas rushes through it.
Plane find_flow(std::span<const FramePair> pairs, const Plane& velocity);

/// Sets to 0 each component that is under a pixel, and shortens those just over. Bilinear filtering blurs so small a
/// shift more than a cross-fade does.
Plane without_subpixel_motion(Plane flow);

/// The moment between two tiles, with each moved there before they are blended.
Tile between(const Tile& earlier, const Tile& later, float share);

}  // namespace brasa::flipbook
