#include "formats/vdb/voxel_tiles.hpp"

#include <algorithm>
#include <map>

#include "base/error.hpp"

namespace brasa::formats {

std::vector<VoxelTile> find_tiles(std::span<const GasBlockView> blocks) {
    std::map<glm::ivec3, std::vector<const GasBlockView*>, decltype(&comes_before)> touching(comes_before);
    for (const GasBlockView& block : blocks) {
        const size_t voxels = voxel_index({0, 0, block.size.z}, block.size);
        if (block.velocity.size() != voxels || block.cells.size() != voxels) {
            fail(BRASA_ERROR_INTERNAL, "a block of {} voxels has {} velocities and {} cells", voxels,
                 block.velocity.size(), block.cells.size());
        }
        if (voxels == 0) continue;
        // A shift rounds down, where a division would round negative voxels toward zero.
        static_assert(tile_side == 1 << 3);
        for_each_voxel(block.first >> 3, ((block.first + block.size - 1) >> 3) + 1,
                       [&](const glm::ivec3& tile) { touching[tile * tile_side].push_back(&block); });
    }
    std::vector<VoxelTile> tiles;
    tiles.reserve(touching.size());
    for (auto& [first, list] : touching) tiles.push_back({first, std::move(list)});
    return tiles;
}

int find_tile(std::span<const VoxelTile> tiles, const glm::ivec3& first) {
    const auto found = std::ranges::lower_bound(tiles, first, comes_before, &VoxelTile::first);
    return found != tiles.end() && found->first == first ? static_cast<int>(found - tiles.begin()) : -1;
}

}  // namespace brasa::formats
