// From light to the numbers that textures hold, and back.
#pragma once

#include <algorithm>
#include <glm/glm.hpp>

namespace brasa::flipbook {

inline float largest(const glm::vec3& light) {
    return std::max(light.r, std::max(light.g, light.b));
}

/// The stage's curve, so that a sheet has the colours of `brasa render`.
glm::vec3 tone_map(const glm::vec3& light);

/// By a table.
float from_half(uint16_t bits);

}  // namespace brasa::flipbook
