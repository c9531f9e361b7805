// The outlines of nodes in the viewport, and picking.
#pragma once

#include "model/view_camera.hpp"
#include "scene/evaluate.hpp"

namespace brasa::studio {

struct Wireframe {
    std::string node;  ///< a row's copy has its original's name
    std::string_view kind;
    glm::dvec3 centre{0};
    std::vector<std::pair<glm::dvec3, glm::dvec3>> lines;  ///< none for a node that is only a point
    glm::dvec3 heading{0};                                 ///< of a light that has one
    bool is_everywhere = false;                            ///< like the sun; it cannot be picked
};

/// One for each node that has a position. `states` are the scene's, from evaluate().
std::vector<Wireframe> wireframes_of(const scene::Scene& scene, std::span<const scene::NodeState> states);

/// The nodes under a pixel, the smallest on screen first. A point counts within `reach` pixels.
std::vector<std::string> nodes_under(std::span<const Wireframe> frames, const Projector& view, glm::dvec2 pixel,
                                     double reach);

/// `count` + 1 points around an axis, the last of which is the first again.
std::vector<glm::dvec3> circle(const glm::dvec3& centre, const glm::dvec3& axis, double radius, int count = 48);

}  // namespace brasa::studio
