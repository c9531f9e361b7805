// A host's own values, written into a gas.
#pragma once

#include <glm/glm.hpp>
#include <optional>
#include <span>

#include "voxels/frame.hpp"

namespace brasa::host {

class Runner;

/// Values at the centres of a box of voxels, in the simulation's metres.
struct Patch {
    glm::dvec3 origin{};  ///< the centre of voxel (0, 0, 0)
    double voxel_size = 1;
    glm::ivec3 size{};
    std::span<const float> values;  ///< z changes fastest, and a vector's components lie together
};

/// Replaces a channel, or with none the velocity, of the gas within the patch, and interpolates where their voxels
/// differ. Every simulation of the scene is stepped by an instant, in which a velocity loses its divergence.
/// With a velocity, `present` is what the gas has now, on its own voxels. Writing that back changes nothing.
void write_gas(Runner& runner, size_t node, std::optional<voxels::Channel> channel, const Patch& patch,
               const Patch& present);

}  // namespace brasa::host
