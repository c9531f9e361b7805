// A gas's parameters, as the kernels of one step read them.
#pragma once

#include "fluid/objects.hpp"

namespace brasa::gas {

/// Whether it needs kernels that are RICH, as in scalar_steps.glsl.
inline bool is_rich(const brasa_gas_def& def) {
    return def.eddy_life > 0 || def.radiation > 0 || def.insulation > 0 || def.shear_turbulence > 0;
}

/// `reading` is where its top speed goes, in SpeedMeter's ring.
GasStep describe_step(const fluid::Fluid& fluid, const brasa_world_def& world, float dt, uint32_t reading);

}  // namespace brasa::gas
