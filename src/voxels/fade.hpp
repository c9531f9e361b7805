// The fade that closes a loop, and the fade toward a box's open faces.
#pragma once

#include <span>
#include "scene/scene.hpp"
#include "voxels/frame.hpp"

namespace brasa::voxels {

// ---- The rule of every loop, whether it fades voxels or pixels ----

/// The weight of the loop's start in frame `index`, from 0, of a fade of `length` frames from its end into its start.
float fade_share(int index, int length);

/// A plain blend of unrelated frames is flatter and cooler than either. This replaces the nth lowest value of `blend`
/// with a mix of the nth lowest values of `end` and `start` (after Heitz and Neyret 2018). The peak, the total and the
/// filled volume then follow `share` from one frame to the other. The three spans have one length.
void match_histograms(std::span<const float> end, std::span<const float> start, float share, std::span<float> blend);

/// A loop needs a flame that has stopped growing, so this adds a warm-up unless the scene sets its own.
void warm_up_for_loop(scene::Scene& scene);

// ---- Fades of voxels ----

/// Frame `index` of a loop's fade, by that rule.
VoxelFrame fade_loop(const VoxelFrame& end, const VoxelFrame& start, int index, int length);

/// Thins the scalars toward the open faces of the gas's box, by its `edge_fade`, so that the box does not show. The
/// band's width in metres follows from `gas`, even if the frame was simulated with other voxels.
void fade_edges(VoxelFrame& frame, const brasa_gas_def& gas);

}  // namespace brasa::voxels
