// The calls that take or give Vulkan's own types. Each stands on the one that serves any back end.
#include "api/context.hpp"
#include "backends/vulkan/backend.hpp"
#include "brasa/brasa_render.h"
#include "brasa/brasa_state.h"

using brasa::export_struct, brasa::import_struct;
using brasa::vulkan::Backend, brasa::vulkan::handle_of, brasa::vulkan::resource_of;

namespace {

/// `body` returns the result of the call that it stands on, which has reported any failure itself.
template <typename Body>
brasa_result on_vulkan(brasa_context* context, const Body& body) {
    brasa_result inner = BRASA_OK;
    const brasa_result outer = brasa::api::with_context(
        context, [&](brasa_context& self) { inner = body(Backend::of(self.device.backend())); });
    return outer != BRASA_OK ? outer : inner;
}

brasa_gas_fields fields_of(const brasa_gas_storage& storage, const Backend& backend) {
    brasa_gas_fields fields{.storage = storage.storage,
                            .detail = storage.detail,
                            .voxel_size = storage.voxel_size,
                            .velocity = backend.resources.image_of(storage.velocity),
                            .velocity_view = handle_of<VkImageView>(storage.velocity),
                            .scalars = backend.resources.image_of(storage.scalars),
                            .scalars_view = handle_of<VkImageView>(storage.scalars),
                            .gas_index = storage.gas_index,
                            .brick_count = storage.brick_count,
                            .bricks = handle_of<VkBuffer>(storage.bricks),
                            .cells = handle_of<VkBuffer>(storage.cells),
                            .dye_view = handle_of<VkImageView>(storage.dye)};
    if (storage.dye != 0) fields.dye = backend.resources.image_of(storage.dye);
    std::ranges::copy(storage.origin, fields.origin);
    std::ranges::copy(storage.offset, fields.offset);
    std::ranges::copy(storage.box_min, fields.box_min);
    std::ranges::copy(storage.box_end, fields.box_end);
    std::ranges::copy(storage.atlas, fields.atlas);
    return fields;
}

}  // namespace

brasa_result brasa_cmd_share_gas(brasa_context* context, VkCommandBuffer commands, brasa_gas gas,
                                 brasa_sample_resources* resources) {
    return on_vulkan(context, [&](const Backend& backend) {
        constexpr size_t first_size = offsetof(brasa_sample_resources, sampler) + sizeof(uint64_t);
        brasa::shared_size(resources, "the resources", first_size);  // so that a bad one records nothing
        brasa_shared_fields fields{.struct_size = sizeof fields};
        const brasa_result result = brasa_cmd_share_fields(context, commands, gas, &fields);
        if (result != BRASA_OK) return result;
        export_struct(brasa_sample_resources{.gas_index = fields.gas_index,
                                             .map = handle_of<VkBuffer>(fields.map),
                                             .scalars = handle_of<VkImageView>(fields.scalars),
                                             .velocity = handle_of<VkImageView>(fields.velocity),
                                             .sampler = backend.descriptors.sampler(BRASA_SAMPLER_LINEAR)},
                      resources, "the resources", first_size);
        return BRASA_OK;
    });
}

brasa_result brasa_get_gas_fields(brasa_context* context, brasa_gas gas, brasa_gas_fields* fields) {
    return on_vulkan(context, [&](const Backend& backend) {
        brasa_gas_storage storage{.struct_size = sizeof storage};
        const brasa_result result = brasa_get_gas_storage(context, gas, &storage);
        if (result == BRASA_OK)
            export_struct(fields_of(storage, backend), fields, "the fields",
                          offsetof(brasa_gas_fields, cells) + sizeof(uint64_t));
        return result;
    });
}

brasa_result brasa_cmd_render(brasa_context* context, VkCommandBuffer commands, const brasa_camera_def* camera,
                              const brasa_render_target* target) {
    return on_vulkan(context, [&](const Backend& /*backend*/) {
        const auto ours =
            import_struct(target, "the target", offsetof(brasa_render_target, reactive) + sizeof(uint64_t));
        const brasa_camera_def checked = brasa::import_def(camera);
        const brasa_view view{.struct_size = sizeof view,
                              .camera = &checked,
                              .depth_kind = ours.depth_kind,
                              .near_plane = ours.near_plane,
                              .far_plane = ours.far_plane,
                              .pixel_offset = {ours.pixel_offset[0], ours.pixel_offset[1]}};
        const brasa_draw_target images{.struct_size = sizeof images,
                                       .frame = ours.frame,
                                       .width = ours.width,
                                       .height = ours.height,
                                       .colour = resource_of(ours.colour),
                                       .background = resource_of(ours.background),
                                       .depth = resource_of(ours.depth),
                                       .half_colour = resource_of(ours.half_colour),
                                       .reactive = resource_of(ours.reactive),
                                       .depth_layout = static_cast<uint32_t>(ours.depth_layout),
                                       .first_row = ours.first_row,
                                       .row_count = ours.row_count};
        return brasa_cmd_draw(context, commands, &view, &images);
    });
}

brasa_result brasa_get_trace_resources(brasa_context* context, brasa_trace_resources* resources) {
    return brasa::api::with_context(context, [&](brasa_context& self) {
        const Backend& backend = Backend::of(self.device.backend());
        const brasa_lit_scene lit = self.renderer.lit_scene();
        export_struct(brasa_trace_resources{.scene = handle_of<VkBuffer>(lit.scene),
                                            .tiles = handle_of<VkBuffer>(lit.tiles),
                                            .fields = handle_of<VkImageView>(lit.fields),
                                            .light = handle_of<VkImageView>(lit.light),
                                            .shadow = handle_of<VkImageView>(lit.shadow),
                                            .sampler = backend.descriptors.sampler(BRASA_SAMPLER_LINEAR),
                                            .liquid_count = lit.liquid_count},
                      resources, "the resources", offsetof(brasa_trace_resources, sampler) + sizeof(uint64_t));
    });
}

brasa_result brasa_cmd_fill_light_volume(brasa_context* context, VkCommandBuffer commands,
                                         const brasa_light_volume* volume) {
    return on_vulkan(context, [&](const Backend& /*backend*/) {
        // The two have the same fields, and a view has the same bits as its resource.
        const auto grid = std::bit_cast<brasa_light_grid>(
            import_struct(volume, "the light volume", SIZE_THROUGH(brasa_light_volume, high)));
        return brasa_cmd_fill_light_grid(context, commands, &grid);
    });
}

brasa_result brasa_cmd_save_state(brasa_context* context, VkCommandBuffer commands, VkBuffer buffer, void* mapped,
                                  uint64_t bytes) {
    return on_vulkan(context, [&](const Backend& /*backend*/) {
        return brasa_cmd_save_state_to(context, commands, resource_of(buffer), mapped, bytes);
    });
}

brasa_result brasa_cmd_restore_state(brasa_context* context, VkCommandBuffer commands, VkBuffer buffer,
                                     const void* mapped, uint64_t bytes) {
    return on_vulkan(context, [&](const Backend& /*backend*/) {
        return brasa_cmd_restore_state_from(context, commands, resource_of(buffer), mapped, bytes);
    });
}
