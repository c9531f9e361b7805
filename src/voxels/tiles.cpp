#include "voxels/tiles.hpp"

#include <algorithm>
#include <bit>
#include <map>

namespace brasa::voxels {

using glm::ivec3;

std::vector<Tile> find_tiles(std::span<const Block> blocks, int side) {
    // A shift rounds down, where a division would round negative voxels toward zero.
    const int shift = std::countr_zero(static_cast<unsigned>(side));
    std::map<ivec3, Tile, decltype(&comes_before)> touched(comes_before);
    for (const Block& block : blocks) {
        if (voxel_count(block.size) == 0) continue;
        const ivec3 end = block.first + block.size;
        for_each_voxel(block.first >> shift, ((end - 1) >> shift) + 1, [&](const ivec3& place) {
            Tile& tile = touched.try_emplace(place, Tile{place * side}).first->second;
            tile.used.add({glm::max(block.first, tile.first), glm::min(end, tile.first + side)});
            tile.blocks.push_back(&block);
        });
    }
    std::vector<Tile> tiles;
    tiles.reserve(touched.size());
    for (auto& entry : touched) tiles.push_back(std::move(entry.second));
    return tiles;
}

int find_tile(std::span<const Tile> tiles, const ivec3& first) {
    const auto found = std::ranges::lower_bound(tiles, first, comes_before, &Tile::first);
    return found != tiles.end() && found->first == first ? static_cast<int>(found - tiles.begin()) : -1;
}

Block copy_box(const Tile& tile, const Box& box, int detail, bool with_velocity) {
    const ivec3 size = box.size();
    const size_t count = with_velocity ? voxel_count(size) : 0;
    Block copy{box.first, size, std::vector<Texel>(count), std::vector(count, missing_cell),
               std::vector<Texel>(voxel_count(size * detail))};
    for_each_held(tile, box, detail, [&](const Block& block, size_t index, const ivec3& voxel) {
        copy.scalars[voxel_index(voxel, size * detail)] = block.scalars[index];
    });
    if (std::ranges::any_of(tile.blocks, [](const Block* block) { return !block->dye.empty(); })) {
        copy.dye.resize(voxel_count(size), no_dye);
        for_each_held(tile, box, 1, [&](const Block& block, size_t index, const ivec3& voxel) {
            copy.dye[voxel_index(voxel, size)] = block.dye[index];
        });
    }
    if (!with_velocity) return copy;
    for_each_held(tile, box, 1, [&](const Block& block, size_t index, const ivec3& voxel) {
        if (block.velocity.empty()) return;
        copy.velocity[voxel_index(voxel, size)] = block.velocity[index];
        copy.cells[voxel_index(voxel, size)] = block.cells.empty() ? 0 : block.cells[index];
    });
    return copy;
}

void crop(VoxelFrame& frame) {
    std::vector<Block> cropped;
    for (const Tile& brick : find_tiles(frame.blocks, brick_side)) {
        Box filled;
        for_each_held(brick, brick.used, frame.detail, [&](const Block& block, size_t index, const ivec3& voxel) {
            if (block.scalars[index] != 0) filled.add({voxel, voxel + 1});
        });
        if (filled.empty()) continue;
        const Box box{brick.used.first + filled.first / frame.detail,
                      brick.used.first + (filled.end + frame.detail - 1) / frame.detail};
        cropped.push_back(copy_box(brick, box, frame.detail, frame.has_velocity()));
    }
    frame.blocks = std::move(cropped);
}

}  // namespace brasa::voxels
