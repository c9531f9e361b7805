// Reads a surveyed file's chosen grids, and resamples them into the voxels that its whole sequence shares.
#pragma once

#include "formats/vdb/vdb_look.hpp"
#include "voxels/frame.hpp"

namespace brasa::formats {

/// What is the same for every file of a sequence.
struct FramePlan {
    scene::VolumeRequest request;
    glm::ivec3 size{1};
    glm::dmat4 file_to_own{1};
    glm::dmat4 own_to_voxel{1};
    VdbLook look;
};

/// `slope` is a level set's, from its GridSurvey.
voxels::VoxelFrame read_vdb_frame(const std::filesystem::path& path, const FramePlan& plan, double slope);

}  // namespace brasa::formats
