// The calls of a frame: those that record, and those that say how things stand.
#include "api/context.hpp"
#include "gpu/warning.hpp"
#include "liquid/liquid_solver.hpp"

namespace fluid = brasa::fluid;
namespace gpu = brasa::gpu;
namespace grid = brasa::grid;
using brasa::Census;
using brasa::export_struct;
using brasa::fail;
using brasa::Region;
using brasa::shared_size;
using brasa::api::recorder;
using brasa::api::with_context;

namespace {

brasa_gas_status status_of(const fluid::Fluid& gas) {
    const grid::GridShape& shape = gas.solver->grid().shape();
    const auto fine_voxels = [&](glm::u64vec3 size) {
        size *= shape.detail;
        return size.x * size.y * size.z;
    };
    brasa_gas_status status{.live_bricks = shape.capacity,
                            .pool_bricks = shape.most(),
                            .live_voxels = fine_voxels(shape.box),
                            .live_bytes = fluid::Solver::plain_bytes(shape),
                            .age = gas.age,
                            .substeps = static_cast<uint32_t>(gas.pace.substeps * gas.pace.inner),
                            .capped_steps = gas.pace.capped_steps,
                            .sleeps = gas.turn.sleeps ? 1U : 0U,
                            .seconds_behind = gas.turn.owed,
                            .voxel_size = gas.voxel_size()};
    if (!shape.pooled) return status;
    const Census census = gas.born_at == NOBODY ? Census{} : gas.solver->allocator()->census(gas.region);
    status.live_bricks = census.live;
    status.dropped_bricks = census.dropped;
    status.live_voxels = census.live * fine_voxels(glm::u64vec3(BRICK_SIDE));
    status.live_bytes = status.live_bytes / shape.capacity * census.live;
    return status;
}

brasa_gas_storage storage_of(const fluid::Fluid& gas) {
    if (gas.born_at == NOBODY) fail(BRASA_ERROR_ARGUMENT, "the gas has no fields before its first step");
    const grid::Grid& grid = gas.solver->grid();
    const Region region = gas.region_at(0, 0);
    const glm::uvec3 atlas(grid.shape().tiles);
    return {.storage = grid.shape().pooled ? BRASA_STORAGE_BRICKS : BRASA_STORAGE_DENSE,
            .detail = gas.def.detail,
            .voxel_size = gas.voxel_size(),
            .origin = {gas.origin.x, gas.origin.y, gas.origin.z},
            .offset = {region.offset.x, region.offset.y, region.offset.z},
            .box_min = {region.box_min.x, region.box_min.y, region.box_min.z},
            .box_end = {region.box_end.x, region.box_end.y, region.box_end.z},
            .velocity = gas.solver->velocity().handle(),
            .scalars = gas.solver->scalars().handle(),
            .atlas = {atlas.x, atlas.y, atlas.z},
            .gas_index = gas.region,
            .brick_count = grid.shape().capacity,
            .bricks = grid.owners().handle(),
            .cells = grid.cells().handle(),
            .dye = gas.dye != DYE_NONE ? gas.solver->dye()->field().handle() : 0};
}

/// Once for each gas.
void warn_of_drops(brasa_context& context) {
    for (fluid::Fluid& gas : context.objects().fluids.all()) {
        if (const auto* liquid = context.simulation.liquid_of(gas)) {
            if (gas.warned_of_drops || liquid->status().starved_substeps == 0) continue;
            gas.warned_of_drops = true;
            gpu::warn(context.device, "the liquid in slot {} has spent its particle_budget, so its emitters fall short",
                      gas.region);
        }
        if (gas.warned_of_drops || status_of(gas).dropped_bricks == 0) continue;
        gas.warned_of_drops = true;
        if (gas.is_liquid()) {
            gpu::warn(context.device, "the liquid in slot {} has spent its brick_budget, so it cannot spread",
                      gas.region);
        } else {
            gpu::warn(context.device,
                      "the pool of detail {} is full, so the gas in slot {} lost its least visible bricks",
                      gas.def.detail, gas.region);
        }
    }
}

}  // namespace

