// A move, a turn and an even scale, and what they make of a def.
#pragma once

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "base/defs.hpp"
#include "base/error.hpp"

namespace brasa {

/// Degrees about X, then Y, then Z.
inline glm::dvec3 to_angles(const glm::dquat& rotation) {
    const glm::dmat3 axes = glm::mat3_cast(rotation);
    const double level = std::hypot(axes[0].x, axes[0].y);
    const double about_y = std::atan2(-axes[0].z, level);
    if (level < 1e-8) return glm::degrees(glm::dvec3(std::atan2(-axes[2].y, axes[1].y), about_y, 0));
    return glm::degrees(glm::dvec3(std::atan2(axes[1].z, axes[2].z), about_y, std::atan2(axes[0].y, axes[0].x)));
}

struct Placement {
    glm::dvec3 position{0};
    glm::dquat rotation{1, 0, 0, 0};
    double scale = 1;

    /// Of an entity with that `transform` in the space that `to_world` leads from. Throws unless it is such a thing.
    static Placement from_host(const double* transform, const glm::dmat4& to_world) {
        if (transform == nullptr) fail(BRASA_ERROR_ARGUMENT, "the transform is null");
        const glm::dmat4 whole = to_world * glm::make_mat4(transform) * glm::dmat4(glm::inverse(glm::dmat3(to_world)));
        const double scale = std::cbrt(glm::determinant(glm::dmat3(whole)));
        const glm::dmat3 turn = glm::dmat3(whole) / scale;
        const glm::dmat3 error = glm::transpose(turn) * turn - glm::dmat3(1);
        const bool is_even = glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]) < 1e-2;
        if (!std::isfinite(scale + glm::length(whole[3])) ||
            glm::distance(glm::transpose(whole)[3], glm::dvec4(0, 0, 0, 1)) > 1e-5)
            fail(BRASA_ERROR_ARGUMENT, "the transform is not finite, or its last row is not 0, 0, 0, 1");
        if (scale <= 0 || !is_even)
            fail(BRASA_ERROR_ARGUMENT, "the transform mirrors, shears, flattens or scales unevenly");
        return {glm::dvec3(whole[3]), glm::normalize(glm::quat_cast(turn)), scale};
    }

    /// The reverse of from_host().
    [[nodiscard]] glm::dmat4 to_host(const glm::dmat4& to_world) const {
        return glm::inverse(to_world) * matrix() * glm::dmat4(glm::dmat3(to_world));
    }

    [[nodiscard]] glm::dmat4 matrix() const {
        glm::dmat4 whole(glm::mat3_cast(rotation) * scale);
        whole[3] = glm::dvec4(position, 1);
        return whole;
    }

    /// The box of a gas only moves, and that of a liquid also turns.
    template <typename Def>
    void place(Def& def) const {
        const auto change = [](float(&xyz)[3], const auto& how) {
            const glm::vec3 changed(how(glm::dvec3(glm::make_vec3(xyz))));
            std::copy_n(glm::value_ptr(changed), 3, xyz);
        };
        const auto point = [&](glm::dvec3 local) { return position + rotation * local * scale; };
        const auto direction = [&](glm::dvec3 local) { return rotation * local; };
        const auto stretch = [&](float& length) { length *= static_cast<float>(scale); };
        change(def.position, point);
        if constexpr (std::is_same_v<Def, brasa_camera_def>) {
            change(def.target, point);
            change(def.up, direction);
        }
        if constexpr (requires { def.direction; }) change(def.direction, direction);
        if constexpr (requires { def.rotation; }) {
            if (rotation != Placement{}.rotation)
                change(def.rotation,
                       [&](glm::dvec3 local) { return to_angles(rotation * glm::dquat(glm::radians(local))); });
        }
        if constexpr (
            requires { def.size[0]; } && !requires { def.voxel_size; })
            std::ranges::for_each(def.size, stretch);
        if constexpr (requires { def.radius; }) stretch(def.radius);
        if constexpr (requires { def.height; }) stretch(def.height);
        if constexpr (requires { def.scale; }) stretch(def.scale);
        if constexpr (requires { def.falloff; }) stretch(def.falloff);
        if constexpr (requires { def.noise_size; }) stretch(def.noise_size);
        if constexpr (std::is_same_v<Def, brasa_emitter_def>) stretch(def.softness);
        if constexpr (std::is_same_v<Def, brasa_particles_def>) {
            std::ranges::for_each(def.sides, stretch);
            stretch(def.size);
            stretch(def.trail_radius);
        }
    }

    /// First `inner`, and then this.
    [[nodiscard]] Placement operator*(const Placement& inner) const {
        return {position + rotation * inner.position * scale, rotation * inner.rotation, scale * inner.scale};
    }

    bool operator==(const Placement&) const = default;
};

}  // namespace brasa
