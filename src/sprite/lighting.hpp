// How light falls into bands, on meshes and volumes alike. Vectors are in pixels: right, down and away.
#pragma once

#include "sprite/drawing.hpp"

namespace brasa::sprite {

inline glm::vec3 toward_light(const Style& style) {
    const bool usable = glm::length(style.light) > 1e-6F;
    return usable ? glm::normalize(style.light) * glm::vec3(1, -1, -1) : glm::vec3(0, 0, -1);
}

/// The shade of a lit ramp. `light` is 1 where a surface faces the light, and 0 or less where it is edge on.
inline uint8_t band_of(float light, int bands) {
    constexpr float darkest = -0.33F, lightest = 1.26F;
    const float place = (light - darkest) / (lightest - darkest) * static_cast<float>(bands);
    return static_cast<uint8_t>(1 + glm::clamp(place, 0.F, static_cast<float>(bands) - 0.5F));
}

}  // namespace brasa::sprite
