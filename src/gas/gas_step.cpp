#include "gas/gas_step.hpp"

#include <cmath>
#include <numbers>

#include "fluid/substeps.hpp"

namespace brasa::gas {
namespace {

// Swirls with no life of their own change about as often as gas at this speed crosses them, in m/s.
constexpr double churn_speed = 0.6;

// Fed any harder in one step, an eddy would overshoot.
constexpr float most_confinement = 0.5F;

// Less leaves hatching in an explosion, and more puts its fire out.
constexpr float eddy_mixing = 0.2F;

/// Two layers of noise take turns. Each is carried along the flow for its life, and fades in and out (Neyret 2003).
void describe_eddies(GasStep& step, double age, double life, float dt) {
    step.eddy_weights = {1, 0};
    for (int layer = 0; layer < 2 && life > 0; ++layer) {
        const double lives = age / life + 0.5 * layer, phase = glm::fract(lives);
        step.eddy_weights[layer] = static_cast<float>(std::sin(std::numbers::pi * phase));
        step.eddy_lags[layer] = static_cast<float>((phase - 0.5) * life / dt);
        step.eddy_shifts[layer] = static_cast<float>(glm::fract((2 * std::floor(lives) + layer) * std::numbers::phi));
    }
}

}  // namespace

GasStep describe_step(const fluid::Fluid& fluid, const brasa_world_def& world, float dt, uint32_t reading) {
    const brasa_gas_def& def = fluid.def;
    const float voxel_size = fluid.voxel_size();
    const vec3 fall = fluid.gravity(world) * dt;
    const auto salt = static_cast<uint32_t>(world.seed) * 7919U;
    const double churned = def.eddy_life > 0 ? 0 : fluid.age * churn_speed;
    GasStep step{.lift = -fall * (def.buoyancy * 1000 / world.ambient_temperature),
                 .ignition = (def.ignition_temperature - world.ambient_temperature) / 1000,
                 .sink = fall * def.smoke_weight,
                 .burn = def.burn_rate * dt,
                 .wind_change = fluid.wind_change,
                 .burn_heat = def.burn_heat / 1000,
                 .turbulence_drift = fluid::noise_drift(churned / def.turbulence_size, salt + 500),
                 .burn_smoke = def.burn_smoke,
                 .detail_drift = fluid::noise_drift(churned / (2 * voxel_size), salt + 501),
                 .growth = def.expansion * voxel_size / dt,
                 .heat_kept = std::exp(-def.cooling * dt),
                 .smoke_kept = std::exp(-def.smoke_decay * dt),
                 .confinement = std::min(def.vorticity * dt, most_confinement),
                 .turbulence = def.turbulence * dt,
                 .turbulence_frequency = voxel_size / def.turbulence_size,
                 .detail_noise = def.detail_noise,
                 .voxels_per_speed = dt / voxel_size,
                 .maccormack = def.advection == BRASA_ADVECTION_MACCORMACK ? 1U : 0U,
                 .dye = fluid.dye,
                 .smoke_depth = def.extinction * voxel_size * (0.5F * BRICK_SIDE),
                 .glows = def.brightness > 0 ? 1.0F : 0.0F,
                 .notable_speed = fluid::notable_speed(fluid, world.max_step),
                 .reading = reading,
                 .expansivity = def.variable_density != 0 ? 1000 / world.ambient_temperature : 0,
                 .smoke_mass = def.smoke_weight,
                 .radiation = def.radiation * dt,
                 .insulation = def.insulation,
                 .shear_turbulence = def.shear_turbulence * dt / def.turbulence_size,
                 .drag = 1 - std::exp(-def.drag * dt),
                 .mixing = def.eddy_life > 0 ? eddy_mixing : 0};
    describe_eddies(step, fluid.age, def.eddy_life, dt);
    return step;
}

}  // namespace brasa::gas
