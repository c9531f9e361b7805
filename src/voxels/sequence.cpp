#include "voxels/sequence.hpp"

#include "brasa/brasa_draw.h"

namespace brasa::voxels {

void Sequence::view_tiles(int index, const TileViewer& viewer) const {
    view_as_tiles(*frame(index), viewer);
}

void view_as_tiles(const VoxelFrame& frame, const scene::Volume::TileViewer& viewer) {
    std::vector<int32_t> tiles;
    for (const Block& block : frame.blocks) {
        const glm::ivec3 tile = block.first / BRASA_TILE_SIDE;
        tiles.insert(tiles.end(), {tile.x, tile.y, tile.z});
    }
    std::array<std::vector<float>, 4> fields;
    const auto field = [&](Channel channel) {
        if (!frame.channels[channel] || frame.blocks.empty()) return static_cast<float*>(nullptr);
        fields[channel].resize(frame.blocks.size() * BRASA_TILE_VOXELS);
        float* value = fields[channel].data();
        for (const Block& block : frame.blocks) {
            for (const Texel texel : block.scalars) *value++ = channel_of(texel, channel);
        }
        return fields[channel].data();
    };
    std::vector<float> colours;
    for (const Block& block : frame.blocks) {
        for (const Texel dye : block.dye) {
            const glm::vec3 colour = frame.colour_of(dye);
            colours.insert(colours.end(), {colour.r, colour.g, colour.b});
        }
    }
    viewer({.struct_size = sizeof(brasa_voxels),
            .tile_count = static_cast<uint32_t>(frame.blocks.size()),
            .tiles = tiles.data(),
            .smoke = field(smoke),
            .heat = field(heat),
            .flame = field(flame),
            .colour = colours.empty() ? nullptr : colours.data()});
}

}  // namespace brasa::voxels
