#pragma once

#include "voxels/frame.hpp"

namespace brasa::bench {

/// The RMS velocity that an exact projection would still remove, over the RMS velocity; 0 for still gas, and NaN if a
/// velocity is not finite. Both are taken over the open faces of fluid cells. The projection is a converged
/// double-precision solve on the frame's own cells, walls and solids.
double measure_leak(const voxels::VoxelFrame& gas);

}  // namespace brasa::bench
