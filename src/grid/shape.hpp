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
    vec3 extent{};    ///< of a primitive collider, which pushes the gas when it grows; 0 keeps the outline's own

    bool operator==(const Pose&) const = default;
};

/// A quaternion as kernels hold it, and back.
inline vec4 components(const glm::quat& rotation) {
    return {rotation.x, rotation.y, rotation.z, rotation.w};
}

inline glm::quat to_quat(vec4 parts) {
    return {parts.w, parts.x, parts.y, parts.z};
}

inline bool overlap(const Bounds& a, const Bounds& b) {
    return glm::all(glm::lessThanEqual(a.low, b.high)) && glm::all(glm::lessThanEqual(b.low, a.high));
}

Pose blend(const Pose& from, const Pose& to, float share);

struct Outline {
    brasa_shape kind;
    float radius, height;
    vec3 size;
    const Mesh* mesh = nullptr;
};

/// The sides of the box around a primitive, never quite 0.
vec3 extent_of(const Outline& primitive);

template <typename Def>
Outline outline_of(const Def& def, const Mesh* mesh = nullptr) {
    if constexpr (requires { def.thickness; }) {
        if (def.shape == BRASA_SHAPE_PLANE && def.thickness > 0)
            return {BRASA_SHAPE_BOX, def.radius, def.height, {def.size[0], def.thickness, def.size[2]}, mesh};
    }
    return {static_cast<brasa_shape>(def.shape), def.radius, def.height, glm::make_vec3(def.size), mesh};
}

template <typename Def>
Pose pose_of(const Def& def) {
    Pose pose{glm::make_vec3(def.position),
              glm::quat(glm::dquat(glm::radians(glm::dvec3(glm::make_vec3(def.rotation)))))};
    if constexpr (std::is_same_v<Def, brasa_collider_def>) {
        if (def.shape != BRASA_SHAPE_MESH) pose.extent = extent_of(outline_of(def));
    }
    if constexpr (requires { def.scale; }) pose.scale = def.scale;
    return pose;
}

/// Its bounds hold it on the whole way, with `margin` metres to spare. It belongs to every region. The way takes
/// `share` of the interval over which its mesh deforms.
Shape sweep_shape(Outline outline, const Pose& before, const Pose& after, float margin, float share = 1);

}  // namespace brasa::grid
