// Triangles that joints may move.
#pragma once

#include <vector>

#include "engine.hpp"

namespace brasa::godot {

class Skin {
public:
    Skin() = default;

    /// From a script's BrasaTriangles.
    explicit Skin(const Variant& triangles);

    [[nodiscard]] std::span<const glm::vec3> at_rest() const { return positions_; }
    [[nodiscard]] std::span<const uint32_t> indices() const { return indices_; }
    [[nodiscard]] std::span<const int32_t> joint_bones() const { return joint_bones_; }

    /// Writes every vertex. `bone` gives a bone's matrix, and the bone -1 stays where it is.
    void pose(const std::function<glm::mat4(size_t)>& bone, std::span<glm::vec3> posed) const;

private:
    std::vector<glm::vec3> positions_;
    std::vector<uint32_t> indices_;
    std::vector<int32_t> joints_;  ///< the same number for each vertex, or none
    std::vector<float> weights_;
    std::vector<int32_t> joint_bones_;
    std::vector<glm::mat4> joint_binds_;
};

/// A script sends transforms as the bytes of a PackedVector3Array: three axes and an origin for each.
using Affine = glm::mat4x3;

}  // namespace brasa::godot
