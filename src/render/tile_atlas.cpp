#include "render/tile_atlas.hpp"

#include <bit>

#include "base/error.hpp"

namespace brasa::render {
namespace {

constexpr uint32_t field_side = TILE_SIDE + 2, shadow_side = 6;

// Every device with the features that we need allows 3D images of 2048 texels.
constexpr uint32_t most_layers = 2048 / field_side, widest = std::bit_floor(most_layers);

/// As narrow as it can be, so that little is lost to rounding.
glm::uvec3 shape_for(uint64_t tiles) {
    constexpr uint64_t most = uint64_t{widest} * widest * most_layers;
    if (tiles > most) {
        fail(BRASA_ERROR_LIMIT,
             "the renderer holds {} million voxels, and the gases and volumes may come to {} million",
             most * BRICK_VOXELS / 1000000, tiles * BRICK_VOXELS / 1000000);
    }
    uint64_t side = 1;
    while (side * side * most_layers < tiles) side *= 2;
    return {side, side, std::max<uint64_t>((tiles + side * side - 1) / (side * side), 1)};
}

}  // namespace

TileAtlas::TileAtlas(gpu::Device& device, uint64_t tiles, uint32_t light_cells)
    : light_side(light_cells),
      shape(shape_for(tiles)),
      capacity(shape.x * shape.y * shape.z),
      // At most a quarter full, so that most searches end at their first probe.
      table_bits(static_cast<uint32_t>(std::bit_width(4 * capacity - 1))),
      fields(device, shape * field_side),
      light(device, shape * (light_side + 1)),
      raw_light(device, shape * light_side),
      shadow(device, shape * shadow_side),
      table(device, sizeof(uint) * BRASA_CUBE_WORDS + (sizeof(ivec4) << table_bits)),
      list(device, sizeof(TileListHeader) + sizeof(ivec4) * capacity),
      surveys(device, sizeof(TileSurvey) * capacity),
      glowing(device, sizeof(uint) * capacity),
      cells(device, sizeof(glm::uvec2) * TILE_CELLS * capacity),
      glows(device, cells.size()),
      histories(device, sizeof(TileHistory) * capacity) {}

void TileAtlas::clear(const gpu::Commands& commands, uint32_t side) const {
    commands.fill(table, 0);
    commands.fill(glowing, 0);
    const uint blocks = side == TILE_SIDE ? 8 : 1;
    commands.upload_items(list, std::array{TileListHeader{.groups = {0, 0, 1, 0}, .light_groups = {0, 0, blocks, 0}}});
}

void TileAtlas::describe(BrasaSettings& settings, uint32_t side) const {
    settings.field_texel = 1.0F / vec3(fields.size());
    settings.light_texel = 1.0F / vec3(light.size());
    settings.shadow_texel = 1.0F / vec3(shadow.size());
    settings.light_side = side;
    settings.atlas_bits = static_cast<uint>(std::countr_zero(shape.x));
    settings.table_bits = table_bits;
}

}  // namespace brasa::render
