#include "omni_light.hpp"

#include <glm/gtc/constants.hpp>
#include <utility>

#include "base/srgb.hpp"

namespace brasa::godot {
namespace {

// The light ends where it would show a white wall at this level.
constexpr float faintest = 0.002F;

// A flame is deep red, and looks orange because it is overexposed. Its light gets that colour too.
constexpr float overexposure = 2;

Variant server() {
    return singleton("RenderingServer");
}

int64_t constant(const char* name) {
    return singleton("ClassDB").call("class_get_integer_constant", "RenderingServer", name).as<int64_t>();
}

struct Calls {
    ObjectPointer object = server().as<ObjectPointer>();
    int64_t energy = constant("LIGHT_PARAM_ENERGY"), range = constant("LIGHT_PARAM_RANGE");
    Method<void(Rid, Colour)> set_colour{"RenderingServer", "light_set_color", 2948539648};
    Method<void(Rid, int64_t, double)> set_param{"RenderingServer", "light_set_param", 501936875};
    Method<void(Rid, Transform)> place{"RenderingServer", "instance_set_transform", 3935195649};
};

}  // namespace

OmniLight::OmniLight(Rid scenario)
    : light_(server().call("omni_light_create").as<Rid>()),
      instance_(server().call("instance_create2", light_, scenario).as<Rid>()) {
    server().call("light_set_param", light_, constant("LIGHT_PARAM_ATTENUATION"), 2.0);
    // As an OmniLight3D has them. The server's own defaults differ.
    server().call("light_set_param", light_, constant("LIGHT_PARAM_SHADOW_BIAS"), 0.1);
    server().call("light_set_param", light_, constant("LIGHT_PARAM_SHADOW_BLUR"), 1.0);
    server().call("light_omni_set_shadow_mode", light_, constant("LIGHT_OMNI_SHADOW_CUBE"));
    follow({}, {});
}

OmniLight::~OmniLight() {
    printing_errors([&] {
        for (const Rid own : {instance_, light_}) server().call("free_rid", own);
    });
}

void OmniLight::set_up(double energy, bool has_shadows) {
    energy_ = static_cast<float>(energy);
    server().call("light_set_shadow", light_, has_shadows);
}

void OmniLight::follow(const FireLight& fire, glm::vec3 node) {
    static const Calls calls;
    const float peak = std::max({fire.intensity.r, fire.intensity.g, fire.intensity.b});
    // Godot's energy is what a white surface shows from 1 m.
    const float strength = energy_ * peak / glm::pi<float>();
    if (const bool shines = strength > 1e-6F; std::exchange(is_lit_, shines) != shines)
        server().call("instance_set_visible", instance_, shines);
    if (!is_lit_) return;

    const glm::vec3 seen = (1.0F - glm::exp(-overexposure / peak * fire.intensity)) / (1 - std::exp(-overexposure));
    calls.set_colour(calls.object, light_, {{encode_srgb(seen.r), encode_srgb(seen.g), encode_srgb(seen.b), 1}});
    calls.set_param(calls.object, light_, calls.energy, strength);
    calls.place(calls.object, instance_, {.origin = node + fire.offset()});
    // Another range costs Godot more than the rest, so it does not follow a flicker.
    if (const float reach = std::sqrt(strength / faintest); reach > range_ || reach < 0.5F * range_) {
        range_ = 1.3F * reach;
        calls.set_param(calls.object, light_, calls.range, range_);
    }
}

}  // namespace brasa::godot
