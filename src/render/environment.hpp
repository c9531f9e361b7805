// An environment map, reduced to what lights smoke: an even part, a sun, and a few wide lobes for the rest.
#pragma once

#include <array>

#include "brasa/brasa_draw.h"
#include "render/render_data.h"

namespace brasa::render {

/// Directions are the map's own, before its light's rotation.
struct Environment {
    vec3 even{1};
    vec3 sun{0};  ///< what a white surface that faces it shows
    vec3 toward_sun{0, 1, 0};
    std::array<BrasaSkyLobe, BRASA_SCENE_SKY_LOBES / BRASA_SCENE_LAMPS> lobes{};
};

/// Throws if the map is faulty.
Environment reduce_environment(const brasa_environment_map& map);

struct Light {
    brasa_light_def def;
    Environment environment;

    [[nodiscard]] bool is_all_around() const {
        return def.type == BRASA_LIGHT_AMBIENT || def.type == BRASA_LIGHT_ENVIRONMENT;
    }

    /// Whether it takes a place among the scene's lamps.
    [[nodiscard]] bool has_lamp() const {
        const bool has_sun = def.type == BRASA_LIGHT_ENVIRONMENT && environment.sun != vec3(0);
        return def.enabled != 0 && (has_sun || !is_all_around());
    }
};

}  // namespace brasa::render
