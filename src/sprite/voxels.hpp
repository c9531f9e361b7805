#pragma once

#include <glm/glm.hpp>
#include <vector>

namespace brasa::sprite {

constexpr size_t most_voxels = size_t{1} << 27U;

/// A dense grid, x fastest. A field is empty or has every voxel, and its values are finite and in any unit.
struct Voxels {
    glm::ivec3 size{0};
    /// Voxel (i, j, k) fills the unit cube from that point, which lies at origin + axes * (i, j, k).
    glm::mat3 axes{1};
    glm::vec3 origin{0};

    std::vector<float> smoke;
    std::vector<float> heat;
    std::vector<float> flame;
    std::vector<float> foam;          ///< on a solid and, as spray, around it; as a share of each voxel
    std::vector<glm::vec3> velocity;  ///< in the volume's space

    [[nodiscard]] size_t count() const { return static_cast<size_t>(size.x) * size.y * size.z; }

    [[nodiscard]] size_t index_of(const glm::ivec3& voxel) const {
        return (static_cast<size_t>(voxel.z) * size.y + voxel.y) * size.x + voxel.x;
    }

    /// Calls `visit(voxel, index)`.
    template <typename Visit>
    void for_each(const Visit& visit) const {
        size_t index = 0;
        for (int z = 0; z < size.z; ++z) {
            for (int y = 0; y < size.y; ++y) {
                for (int x = 0; x < size.x; ++x) visit(glm::ivec3(x, y, z), index++);
            }
        }
    }
};

}  // namespace brasa::sprite
