// Grids to the bytes of a VDB file. It is written here because OpenVDB cannot be had for MinGW, and would be most of a
// Python wheel. The tests read what it writes with OpenVDB.
#pragma once

#include <memory>

#include "formats/vdb/vdb_reader.hpp"

namespace brasa::formats {

struct BakedGrid {
    /// 8^3 voxels, z fastest. Those that are not active hold the background, or its negative.
    struct Leaf {
        using Mask = decltype(VdbLeaf::active);

        glm::ivec3 origin;
        Mask active{}, negative{};
        std::vector<float> values;  ///< a voxel's components lie together

        /// The one that holds that voxel.
        Leaf(const glm::ivec3& voxel, size_t components)
            : origin(voxel & ~(VdbLeaf::side - 1)), values(VdbLeaf::voxels * components) {}

        static size_t index_of(const glm::ivec3& voxel) {
            const glm::uvec3 own = voxel & (VdbLeaf::side - 1);
            return own.x * 64 + own.y * 8 + own.z;
        }
        static void mark(Mask& mask, size_t i) { mask[i / 64] |= uint64_t{1} << (i % 64); }
        static bool has(const Mask& mask, size_t i) { return (mask[i / 64] >> (i % 64) & 1U) != 0; }

        void set(const glm::ivec3& voxel, float value) {
            mark(active, index_of(voxel));
            values[index_of(voxel)] = value;
        }
        void set(const glm::ivec3& voxel, const glm::vec3& value) {
            mark(active, index_of(voxel));
            for (int axis = 0; axis < 3; ++axis) values[3 * index_of(voxel) + axis] = value[axis];
        }
    };

    std::string name;
    size_t components = 1;  ///< or 3
    bool half = false;
    float background = 0;  ///< of a scalar grid
    double voxel_size = 1;
    glm::dvec3 origin{0};  ///< the centre of voxel (0, 0, 0)
    VdbMetadata metadata;  ///< such as "class"
    std::vector<std::unique_ptr<Leaf>> leaves;
};

/// Format 224, with Blosc. The same grids always give the same bytes.
std::string encode_vdb(const std::vector<BakedGrid>& grids, const VdbMetadata& metadata);

}  // namespace brasa::formats
