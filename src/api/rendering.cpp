// The calls of brasa_draw.h.
#include "api/context.hpp"
#include "render/lens.hpp"

using brasa::export_struct;
using brasa::import_def;
using brasa::import_struct;
using brasa::required;
using brasa::api::recorder;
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

/// Only having one or none needs other kernels.
template <typename T>
void replace_optional(brasa_context& context, std::optional<T>& place, std::optional<T> value) {
    context.renderer.require();
    if (place.has_value() != value.has_value()) return replace_and_provide(context, place, value);
    place = value;
}

}  // namespace

brasa_result brasa_set_renderer(brasa_context* context, const brasa_renderer_def* def) {
    return with_context(context, [&](brasa_context& self) {
        const brasa_renderer_def ours = import_def(def);
        brasa_renderer_def& current = self.renderer.def();
        if (ours.filter == current.filter && ours.shadow_resolution == current.shadow_resolution &&
            ours.quality == current.quality) {
            current = ours;
        } else {
            replace_and_provide(self, current, ours);
        }
    });
}

brasa_result brasa_set_shutter(brasa_context* context, float opens, float closes) {
    return with_context(context, [&](brasa_context& self) {
        constexpr float longest = 10;
        const bool is_in_order = -longest <= opens && opens <= closes && closes <= longest;
        if (!is_in_order) {
            brasa::fail(BRASA_ERROR_ARGUMENT,
                        "the shutter is open from {} to {} s, but must open first, within {} s of now", opens, closes,
                        longest);
        }
        const glm::vec2 shutter(opens, closes);
        replace_optional(self, self.renderer.shutter(),
                         shutter != glm::vec2(0) ? std::optional(shutter) : std::nullopt);
    });
}

brasa_result brasa_set_fog(brasa_context* context, const brasa_fog* fog) {
    return with_context(context, [&](brasa_context& self) {
        std::optional<brasa::Fog> ours;
        if (fog != nullptr)
            ours = brasa::render::describe_fog(import_struct(fog, "the fog", SIZE_THROUGH(brasa_fog, falloff)));
        replace_optional(self, self.renderer.fog(), ours);
    });
}

brasa_result brasa_set_shadow_map(brasa_context* context, const brasa_shadow_map* map) {
    return with_context(context, [&](brasa_context& self) {
        std::optional<brasa::render::HostShadow> ours;
        if (map != nullptr) {
            const auto theirs = import_struct(map, "the shadow map", SIZE_THROUGH(brasa_shadow_map, part));
            if (self.renderer.lights().at(theirs.light).is_all_around())
                brasa::fail(BRASA_ERROR_ARGUMENT,
                            "an ambient light casts no shadow, and an environment takes no shadow map");
            ours = brasa::render::describe_shadow(theirs, glm::inverse(self.to_world));
        }
        replace_optional(self, self.renderer.shadow(), ours);
        self.renderer.forget_light();
    });
}

brasa_result brasa_create_light(brasa_context* context, const brasa_light_def* def, brasa_light* light) {
    return with_context(context, [&](brasa_context& self) {
        brasa_light& result = required(light, "the place for the handle");
        result = self.renderer.lights().insert({.def = import_def(def)});
    });
}

brasa_result brasa_set_light(brasa_context* context, brasa_light light, const brasa_light_def* def) {
    return with_context(context, [&](brasa_context& self) { self.renderer.lights().at(light).def = import_def(def); });
}

brasa_result brasa_set_environment_map(brasa_context* context, brasa_light light, const brasa_environment_map* map) {
    return with_context(context, [&](brasa_context& self) {
        brasa::render::Environment& current = self.renderer.lights().at(light).environment;
        current = map == nullptr ? brasa::render::Environment{}
                                 : brasa::render::reduce_environment(
                                       import_struct(map, "the map", SIZE_THROUGH(brasa_environment_map, texels)));
    });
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
        if (ours.liquid != current.liquid || ours.solid != current.solid)
            return replace_and_provide(self, current, ours);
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

brasa_result brasa_cmd_light(brasa_context* context, brasa_commands commands, const brasa_camera_def* camera) {
    return with_context(context, [&](brasa_context& self) {
        self.renderer.light(recorder(self, commands), brasa::render::make_lens(import_def(camera), 1, 1, 0));
    });
}

brasa_result brasa_cmd_draw(brasa_context* context, brasa_commands commands, const brasa_view* view,
                            const brasa_draw_target* target) {
    return with_context(context, [&](brasa_context& self) {
        brasa_view ours = import_struct(view, "the view", SIZE_THROUGH(brasa_view, pixel_offset));
        brasa_camera_def camera{};
        if (ours.camera != nullptr) ours.camera = &(camera = import_def(ours.camera));
        const auto images = import_struct(target, "the target", SIZE_THROUGH(brasa_draw_target, row_count));
        const auto described = brasa::render::describe_view(self.device, ours, images, glm::inverse(self.to_world));
        const brasa::gpu::Commands recording = recorder(self, commands);
        self.time_budget.time(recording, [&] {
            self.scorch.draw(recording, described, images, /*is_after_gas=*/false);
            self.renderer.draw(recording, described, images);
            self.scorch.draw(recording, described, images, /*is_after_gas=*/true);
            self.streaks.draw(recording, described, images);
        });
    });
}

brasa_result brasa_get_lit_scene(brasa_context* context, brasa_lit_scene* scene) {
    return with_context(context, [&](brasa_context& self) {
        export_struct(self.renderer.lit_scene(), scene, "the scene", SIZE_THROUGH(brasa_lit_scene, shadow));
    });
}

brasa_result brasa_cmd_fill_light_grid(brasa_context* context, brasa_commands commands, const brasa_light_grid* grid) {
    return with_context(context, [&](brasa_context& self) {
        const auto ours = import_struct(grid, "the light grid", SIZE_THROUGH(brasa_light_grid, high));
        self.renderer.fill_light_grid(recorder(self, commands), ours);
    });
}
