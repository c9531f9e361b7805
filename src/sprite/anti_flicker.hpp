#pragma once

#include "sprite/layer.hpp"

namespace brasa::sprite {

/// Steadies a frame by the two around it. It is averaged with them along the flow, so that what moves is not smeared.
/// Then a pixel that would differ a little from both, for this one frame, is held.
Layer steadied(const Layer& before, const Layer& now, const Layer& after);

/// A layer, and the shape that was made of it.
struct ShapedLayer {
    Layer layer;
    Canvas shape;
};

/// Bands and clean-up turn small changes into whole pixels, so this holds those too. A large change that lasts one
/// frame, such as a spark, is left alone.
void hold_flips(const ShapedLayer& before, ShapedLayer& now, const ShapedLayer& after);

}  // namespace brasa::sprite
