// Blocks of any size and place, regrouped into aligned cubes of velocity voxels.
#pragma once

#include <span>

#include "voxels/frame.hpp"

namespace brasa::voxels {

/// A tile is as wide as a VDB leaf, and a brick as wide as a tile of brasa_voxels.
constexpr int tile_side = 8, brick_side = 16;
constexpr int tile_voxels = tile_side * tile_side * tile_side;

inline size_t index_in_tile(const glm::ivec3& voxel) {
    return voxel_index(voxel, glm::ivec3(tile_side));
}

inline bool comes_before(const glm::ivec3& a, const glm::ivec3& b) {
    if (a.z != b.z) return a.z < b.z;
    return a.y != b.y ? a.y < b.y : a.x < b.x;
}

struct Tile {
    glm::ivec3 first{};  ///< its lowest voxel
    Box used;            ///< around the parts of its blocks that lie in it
    std::vector<const Block*> blocks;
};

/// Every cube that a block touches, in the order of comes_before(). `side` is a power of two.
std::vector<Tile> find_tiles(std::span<const Block> blocks, int side = tile_side);

/// The index of the tile that starts at that voxel, or -1.
int find_tile(std::span<const Tile> tiles, const glm::ivec3& first);

/// Calls `visit(block, index in the block, voxel in the box)` for each voxel of `box` that the tile's blocks hold.
/// With a `scale` of the frame's detail, those are scalar voxels.
template <typename Visit>
void for_each_held(const Tile& tile, const Box& box, int scale, const Visit& visit) {
    for (const Block* block : tile.blocks) {
        const glm::ivec3 first = block->first * scale, size = block->size * scale;
        for_each_voxel(glm::max(box.first * scale, first), glm::min(box.end * scale, first + size),
                       [&](const glm::ivec3& voxel) {
                           visit(*block, voxel_index(voxel - first, size), voxel - box.first * scale);
                       });
    }
}

/// No real cell has these bits.
constexpr uint8_t missing_cell = 0xff;

/// A copy of a box within a tile. Where no block has a voxel, the values are zeros and the cell is `missing_cell`.
Block copy_box(const Tile& tile, const Box& box, int detail, bool with_velocity);

/// Cuts the frame into bricks, and shrinks each around its scalars that are not zero.
void crop(VoxelFrame& frame);

}  // namespace brasa::voxels
