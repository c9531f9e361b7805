// One scale and one pivot for a whole sheet.
#pragma once

#include <span>

#include "sprite/drawing.hpp"
#include "sprite/view.hpp"

namespace brasa::sprite {

/// Calls its argument with every run of points that has to be in the frame.
using PointSource = std::function<void(const std::function<void(std::span<const glm::vec3>)>&)>;

/// A view for each direction. They turn about the world's Y axis, unless all that is drawn stands off to one side.
std::vector<View> frame_views(const PointSource& points, const Style& style);

}  // namespace brasa::sprite
