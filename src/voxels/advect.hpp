// Moves a file's voxels along their own velocity, for motion blur and for the moments between two files.
#pragma once

#include <span>

#include "voxels/frame.hpp"

namespace brasa::voxels {

/// One frame's part in a result.
struct Exposure {
    const VoxelFrame* frame;  ///< as Sequence::frame() gives it
    float weight;
    float from, to;  ///< seconds after the frame's own moment
};

/// The blend of one or two frames, each averaged over a short time. Smoke keeps its mass, and fire its contrast.
/// `to_voxels` turns a velocity into voxels a second. The result has whole tiles, and no velocity.
VoxelFrame advect(std::span<const Exposure> exposures, const glm::mat3& to_voxels);

}  // namespace brasa::voxels
