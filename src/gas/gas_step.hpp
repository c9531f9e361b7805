// A gas's parameters, as the kernels of one step read them.
#pragma once

#include "fluid/objects.hpp"

namespace brasa::gas {

/// `reading` is where its top speed goes, in SpeedMeter's ring.
GasStep describe_step(const fluid::Fluid& fluid, const brasa_world_def& world, float dt, uint32_t reading);

}  // namespace brasa::gas
