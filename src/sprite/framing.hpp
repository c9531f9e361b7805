// One scale and one pivot for a whole sheet.
#pragma once

#include "sprite/materials.hpp"

namespace brasa::sprite {

/// A view for each direction. They turn about the world's Y axis, unless all that is drawn stands off to one side.
std::vector<View> frame_views(std::span<const Action> actions, const Materials& materials, const Style& style);

}  // namespace brasa::sprite
