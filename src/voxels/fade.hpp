// The fade that closes a loop, and the fade toward a box's open faces.
#pragma once

#include "brasa/brasa.h"
#include "voxels/frame.hpp"

namespace brasa::voxels {

/// Frame `index`, from 0, of a cross-fade of `length` frames from a loop's end into its start.
///
/// A plain blend of unrelated frames is flatter and cooler than either. So each channel of the blend is then matched
/// to the two frames' histograms. Its peak, its total and the volume that it fills pass evenly from one to the other.
VoxelFrame fade_loop(const VoxelFrame& end, const VoxelFrame& start, int index, int length);

/// Thins the scalars toward the open faces of the gas's box, by its `edge_fade`, so that the box does not show. The
/// band's width in metres follows from `gas`, even if the frame was simulated with other voxels.
void fade_edges(VoxelFrame& frame, const brasa_gas_def& gas);

}  // namespace brasa::voxels
