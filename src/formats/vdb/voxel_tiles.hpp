// Blocks of any size and place, regrouped into aligned tiles of 8x8x8 voxels that can find their neighbours.
#pragma once

#include <cstdint>
#include <glm/glm.hpp>
#include <span>
#include <vector>

#include "formats/vdb/vdb.hpp"

namespace brasa::formats {

constexpr int tile_side = 8;
constexpr int tile_voxels = tile_side * tile_side * tile_side;

/// x fastest, as in blocks.
inline size_t voxel_index(const glm::ivec3& voxel, const glm::ivec3& size = glm::ivec3(tile_side)) {
    return (static_cast<size_t>(voxel.z) * static_cast<size_t>(size.y) + static_cast<size_t>(voxel.y)) *
               static_cast<size_t>(size.x) +
           static_cast<size_t>(voxel.x);
}

/// Calls `visit` with each point from `first` up to, and without, `end`.
template <typename Visit>
void for_each_voxel(const glm::ivec3& first, const glm::ivec3& end, const Visit& visit) {
    for (int z = first.z; z < end.z; ++z) {
        for (int y = first.y; y < end.y; ++y) {
            for (int x = first.x; x < end.x; ++x) visit(glm::ivec3(x, y, z));
        }
    }
}

inline bool comes_before(const glm::ivec3& a, const glm::ivec3& b) {
    if (a.z != b.z) return a.z < b.z;
    return a.y != b.y ? a.y < b.y : a.x < b.x;
}

struct VoxelTile {
    glm::ivec3 first{};  ///< its lowest voxel
    std::vector<const GasBlockView*> blocks;
};

/// Every tile that a block touches, in the order of comes_before().
std::vector<VoxelTile> find_tiles(std::span<const GasBlockView> blocks);

/// The index of the tile that starts at that voxel, or -1.
int find_tile(std::span<const VoxelTile> tiles, const glm::ivec3& first);

/// Calls `visit(block, index in the block, voxel in the tile)` for each simulated voxel of a tile.
template <typename Visit>
void for_each_simulated(const VoxelTile& tile, const Visit& visit) {
    for (const GasBlockView* block : tile.blocks) {
        for_each_voxel(glm::max(tile.first, block->first), glm::min(tile.first + tile_side, block->first + block->size),
                       [&](const glm::ivec3& voxel) {
                           visit(*block, voxel_index(voxel - block->first, block->size), voxel - tile.first);
                       });
    }
}

}  // namespace brasa::formats
