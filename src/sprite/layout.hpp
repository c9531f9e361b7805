// Where each frame lies in a sheet.
#pragma once

#include <span>
#include <vector>

#include "sprite/drawing.hpp"

namespace brasa::sprite {

/// In pixels. Engines and graphics cards refuse a larger texture.
constexpr int longest_sheet_side = 16384;

/// A grid of frames, which are counted in reading order.
struct Layout {
    glm::ivec2 grid{0};
    std::vector<int> first_cells;  ///< of each action in each direction; its other frames follow
};

/// A line for each action and direction. If that is too tall, they lie side by side, and if that is too wide, each
/// follows the last without a gap. `frames` has each action's number. Throws if they cannot fit.
Layout lay_out(std::span<const int> frames, const Style& style);

}  // namespace brasa::sprite
