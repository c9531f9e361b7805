// A scene at one moment: keyframes and attachments applied. It needs no device.
#pragma once

#include <glm/gtc/quaternion.hpp>

#include "base/placement.hpp"
#include "scene/scene.hpp"

namespace brasa::scene {

/// A place and a heading. Scale is not passed on, so offsets stay in metres.
struct Transform {
    glm::dvec3 position{0};
    glm::dquat rotation{1, 0, 0, 0};

    [[nodiscard]] glm::dvec3 apply(const glm::dvec3& point) const { return position + rotation * point; }
    [[nodiscard]] glm::dvec3 undo(const glm::dvec3& point) const {
        return glm::conjugate(rotation) * (point - position);
    }

    bool operator==(const Transform&) const = default;
};

struct NodeState {
    Record record;        ///< in the world's frame
    Transform parent;     ///< of the node or bone that it is attached to
    Transform transform;  ///< what its own children follow
    Pose pose;            ///< of its geometry
};

/// With its keyframes applied, but still relative to its parent.
Record local_record(const Node& node, double time);

/// One for each node.
std::vector<NodeState> evaluate(const Scene& scene, double time);

/// The same for `nodes`, parents first, without allocating. Nodes with no parent are attached to `root`.
void evaluate_into(std::span<NodeState> states, const Scene& scene, std::span<const size_t> nodes, double time,
                   const Transform& root);

inline glm::dvec3 load_vector(const float* xyz) {
    return {xyz[0], xyz[1], xyz[2]};
}

inline void store_vector(const glm::dvec3& vector, float* xyz) {
    for (int i = 0; i < 3; ++i) xyz[i] = static_cast<float>(vector[i]);
}

}  // namespace brasa::scene
