// Motion between pictures.
#pragma once

#include <span>

#include "export/flipbook/plane.hpp"

namespace brasa::flipbook {

/// A colour layer as a screen shows it, at every scale from its own size down.
using Pyramid = std::vector<Plane>;

Pyramid pyramid_of(const Plane& colour);

struct FramePair {
    const Pyramid* earlier;
    const Pyramid* later;
};

/// The one motion, in pixels right and down, under which the frames of each pair best meet half way. It is smooth, and
/// covers the whole picture.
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
