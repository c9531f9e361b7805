// The orthographic eye of one direction.
#pragma once

#include <glm/glm.hpp>

namespace brasa::sprite {

struct View {
    glm::mat3 axes{1};  ///< from the world to pixels: right, down and away
    glm::vec3 pivot{0};
    glm::vec2 pivot_pixel{0};

    /// The first direction looks from +Z. In the next, what faced the eye has turned toward the right.
    static View looking(int direction, int directions, float pitch_degrees, float pixels_per_metre) {
        const float yaw = -glm::radians(360.F) * static_cast<float>(direction) / static_cast<float>(directions);
        const float pitch = glm::radians(pitch_degrees);
        const glm::vec3 right(glm::cos(yaw), 0, -glm::sin(yaw));
        const glm::vec3 back(glm::sin(yaw) * glm::cos(pitch), glm::sin(pitch), glm::cos(yaw) * glm::cos(pitch));
        return {.axes = glm::transpose(glm::mat3(right, glm::cross(right, back), -back)) * pixels_per_metre};
    }

    [[nodiscard]] glm::vec3 to_pixels(const glm::vec3& point) const {
        return axes * (point - pivot) + glm::vec3(pivot_pixel, 0);
    }
};

}  // namespace brasa::sprite
