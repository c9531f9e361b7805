#pragma once

#include "base/placement.hpp"
#include "engine.hpp"

namespace brasa::godot {

/// A node's transform, which may mirror, shear or flatten, as a placement that does none of that and what is left over.
struct Pose {
    Placement even;
    glm::mat3 stretch{1};  ///< applied first

    Pose() = default;

    explicit Pose(const Transform& transform) {
        constexpr double smallest = 1e-3;
        const glm::dmat3 axes = glm::transpose(transform.rows);
        const glm::dvec3 lengths(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]));
        even.position = transform.origin;
        even.scale = std::max(std::cbrt(lengths.x * lengths.y * lengths.z), smallest);
        if (std::abs(even.scale - 1) < smallest) even.scale = 1;
        // Shapes lie along Y, so that axis is kept.
        if (const glm::dvec3 back = glm::cross(axes[0], axes[1]); glm::length(back) > 0) {
            const glm::dvec3 y = axes[1] / lengths.y, z = glm::normalize(back);
            even.rotation = glm::quat_cast(glm::dmat3(glm::cross(y, z), y, z));
        }
        stretch = glm::transpose(glm::mat3_cast(even.rotation)) * axes / even.scale;
    }
};

}  // namespace brasa::godot
