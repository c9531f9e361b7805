// A liquid's surface, as a level set and as a mesh.
#pragma once

#include "formats/model/surface_mesh.hpp"
#include "formats/vdb/vdb.hpp"
#include "voxels/tiles.hpp"

namespace brasa::formats {

/// Signed distances in voxels, negative inside, in bricks. Beyond `band` they stay at plus or minus that.
class LevelSet {
public:
    static constexpr int band = 3;

    /// All outside, in the bricks that start at those voxels.
    explicit LevelSet(const std::vector<glm::ivec3>& firsts);

    /// Outside, where there is no brick.
    [[nodiscard]] float at(glm::ivec3 voxel) const;

    /// Calls `visit(voxel, level)` for each voxel of each brick.
    template <typename Visit>
    void for_each(const Visit& visit) const {
        for_each_in(*this, visit);
    }
    template <typename Visit>
    void for_each(const Visit& visit) {
        for_each_in(*this, visit);
    }

private:
    static void for_each_in(auto& self, const auto& visit) {
        auto level = self.levels_.begin();
        for (const voxels::Tile& brick : self.bricks_) {
            voxels::for_each_voxel(brick.first, brick.first + voxels::brick_side,
                                   [&](const glm::ivec3& voxel) { visit(voxel, *level++); });
        }
    }

    std::vector<voxels::Tile> bricks_;
    std::vector<float> levels_;
    mutable int latest_ = -1;  ///< the brick that was last looked in
};

/// Closed along the box's faces, and along solids thick enough to hold a voxel.
LevelSet find_level_set(const voxels::VoxelFrame& liquid);

/// Quads, or with the options' limit triangles. It is turned and scaled as they say.
SurfaceMesh surface_mesh(const voxels::VoxelFrame& liquid, const VdbOptions& options);

}  // namespace brasa::formats
