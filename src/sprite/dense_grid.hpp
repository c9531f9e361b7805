// A frame resampled to the pixels, for the time that it is drawn. Rays need floats that they can index directly.
#pragma once

#include "voxels/frame.hpp"

namespace brasa::sprite {

constexpr size_t most_voxels = size_t{1} << 27U;

/// x changes fastest. A field is empty or has every voxel, and its values are finite and in any unit.
struct DenseGrid {
    glm::ivec3 size{0};
    /// Voxel (i, j, k) fills the unit cube from that point, which lies at origin + axes * (i, j, k).
    glm::mat3 axes{1};
    glm::vec3 origin{0};

    std::vector<float> smoke;
    std::vector<float> heat;
    std::vector<float> flame;
    std::vector<float> foam;          ///< on a solid and, as spray, around it; as a share of each voxel
    std::vector<glm::vec3> velocity;  ///< in the volume's space

    [[nodiscard]] size_t count() const { return voxels::voxel_count(size); }
    [[nodiscard]] size_t index_of(const glm::ivec3& voxel) const { return voxels::voxel_index(voxel, size); }

    /// Calls `visit(voxel, index)`.
    template <typename Visit>
    void for_each(const Visit& visit) const {
        size_t index = 0;
        voxels::for_each_voxel({}, size, [&](const glm::ivec3& voxel) { visit(voxel, index++); });
    }
};

struct Resampling {
    voxels::Box box;  ///< the scalar voxels to take
    int factor = 1;   ///< cubes of this side are averaged
    bool with_heat = true;
    bool is_liquid = false;       ///< the flame channel is foam
    bool masks_velocity = false;  ///< empty voxels count as still
};

DenseGrid resample(const voxels::VoxelFrame& frame, const Resampling& how);

}  // namespace brasa::sprite
