// Pixel-art clean-up, lines and compositing, which are the same for meshes and volumes.
#pragma once

#include "sprite/canvas.hpp"

namespace brasa::sprite {

/// Removes lone pixels and one-pixel bumps from a shape, and fills one-pixel holes and notches. A smaller shape never
/// comes out larger.
void tidy_silhouette(Canvas& shape);

/// Smooths the borders between bands, and gives each patch of up to `largest` pixels the shade around it. With
/// `across_ramps`, also patches of another ramp, which in a model are details such as eyes.
void remove_stray_shades(Canvas& canvas, size_t largest, bool across_ramps);

/// Draws a line on the far side of each step in depth of more than `gap` pixels, and a shadow at smaller ones. Where
/// two parts meet, less will do. With `tidy`, lines lose their doubled corners, and short ones go.
void draw_inner_lines(Canvas& canvas, float gap, bool tidy);

/// Surrounds the picture, in the line shade of whatever it touches.
void draw_outline(Canvas& canvas);

/// Lays a shape over a canvas where it is nearer. Its outer `soft_edge` pixels are dithered, in a pattern that starts
/// at `anchor`. It is moved right by `shift`.
void lay_over(Canvas& canvas, const Canvas& shape, float soft_edge, glm::ivec2 anchor, int shift = 0);

}  // namespace brasa::sprite
