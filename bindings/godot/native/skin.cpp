#include "skin.hpp"

#include <algorithm>

namespace brasa::godot {
namespace {

template <typename Item>
std::vector<Item> items_of(const Variant& object, const char* property) {
    const auto bytes = object.call("get", property).call("to_byte_array").as<Bytes>();
    return {bytes.as<Item>().begin(), bytes.as<Item>().end()};
}

}  // namespace

Skin::Skin(const Variant& triangles)
    : positions_(items_of<glm::vec3>(triangles, "positions")),
      indices_(items_of<uint32_t>(triangles, "indices")),
      joints_(items_of<int32_t>(triangles, "joints")),
      weights_(items_of<float>(triangles, "weights")),
      joint_bones_(items_of<int32_t>(triangles, "joint_bones")) {
    for (const Affine& bind : items_of<Affine>(triangles, "joint_binds")) joint_binds_.emplace_back(bind);
    const auto is_unknown = [&](int32_t joint) { return static_cast<size_t>(joint) >= joint_binds_.size(); };
    if (joints_.size() != weights_.size() || joint_bones_.size() != joint_binds_.size() ||
        std::ranges::any_of(joints_, is_unknown))
        fail(BRASA_ERROR_ARGUMENT, "the mesh names a joint that its skin lacks");
}

void Skin::pose(const std::function<glm::mat4(size_t)>& bone, std::span<glm::vec3> posed) const {
    std::ranges::copy(positions_, posed.begin());
    if (joints_.empty() || positions_.empty()) return;
    std::vector<Affine> matrices(joint_binds_.size());
    for (size_t i = 0; i < matrices.size(); ++i)
        matrices[i] = Affine(joint_bones_[i] < 0 ? joint_binds_[i] : bone(joint_bones_[i]) * joint_binds_[i]);
    const size_t stride = joints_.size() / positions_.size();
    for (size_t vertex = 0; vertex < positions_.size(); ++vertex) {
        glm::vec3 sum(0);
        for (size_t i = vertex * stride; i < (vertex + 1) * stride; ++i) {
            if (weights_[i] > 0) sum += weights_[i] * (matrices[joints_[i]] * glm::vec4(positions_[vertex], 1));
        }
        posed[vertex] = sum;
    }
}

}  // namespace brasa::godot
