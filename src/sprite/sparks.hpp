// Particles as dots and lines that are one pixel wide, with no outline.
#pragma once

#include "sprite/canvas.hpp"
#include "sprite/drawing.hpp"
#include "sprite/view.hpp"

namespace brasa::sprite {

/// Over a finished canvas, wherever they are nearer.
void draw_sparks(Canvas& canvas, const PlacedSpray& placed, uint16_t ramp, const View& view, int bands);

}  // namespace brasa::sprite
