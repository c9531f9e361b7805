// The calls of brasa_render.h.
#include "api/context.hpp"
#include "api/structs.hpp"

using brasa::import_def;
using brasa::api::required;
using brasa::api::with_context;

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

brasa_result brasa_cmd_render(brasa_context* context, VkCommandBuffer commands, const brasa_camera_def* camera,
                              const brasa_render_target* target) {
    return with_context(context, [&](brasa_context& self) {
        self.renderer.draw(brasa::api::recorder(self, commands), import_def(camera), *target);
    });
}

brasa_result brasa_get_trace_resources(brasa_context* context, brasa_trace_resources* resources) {
    return with_context(context, [&](brasa_context& self) { resources->scene = self.renderer.fire_lights().handle(); });
}
