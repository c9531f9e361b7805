#include "fluid/field_map.hpp"

#include "library_kernels.hpp"

namespace brasa::fluid {
namespace {

/// BrasaMappedGas.
struct MappedGas {
    vec3 origin;
    float voxel_size;
    ivec3 box_min;
    uint walls;
    ivec4 box_end;  ///< w says whether its space is not the world
    vec4 wind;
    ivec4 low, end;
};
static_assert(sizeof(MappedGas) == 96);

/// BrasaMap, up to its table.
struct MapHead {
    ivec3 atlas;
    int detail;
    uint in_bricks;
    uint table_mask;
    uint gas_count;
    float ambient_temperature;
    std::array<MappedGas, MAX_REGIONS> fluids;
};
static_assert(offsetof(MapHead, fluids) == 32 && MAX_REGIONS == 256);

}  // namespace

FieldMap::FieldMap(const grid::Grid& grid)
    : grid_(grid),
      buffer_(grid.device(), gpu::persistent("field map"), sizeof(MapHead) + sizeof(ivec4) * grid.table_size()),
      map_bricks_(grid.shape().pooled ? grid.device().kernel(spirv::map_bricks) : nullptr) {}

bool FieldMap::is_current(const Objects& objects, uint32_t revision) const {
    return revision_ == revision && ambient_temperature_ == objects.world.ambient_temperature;
}

void FieldMap::upload(const gpu::Commands& commands, const Objects& objects, const Solver& solver, uint32_t revision) {
    revision_ = revision;
    ambient_temperature_ = objects.world.ambient_temperature;
    MapHead head{.atlas = grid_.shape().tiles,
                 .detail = grid_.shape().detail,
                 .in_bricks = grid_.shape().pooled ? 1U : 0U,
                 .table_mask = grid_.table_size() - 1,
                 .ambient_temperature = ambient_temperature_};
    for (const Fluid& fluid : objects.fluids.all()) {
        if (fluid.solver != &solver || fluid.born_at == NOBODY) continue;
        const Region region = fluid.region_at(0, 0);
        head.gas_count = fluid.region + 1;
        head.fluids[fluid.region] = {.origin = region.origin,
                                     .voxel_size = region.voxel_size,
                                     .box_min = region.box_min,
                                     .walls = region.walls,
                                     .box_end = {region.box_end, fluid.is_apart() ? 1 : 0},
                                     .wind = {region.ambient_velocity, 0},
                                     .low = {region.box_min, 0},
                                     .end = {region.box_end, 0}};
    }
    const size_t used = offsetof(MapHead, fluids) + sizeof(MappedGas) * head.gas_count;
    commands.upload(buffer_, std::as_bytes(std::span(&head, 1)).first(used));
}

void FieldMap::add_bricks(const gpu::Commands& commands) const {
    if (!grid_.shape().pooled) return;
    commands.bind({gpu::buffer(0, buffer_), gpu::buffer(1, grid_.census())});
    commands.dispatch(map_bricks_, {gpu::groups_for(grid_.table_size(), 256), 1, 1});
}

}  // namespace brasa::fluid
