// An implicit step of a liquid's viscosity.
#pragma once

#include "liquid/passes.hpp"

namespace brasa::liquid {

/// Viscosity times a substep, in square voxels. Under the first, it is lost in the grid's own smoothing. Over the
/// second, shorter substeps are cheaper than more iterations, and the iterations stop growing at the third.
constexpr float least_diffusion = 1e-3F, usual_diffusion = 12, most_diffusion = 200;

/// How many times as viscous a hot liquid is once it has cooled.
constexpr float stiffening = 30;

struct ViscousFields {
    const gpu::Image &gathered, &contents, &accelerated;
    const gpu::Image& velocity;         ///< projected, and carried into the air. It is overwritten
    const gpu::Image& result;           ///< `accelerated`, with the change that viscosity makes to `velocity`
    const gpu::Image &weights, &pulls;  ///< working space
};

void diffuse(const Passes& passes, const ViscousFields& fields, float diffusion, bool is_hot);

}  // namespace brasa::liquid
