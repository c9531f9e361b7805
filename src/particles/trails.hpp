// The smoke, fuel and heat that particles leave in their gas.
#pragma once

#include "fluid/solver.hpp"
#include "particles/system.hpp"

namespace brasa::particles {

void compile_trail_kernels(const fluid::Solver& solver);

/// Of a gas in bricks, before its seeds are uploaded: asks for the bricks around the births, and adds seeds for the
/// particles in flight. Only the device knows where those are, so place_trail_seeds() must follow the upload.
TrailSeedArgs seed_trails(const System& system, const Fluid& gas, const brasa_world_def& world, const Substep& substep);
void place_trail_seeds(const gpu::Commands& commands, const System& system, const Fluid& gas,
                       const TrailSeedArgs& args);

/// After the particles' flight, with the step's regions and gases bound.
void leave_trails(const gpu::Commands& commands, const System& system, const Fluid& gas, const brasa_world_def& world,
                  float dt);

}  // namespace brasa::particles
