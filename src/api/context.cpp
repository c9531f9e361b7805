// The calls that make a context, record its commands, and describe its state.
#include "api/context.hpp"

#include <cstring>

namespace api = brasa::api;
namespace gas = brasa::gas;
namespace gpu = brasa::gpu;
namespace grid = brasa::grid;
using brasa::Census;
using brasa::fail;
using brasa::import_def;
using brasa::Region;
using brasa::api::required;
using brasa::api::with_context;

namespace {

constexpr float finest_ray_step = 0.05F, coarsest_ray_step = 16;

/// The bytes that a caller's struct shares with ours. `first_size` is the struct's size in its first release.
template <typename Struct>
size_t shared_size(const Struct* theirs, const char* name, size_t first_size) {
    const uint32_t size = required(theirs, name).struct_size;
    if (size < first_size) fail(BRASA_ERROR_ARGUMENT, "struct_size of {} is {}: set it with sizeof", name, size);
    return std::min<size_t>(size, sizeof(Struct));
}
#define SIZE_THROUGH(Struct, member) (offsetof(Struct, member) + sizeof(decltype(Struct::member)))

template <typename Struct>
Struct import_struct(const Struct* theirs, const char* name, size_t first_size) {
    Struct ours{};
    std::memcpy(&ours, theirs, shared_size(theirs, name, first_size));
    return ours;
}

template <typename Struct>
void export_struct(Struct ours, Struct* theirs, const char* name, size_t first_size) {
    const size_t size = shared_size(theirs, name, first_size);
    ours.struct_size = theirs->struct_size;
    std::memcpy(theirs, &ours, size);
}

gpu::Commands recorder(brasa_context& context, VkCommandBuffer commands) {
    if (commands == VK_NULL_HANDLE) fail(BRASA_ERROR_ARGUMENT, "the command buffer is null");
    return {context.device, commands};
}

void check_target(const gpu::Device& device, const brasa_render_target& target) {
    if (target.colour == VK_NULL_HANDLE) fail(BRASA_ERROR_ARGUMENT, "the target's colour view is null");
    const uint32_t longest = device.limits().maxImageDimension2D;
    if (target.width == 0 || target.height == 0 || target.width > longest || target.height > longest) {
        fail(BRASA_ERROR_ARGUMENT, "the target is {} x {} pixels, and each side needs 1 to {}", target.width,
             target.height, longest);
    }
    const bool in_range = target.ray_step >= finest_ray_step && target.ray_step <= coarsest_ray_step;
    if (target.ray_step != 0 && !in_range) {
        fail(BRASA_ERROR_ARGUMENT, "ray_step is {}, outside its range of {} to {}", target.ray_step, finest_ray_step,
             coarsest_ray_step);
    }
}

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

brasa_result brasa_cmd_render(brasa_context* context, VkCommandBuffer commands, const brasa_camera_def* camera,
                              const brasa_render_target* target) {
    return with_context(context, [&](brasa_context& self) {
        const auto ours = import_struct(target, "the target", SIZE_THROUGH(brasa_render_target, ray_step));
        check_target(self.device, ours);
        self.renderer.draw(recorder(self, commands), import_def(camera), ours);
    });
}

brasa_result brasa_get_fire_lights(brasa_context* context, VkBuffer* lights) {
    return with_context(context, [&](brasa_context& self) {
        required(lights, "the place for the buffer") = self.renderer.fire_lights().handle();
    });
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
