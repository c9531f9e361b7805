// The calls that make a context, record its commands, and describe its state.
#include "api/context.hpp"

#include "api/structs.hpp"

namespace api = brasa::api;
namespace gas = brasa::gas;
namespace grid = brasa::grid;
using brasa::Census;
using brasa::fail;
using brasa::import_def;
using brasa::Region;
using brasa::api::export_struct;
using brasa::api::import_struct;
using brasa::api::recorder;
using brasa::api::required;
using brasa::api::with_context;

namespace {

brasa_gas_status status_of(const gas::Gas& gas) {
    const grid::GridShape& shape = gas.solver->grid().shape();
    const auto fine_voxels = [&](glm::u64vec3 size) {
        size *= shape.detail;
        return size.x * size.y * size.z;
    };
    brasa_gas_status status{.live_bricks = shape.capacity,
                            .pool_bricks = shape.capacity,
                            .live_voxels = fine_voxels(shape.box),
                            .live_bytes = gas::Solver::plain_bytes(shape)};
    if (!shape.pooled) return status;
    const Census census = gas.born_at == NOBODY ? Census{} : gas.solver->allocator()->census(gas.region);
    status.live_bricks = census.live;
    status.dropped_bricks = census.dropped;
    status.live_voxels = census.live * fine_voxels(glm::u64vec3(BRICK_SIDE));
    status.live_bytes = status.live_bytes / shape.capacity * census.live;
    return status;
}

brasa_gas_fields fields_of(const gas::Gas& gas) {
    if (gas.born_at == NOBODY) fail(BRASA_ERROR_ARGUMENT, "the gas has no fields before its first step");
    const grid::Grid& grid = gas.solver->grid();
    const Region region = gas.region_at(0, 0);
    const glm::uvec3 atlas(grid.shape().tiles);
    return {.storage = grid.shape().pooled ? BRASA_STORAGE_BRICKS : BRASA_STORAGE_DENSE,
            .detail = gas.def.detail,
            .voxel_size = gas.def.voxel_size,
            .origin = {gas.origin.x, gas.origin.y, gas.origin.z},
            .offset = {region.offset.x, region.offset.y, region.offset.z},
            .box_min = {region.box_min.x, region.box_min.y, region.box_min.z},
            .box_end = {region.box_end.x, region.box_end.y, region.box_end.z},
            .velocity = gas.solver->velocity().handle(),
            .velocity_view = gas.solver->velocity().view(),
            .scalars = gas.solver->scalars().handle(),
            .scalars_view = gas.solver->scalars().view(),
            .atlas = {atlas.x, atlas.y, atlas.z},
            .gas_index = gas.region,
            .brick_count = grid.shape().capacity,
            .bricks = grid.owners().handle(),
            .cells = grid.cells().handle()};
}

}  // namespace

brasa_result brasa_create_context(const brasa_context_def* def, brasa_context** context) {
    return api::guarded([&] {
        const auto ours = import_struct(def, "the context def", offsetof(brasa_context_def, user) + sizeof(void*));
        brasa_context*& made = required(context, "the place for the context");
        if (ours.get_instance_proc_addr == nullptr || ours.instance == VK_NULL_HANDLE ||
            ours.physical_device == VK_NULL_HANDLE || ours.device == VK_NULL_HANDLE) {
            fail(BRASA_ERROR_ARGUMENT,
                 "the context def needs get_instance_proc_addr, instance, physical_device and device");
        }
        made = std::make_unique<brasa_context>(ours).release();
    });
}

void brasa_destroy_context(brasa_context* context) {
    const std::unique_ptr<brasa_context> owned(context);
}

brasa_result brasa_cmd_step(brasa_context* context, VkCommandBuffer commands, float interval) {
    return with_context(context,
                        [&](brasa_context& self) { self.simulation.step(recorder(self, commands), interval); });
}

brasa_result brasa_get_gas_status(brasa_context* context, brasa_gas gas, brasa_gas_status* status) {
    return with_context(context, [&](brasa_context& self) {
        export_struct(status_of(self.objects().gases.at(gas)), status, "the status",
                      SIZE_THROUGH(brasa_gas_status, live_bytes));
    });
}

brasa_result brasa_get_gas_fields(brasa_context* context, brasa_gas gas, brasa_gas_fields* fields) {
    return with_context(context, [&](brasa_context& self) {
        export_struct(fields_of(self.objects().gases.at(gas)), fields, "the fields",
                      offsetof(brasa_gas_fields, cells) + sizeof(uint64_t));
    });
}

uint64_t brasa_device_bytes(const brasa_context* context) {
    return context != nullptr ? context->device.bytes_held() : 0;
}

float brasa_brick_budget_for(const brasa_gas_def* def) {
    float budget = 0;
    api::guarded([&] { budget = gas::brick_budget_for(import_def(def)); });
    return budget;
}
