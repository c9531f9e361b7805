// Which liquids a gas may touch, and how it sees them.
#pragma once

#include "fluid/solver.hpp"

namespace brasa::world {

enum class Nearness : uint8_t { far, unknown, near };

/// A gas in the world meets every liquid, and one in its own space those that share it. Where either has no box, this
/// goes by the bricks that the host has heard of.
Nearness nearness_of(const fluid::Fluid& gas, const fluid::Fluid& liquid);

/// For that gas if it has its own space, and else for all of the world's.
fluid::Contact contact_of(const fluid::Fluid& gas, const fluid::Fluid& liquid, const brasa_liquid_def& def,
                          const brasa_world_def& world);

}  // namespace brasa::world
