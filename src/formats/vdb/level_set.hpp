// A liquid's surface, as a level set and as a mesh.
#pragma once

#include "formats/model/surface_mesh.hpp"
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

/// Quads, or with the options' limit triangles. It is turned and scaled as they say.
SurfaceMesh surface_mesh(const voxels::VoxelFrame& liquid, const VdbOptions& options);

}  // namespace brasa::formats
