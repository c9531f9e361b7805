// A liquid whose box has moved or turned, put back on a lattice that stands still.
#pragma once

#include "voxels/frame.hpp"

namespace brasa::voxels {

/// `liquid` is a dense box, and `motion` a turn and a move of it, in metres. The result has the same origin and voxel
/// size. Its velocities are turned too, and stay relative to the box.
VoxelFrame carried(const VoxelFrame& liquid, const glm::dmat4& motion);

}  // namespace brasa::voxels
