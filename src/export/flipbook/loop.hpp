// Closes a flipbook's loop, by the rule in voxels/fade.hpp. It fades pictures and not voxels, because a liquid's
// surface cannot be faded, lights and cameras move too, and the voxels never leave the device.
//
// A picture sums the voxels along each ray, so its histogram says little of its detail. The blend is therefore first
// stretched away from the loop's mean picture, to the variance that the two frames have.
#pragma once

#include <functional>

#include "export/flipbook/plane.hpp"

namespace brasa::flipbook {

/// Fades the last `fade` tiles into the first ones, and drops them.
void close_loop(std::vector<Tile>& tiles, size_t fade, const std::function<void(double)>& progress);

}  // namespace brasa::flipbook
