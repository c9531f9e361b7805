// Environment maps from formulas.
#pragma once

#include <cmath>
#include <functional>
#include <glm/glm.hpp>
#include <glm/gtc/constants.hpp>

#include "scene/environment_map.hpp"

namespace brasa::test {

/// The radiance that comes from a direction.
using Sky = std::function<glm::vec3(glm::vec3)>;

inline scene::Panorama panorama_of(const Sky& sky, uint32_t width = 256) {
    scene::Panorama picture{.width = width, .height = width / 2};
    for (uint32_t i = 0; i < picture.width * picture.height; ++i) {
        const glm::vec2 angle =
            (glm::vec2(glm::uvec2(i % width, i / width)) + 0.5F) * (glm::two_pi<float>() / static_cast<float>(width));
        const float level = std::sin(angle.y);
        const glm::vec3 light = sky({-level * std::cos(angle.x), std::cos(angle.y), -level * std::sin(angle.x)});
        picture.rgb.insert(picture.rgb.end(), {light.r, light.g, light.b});
    }
    return picture;
}

/// A disc 6 degrees across, by which a white surface that faces it shows `light`. It needs a width of 1024 or so.
inline Sky sun_disc(glm::vec3 toward, glm::vec3 light) {
    const float radius = glm::radians(3.0F);
    return [=](glm::vec3 way) {
        const bool is_inside = glm::dot(way, glm::normalize(toward)) > std::cos(radius);
        return is_inside ? light / (std::sin(radius) * std::sin(radius)) : glm::vec3(0);
    };
}

}  // namespace brasa::test
