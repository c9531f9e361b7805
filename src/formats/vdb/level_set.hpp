// A liquid's surface, as a level set and as a mesh.
#pragma once

#include "formats/vdb/vdb.hpp"

namespace brasa::formats {

/// Signed distances in voxels, negative inside, x fastest. Beyond `band` they stay at plus or minus that.
struct LevelSet {
    static constexpr int band = 3;

    glm::ivec3 size{};  ///< the liquid's box, and `band` more on each side
    std::vector<float> values;

    [[nodiscard]] size_t index(glm::ivec3 voxel) const;

    /// The nearest voxel's, beyond the edges.
    [[nodiscard]] float at(glm::ivec3 voxel) const;
};

/// Closed along the box's faces, and along solids thick enough to hold a voxel.
LevelSet find_level_set(const voxels::VoxelFrame& liquid);

/// Binary PLY, or OBJ, by the path's ending: closed quads that face outward, with normals.
void write_surface_mesh(const std::filesystem::path& path, const voxels::VoxelFrame& liquid, const VdbOptions& options);

}  // namespace brasa::formats
