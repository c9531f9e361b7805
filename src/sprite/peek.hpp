// An artist draws what the far hand holds ahead of the body, so that it shows. That hand is hidden, so the move does
// not.
#pragma once

#include <span>

#include "sprite/canvas.hpp"
#include "sprite/view.hpp"

namespace brasa::sprite {

/// One frame's models, and the shape of what is held.
struct Holding {
    Canvas models, held;
};

/// 1 if a model faces right in this view, -1 if left, and 0 if it is seen from the front or the back.
int facing_of(const View& view);

/// The pixels by which to move it right in every frame: none, unless it is mostly hidden.
int peek_shift(std::span<const Holding> frames, int facing);

}  // namespace brasa::sprite
