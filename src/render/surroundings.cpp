#include "render/surroundings.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "base/error.hpp"

namespace brasa::render {

Fog describe_fog(const brasa_fog& fog) {
    const vec3 colour = glm::make_vec3(fog.colour);
    if (!std::isfinite(glm::length(colour) + fog.density + fog.height + fog.falloff) ||
        std::min({colour.r, colour.g, colour.b, fog.density}) < 0)
        fail(BRASA_ERROR_ARGUMENT, "the fog's values must be finite, and its colour and density 0 or more");
    return {.colour = colour, .density = fog.density, .height = fog.height, .falloff = fog.falloff};
}

HostShadow describe_shadow(const brasa_shadow_map& map, const glm::dmat4& to_host) {
    if (map.image == 0) fail(BRASA_ERROR_ARGUMENT, "the shadow map's image is null");
    if (map.cascade_count < 1 || map.cascade_count > BRASA_MAX_SHADOW_CASCADES)
        fail(BRASA_ERROR_ARGUMENT, "cascade_count is {}, outside its range of 1 to {}", map.cascade_count,
             BRASA_MAX_SHADOW_CASCADES);
    HostShadow shadow{map.light,
                      map.image,
                      map.layout,
                      {.cascade_count = map.cascade_count, .away = map.reversed != 0 ? -1.0F : 1.0F}};
    for (uint32_t i = 0; i < map.cascade_count; ++i) {
        const glm::dmat4 to_image = glm::dmat4(glm::make_mat4(map.to_image[i])) * to_host;
        const vec4 part = glm::make_vec4(map.part[i]);
        if (!std::isfinite(glm::determinant(to_image) + glm::length(part)) || glm::determinant(to_image) == 0)
            fail(BRASA_ERROR_ARGUMENT, "cascade {} is not finite, or its matrix has no inverse", i);
        store_rows(to_image, shadow.map.cascades[i].to_image);
        shadow.map.cascades[i].part = part != vec4(0) ? part : vec4(0, 0, 1, 1);
    }
    return shadow;
}

void move_shadow(HostShadow& shadow, const glm::dvec3& by) {
    for (Cascade& cascade : shadow.map.cascades) {
        for (vec4& row : cascade.to_image) row.w -= static_cast<float>(glm::dot(glm::dvec3(row), by));
    }
}

}  // namespace brasa::render