brasa_result brasa_begin_frame(brasa_context* context) {
    return with_context(context, [&](brasa_context& self) {
        if (self.device.memory().is_rehearsal()) return;
        self.device.end_frame(std::max(self.device.def().frames_in_flight, 1U) - 1);
        self.device.memory().begin_frame();
        self.recover_from(self.receipts.find_loss());
        self.probes.deliver();
        self.simulation.begin_frame();
        self.time_budget.begin_frame();
        self.follow_budget();
        if (self.device.def().on_message != nullptr) warn_of_drops(self);
    });
}

brasa_result brasa_discard_commands(brasa_context* context, brasa_commands commands) {
    return with_context(context, [&](brasa_context& self) {
        brasa::api::check_commands(self, commands);
        self.recover_from(self.receipts.discard(commands));
    });
}

brasa_result brasa_cmd_step(brasa_context* context, brasa_commands commands, float interval) {
    return with_context(context,
                        [&](brasa_context& self) { self.simulation.step(recorder(self, commands), interval); });
}

brasa_result brasa_cmd_step_frame(brasa_context* context, brasa_commands commands, float interval, uint32_t max_steps) {
    return with_context(context, [&](brasa_context& self) {
        const gpu::Commands recording = recorder(self, commands);
        self.time_budget.time(recording, [&] { self.simulation.step_frame(recording, interval, max_steps); });
    });
}

brasa_result brasa_cmd_warm_up(brasa_context* context, brasa_commands commands, brasa_gas gas, float seconds) {
    return with_context(context,
                        [&](brasa_context& self) { self.simulation.warm_up(recorder(self, commands), gas, seconds); });
}

brasa_result brasa_cmd_probe(brasa_context* context, brasa_commands commands) {
    return with_context(context, [&](brasa_context& self) { self.probes.measure(recorder(self, commands)); });
}

brasa_result brasa_read_probe(brasa_context* context, brasa_probe probe, brasa_reading* reading) {
    return with_context(context, [&](brasa_context& self) {
        export_struct(self.probes.read(probe), reading, "the reading", SIZE_THROUGH(brasa_reading, total_flame));
    });
}

brasa_result brasa_cmd_share_fields(brasa_context* context, brasa_commands commands, brasa_gas gas,
                                    brasa_shared_fields* fields) {
    return with_context(context, [&](brasa_context& self) {
        const fluid::Fluid& shared = self.objects().fluids.at(gas);
        constexpr size_t first_size = SIZE_THROUGH(brasa_shared_fields, velocity);
        shared_size(fields, "the fields", first_size);  // so that a bad one records nothing
        self.simulation.update_maps(recorder(self, commands));
        export_struct(brasa_shared_fields{.gas_index = shared.region,
                                          .map = shared.solver->map().buffer().handle(),
                                          .scalars = shared.solver->scalars().handle(),
                                          .velocity = shared.solver->velocity().handle()},
                      fields, "the fields", first_size);
    });
}

brasa_result brasa_get_gas_status(brasa_context* context, brasa_gas gas, brasa_gas_status* status) {
    return with_context(context, [&](brasa_context& self) {
        const fluid::Fluid& fluid = self.objects().fluids.at(gas);
        brasa_gas_status ours = status_of(fluid);
        const auto [first, end] = self.renderer.fire_lights_of(fluid);
        ours.first_fire_light = first;
        ours.fire_light_count = end - first;
        export_struct(ours, status, "the status", SIZE_THROUGH(brasa_gas_status, age));
    });
}

brasa_result brasa_get_gas_storage(brasa_context* context, brasa_gas gas, brasa_gas_storage* storage) {
    return with_context(context, [&](brasa_context& self) {
        export_struct(storage_of(self.objects().fluids.at(gas)), storage, "the storage",
                      SIZE_THROUGH(brasa_gas_storage, cells));
    });
}
