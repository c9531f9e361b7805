// From a def's shape, and where it was before, to what kernels read.
#pragma once

#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "grid/mesh.hpp"

namespace brasa::grid {

struct Pose {
    vec3 position{};
    glm::quat rotation{1, 0, 0, 0};
    float scale = 1;  ///< of a mesh

    bool operator==(const Pose&) const = default;
};

/// A quaternion as kernels hold it, and back.
inline vec4 components(const glm::quat& rotation) {
    return {rotation.x, rotation.y, rotation.z, rotation.w};
}

inline glm::quat to_quat(vec4 parts) {
    return {parts.w, parts.x, parts.y, parts.z};
}

Pose blend(const Pose& from, const Pose& to, float share);

template <typename Def>
Pose pose_of(const Def& def) {
    Pose pose{glm::make_vec3(def.position),
              glm::quat(glm::dquat(glm::radians(glm::dvec3(glm::make_vec3(def.rotation)))))};
    if constexpr (requires { def.scale; }) pose.scale = def.scale;
    return pose;
}

struct Outline {
    brasa_shape kind;
    float radius, height;
    vec3 size;
    const Mesh* mesh = nullptr;
};

template <typename Def>
Outline outline_of(const Def& def, const Mesh* mesh = nullptr) {
    return {static_cast<brasa_shape>(def.shape), def.radius, def.height, glm::make_vec3(def.size), mesh};
}

/// Its bounds hold it on the whole way, with `margin` metres to spare. It belongs to every region.
Shape sweep_shape(const Outline& outline, const Pose& before, const Pose& after, float margin);

}  // namespace brasa::grid
