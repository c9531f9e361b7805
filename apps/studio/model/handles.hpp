// The handles that move, turn and scale a node, and the edits that dragging them makes.
#pragma once

#include "model/settings.hpp"
#include "model/view_camera.hpp"
#include "scene/evaluate.hpp"

namespace brasa::studio {

enum class Tool : uint8_t { move, turn, scale };

struct Handle {
    static constexpr int middle = 3;

    int axis = middle;               ///< X, Y, Z; or the middle, which moves in the picture's plane or scales evenly
    std::vector<glm::dvec2> pixels;  ///< a line, a ring or a point
};

/// The handles of one node, as that node was when the gizmo was made.
class Gizmo {
public:
    /// Its handles are `length` pixels long.
    Gizmo(const Entry& entry, const scene::Scene& scene, const scene::NodeState& state, double time, Tool tool,
          const Projector& view, double length);

    /// Empty if the tool cannot change this node.
    [[nodiscard]] std::vector<Handle> handles() const;

    /// The axis of the nearest handle within `reach` pixels.
    [[nodiscard]] std::optional<int> handle_at(glm::dvec2 pixel, double reach) const;

    /// The text after a drag between two pixels. With `snaps`, it goes in round steps.
    [[nodiscard]] std::string dragged(const std::string& text, int axis, glm::dvec2 from, glm::dvec2 to,
                                      bool snaps) const;

private:
    [[nodiscard]] glm::dvec3 direction(int axis) const;
    [[nodiscard]] std::vector<const Setting*> changed_by(int axis) const;
    [[nodiscard]] double along(int axis, glm::dvec2 pixel) const;
    [[nodiscard]] Triple moved(const Triple& position, int axis, glm::dvec2 from, glm::dvec2 to, bool snaps) const;
    [[nodiscard]] Triple turned(const Setting& setting, int axis, glm::dvec2 from, glm::dvec2 to, bool snaps) const;
    [[nodiscard]] Triple scaled(const Setting& setting, int axis, glm::dvec2 from, glm::dvec2 to, bool snaps) const;

    std::vector<Setting> settings_;  ///< only those that its shape uses
    scene::Transform own_;
    glm::dquat frame_;  ///< in which its position and rotation are given
    double time_;
    Tool tool_;
    Projector view_;
    double length_;
};

}  // namespace brasa::studio
