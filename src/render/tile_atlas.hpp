// The renderer's copy of every gas and volume. One atlas for all is what lets them overlap and shadow each other, and
// lets a host's shader trace them through five bindings.
#pragma once

#include "gpu/commands.hpp"
#include "render/render_data.h"

namespace brasa::render {

struct TileAtlas {
    /// Holds at least `tiles`, each with `light_cells`^3 cells of light.
    TileAtlas(gpu::Device& device, uint64_t tiles, uint32_t light_cells);

    /// Between transfer barriers. Forgets every tile.
    void clear(const gpu::Commands& commands, uint32_t side) const;

    /// Fills in the settings that find a tile's texels.
    void describe(BrasaSettings& settings, uint32_t side) const;  ///< `side` is at most `light_side`

    uint32_t light_side;
    glm::uvec3 shape;  ///< in tiles
    uint32_t capacity;
    uint32_t table_bits;
    gpu::Image fields, light, raw_light, shadow;
    gpu::Buffer table, list, surveys, glowing, cells, glows, histories;
};

}  // namespace brasa::render
