// How a picture that will be drawn sees a ball.
#pragma once

#include <array>
#include <cfloat>
#include <glm/glm.hpp>

namespace brasa::world {

struct Viewer {
    std::array<glm::vec4, 4> sides;  ///< planes, whose normals have length 1 and point inward
    glm::vec3 eye;
    float pixel_width;  ///< at a metre's distance, or without perspective at any
    bool is_flat;

    /// In metres; 0 or less if the point is in the picture.
    [[nodiscard]] float distance_outside(glm::vec3 point) const {
        float most = -FLT_MAX;
        for (const glm::vec4& side : sides) most = glm::max(most, -glm::dot(side, glm::vec4(point, 1)));
        return most;
    }

    /// If the view were turned to it.
    [[nodiscard]] float pixels_across(glm::vec3 centre, float radius) const {
        return 2 * radius / (pixel_width * (is_flat ? 1 : glm::max(glm::distance(centre, eye), 1e-6F)));
    }
};

}  // namespace brasa::world
