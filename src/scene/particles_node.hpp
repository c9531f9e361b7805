// What follows from a [particles.NAME] table.
#pragma once

#include "scene/evaluate.hpp"

namespace brasa::scene {

/// Once it is known which gases are in the scene: chooses the keys that the node leaves out. Throws if it needs a gas
/// and has none.
void settle_particles(Scene& scene, size_t index);

/// A rule of thumb for where those that are born in a shape show best: the first quarter of their flight.
Bounds spray_bounds(const NodeState& state, const glm::dvec3& gravity);

}  // namespace brasa::scene
