// The calls of brasa_render.h.
#include "api/context.hpp"
#include "api/structs.hpp"

using brasa::import_def;
using brasa::api::export_struct;
using brasa::api::import_struct;
using brasa::api::recorder;
using brasa::api::required;
using brasa::api::with_context;

namespace {

/// Readies the renderer alone for a change that has just been made, or takes the change back.
template <typename Undo>
void provide_renderer_or(brasa_context& context, Undo&& undo) {
    try {
        context.renderer.provide();
    } catch (...) {
        undo();
        throw;
    }
}

/// Puts `value` in `place` and readies the renderer for it, or leaves the place as it was.
template <typename T>
void replace_and_provide(brasa_context& context, T& place, T value) {
    std::swap(place, value);
    provide_renderer_or(context, [&] { std::swap(place, value); });
}

}  // namespace

brasa_result brasa_set_renderer(brasa_context* context, const brasa_renderer_def* def) {
    return with_context(context, [&](brasa_context& self) {
        const brasa_renderer_def ours = import_def(def);
        brasa_renderer_def& current = self.renderer.def();
        if (ours.filter == current.filter && ours.shadow_resolution == current.shadow_resolution) {
            current = ours;
        } else {
            replace_and_provide(self, current, ours);
        }
    });
}

brasa_result brasa_create_light(brasa_context* context, const brasa_light_def* def, brasa_light* light) {
    return with_context(context, [&](brasa_context& self) {
        brasa_light& result = required(light, "the place for the handle");
        result = self.renderer.lights().insert(import_def(def));
    });
}

brasa_result brasa_set_light(brasa_context* context, brasa_light light, const brasa_light_def* def) {
    return with_context(context, [&](brasa_context& self) { self.renderer.lights().at(light) = import_def(def); });
}

brasa_result brasa_destroy_light(brasa_context* context, brasa_light light) {
    return with_context(context, [&](brasa_context& self) { self.renderer.lights().erase(light); });
}

brasa_result brasa_create_volume(brasa_context* context, const brasa_volume_def* def, brasa_volume* volume) {
    return with_context(context, [&](brasa_context& self) {
        brasa_volume& result = required(volume, "the place for the handle");
        self.renderer.require();
        const brasa_volume made = self.renderer.volumes().insert({.def = import_def(def)});
        provide_renderer_or(self, [&] { self.renderer.volumes().erase(made); });
        result = made;
    });
}

brasa_result brasa_set_volume(brasa_context* context, brasa_volume volume, const brasa_volume_def* def) {
    return with_context(context, [&](brasa_context& self) {
        brasa_volume_def& current = self.renderer.volumes().at(volume).def;
        const brasa_volume_def ours = import_def(def);
        if (ours.liquid != current.liquid) return replace_and_provide(self, current, ours);
        if (std::exchange(current, ours).enabled != ours.enabled) self.renderer.forget_light();
    });
}

brasa_result brasa_set_volume_voxels(brasa_context* context, brasa_volume volume, const brasa_voxels* voxels) {
    return with_context(context, [&](brasa_context& self) {
        brasa::render::Voxels& current = self.renderer.volumes().at(volume).voxels;
        const auto ours = import_struct(voxels, "the voxels", SIZE_THROUGH(brasa_voxels, origin));
        replace_and_provide(self, current, brasa::render::Voxels(self.device, ours));
    });
}

brasa_result brasa_destroy_volume(brasa_context* context, brasa_volume volume) {
    return with_context(context, [&](brasa_context& self) {
        self.renderer.volumes().erase(volume);
        // The volume is gone either way, and what the renderer has still serves.
        static_cast<void>(brasa::api::guarded([&] { self.renderer.provide(); }));
    });
}

brasa_result brasa_cmd_light(brasa_context* context, VkCommandBuffer commands, const brasa_camera_def* camera) {
    return with_context(
        context, [&](brasa_context& self) { self.renderer.light(recorder(self, commands), import_def(camera)); });
}

brasa_result brasa_cmd_render(brasa_context* context, VkCommandBuffer commands, const brasa_camera_def* camera,
                              const brasa_render_target* target) {
    return with_context(context, [&](brasa_context& self) {
        const auto ours =
            import_struct(target, "the target", offsetof(brasa_render_target, reactive) + sizeof(uint64_t));
        self.renderer.draw(recorder(self, commands), import_def(camera), ours);
    });
}

brasa_result brasa_get_trace_resources(brasa_context* context, brasa_trace_resources* resources) {
    return with_context(context, [&](brasa_context& self) {
        export_struct(self.renderer.trace_resources(), resources, "the resources",
                      offsetof(brasa_trace_resources, sampler) + sizeof(uint64_t));
    });
}

brasa_result brasa_cmd_fill_light_volume(brasa_context* context, VkCommandBuffer commands,
                                         const brasa_light_volume* volume) {
    return with_context(context, [&](brasa_context& self) {
        const auto ours = import_struct(volume, "the light volume", SIZE_THROUGH(brasa_light_volume, high));
        self.renderer.fill_light_volume(recorder(self, commands), ours);
    });
}
