#include "base/fitting.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "base/param.hpp"
#include "base/param_table.hpp"

namespace brasa {
namespace {

constexpr float gravity = 9.81F;

// Under this width in metres, viscosity keeps a flame smooth.
constexpr float widest_laminar = 0.025F;

/// Buoyant flows of different sizes are alike when lengths go as the width, and times as `time` (Froude scaling).
struct Size {
    Size(float metres, float depth)
        : width(metres), time(std::sqrt(metres / gravity)), bulk(glm::smoothstep(0.06F, 0.5F, depth / metres)) {}

    /// For what that law leaves out: a small flame is calm, and a large one is sooty. It blends the values for widths
    /// of 0.025, 0.3, 3 and 30 m.
    [[nodiscard]] float blend(const std::array<float, 4>& values) const {
        constexpr std::array widths{widest_laminar, 0.3F, 3.0F, 30.0F};
        const auto above =
            static_cast<size_t>(std::upper_bound(widths.begin() + 1, widths.end() - 1, width) - widths.begin());
        const float share = std::log(width / widths[above - 1]) / std::log(widths[above] / widths[above - 1]);
        return std::lerp(values[above - 1], values[above], std::clamp(share, 0.0F, 1.0F));
    }

    float width, time;
    float bulk;  ///< from 0 for a surface to 1 for a ball, which gives far more fuel
};

void fit_laminar_flame(brasa_gas_def& gas, Size size) {
    gas.voxel_size = size.width / 5;
    gas.detail = 4;
    gas.advection = BRASA_ADVECTION_SEMI_LAGRANGIAN;
    gas.burn_rate = 0.42F / size.time;
    gas.burn_heat = 2800;
    gas.burn_smoke = gas.vorticity = gas.detail_noise = gas.flame_edge = 0;
    gas.expansion = 2.2F;
    gas.cooling = 0.08F / size.time;
    gas.buoyancy = 0.08F;
    gas.turbulence = 0.15F;
    gas.turbulence_size = 4 * size.width;
    gas.eddy_life = 15 * size.time;
    gas.faintest = 0.3F;
    gas.brightness = 0.063F / size.width;
    // Blue where it starts to burn, before there is soot to glow.
    gas.flame_ramp = {5,
                      {{1000, {0.005F, 0.12F, 1}},
                       {1130, {0.05F, 0.014F, 0.02F}},
                       {1300, {1, 0.12F, 0.009F}},
                       {1750, {1, 0.28F, 0.03F}},
                       {2300, {1, 0.53F, 0.16F}}}};
}

// Set so that a pool fire puffs and rises as measured ones do (docs/validation.md).
void fit_fire(brasa_gas_def& gas, Size size) {
    gas.voxel_size = size.width / size.blend({8, 20, 20, 24});
    gas.burn_rate = size.blend({1, 1.8F, 1.8F, 1.6F}) / size.time;
    gas.burn_smoke = size.blend({0.01F, 0.07F, 0.3F, 4});
    gas.expansion = std::lerp(3.0F, 1.8F, size.bulk);
    gas.cooling = size.blend({0.5F, 0.5F, 0.5F, 2}) / size.time;
    gas.radiation = 0.5F / size.time;
    gas.insulation = size.blend({0, 0, 0, 2});
    gas.smoke_decay = size.blend({0.2F, 0.2F, 0.12F, 0.06F}) / size.time;
    gas.buoyancy = size.blend({0.3F, 1.2F, 1.2F, 1.2F});
    gas.vorticity = 0;
    gas.turbulence = size.blend({0.5F, 4, 5, 8}) * (1 + size.bulk);
    gas.shear_turbulence = size.blend({0, 0, 0, 0.2F});
    gas.detail_noise = size.blend({0, 0.15F, 0.3F, 0.6F});
    gas.brightness = size.blend({0.3F, 0.3F, 0.3F, 0.45F}) / size.width;
    gas.flame_edge = 0.045F;
    gas.extinction = size.blend({2, 2, 2, 4.5F}) / size.width;
    std::ranges::fill(gas.smoke_colour, size.blend({0.32F, 0.32F, 0.15F, 0.07F}));
}

void fit_explosion(brasa_gas_def& gas, Size size) {
    gas.voxel_size = size.width / 28;
    gas.burn_rate = 0.85F / size.time;
    gas.burn_heat = 2400;
    gas.burn_smoke = 3;
    gas.expansion = 0.8F;
    gas.cooling = 7 / size.time;
    gas.radiation = 0.2F / size.time;
    gas.insulation = 6;
    gas.smoke_decay = 0.06F / size.time;
    gas.buoyancy = 0.8F;
    gas.drag = 0.2F / size.time;
    gas.vorticity = 0.6F / size.time;
    gas.turbulence_size = 0.19F * size.width;
    gas.shear_turbulence = 0.45F;
    gas.detail_noise = 1;
    gas.brightness = 0.25F / size.width;
    gas.flame_edge = 0;
    gas.extinction = 4 / size.width;
    gas.multiple_scattering = 0.3F;
    std::ranges::fill(gas.smoke_colour, 0.08F);
}

void fit_smoke(brasa_gas_def& gas, Size size) {
    gas.voxel_size = size.width / 12;
    gas.cooling = 0.1F / size.time;
    gas.smoke_decay = 0.1F / size.time;
    gas.drag = 0.12F / size.time;
    gas.vorticity = 0.15F / size.time;
    gas.turbulence_size = 0.4F * size.width;
    gas.eddy_life = 2 * size.time;
    gas.shear_turbulence = 0.5F;
    gas.detail_noise = 0.5F;
}

void fit(brasa_gas_def& gas, brasa_effect_type type, Size size) {
    gas.detail = 2;
    gas.faintest = 0.02F;
    gas.variable_density = 1;
    gas.buoyancy = 1;
    // The floor has no friction, so without this a fire would start a breeze, and lean in it.
    gas.drag = 0.09F / size.time;
    gas.turbulence_size = 0.3F * size.width;
    gas.eddy_life = 0.6F * size.time;
    gas.extinction = 2 / size.width;
    gas.smoke_glow = size.width / 0.3F;
    if (type == BRASA_EFFECT_EXPLOSION) return fit_explosion(gas, size);
    if (type == BRASA_EFFECT_SMOKE) return fit_smoke(gas, size);
    return size.width < widest_laminar ? fit_laminar_flame(gas, size) : fit_fire(gas, size);
}

void fit(brasa_emitter_def& emitter, brasa_effect_type type, Size size) {
    emitter.rate = 15 / size.time;
    emitter.noise = 0.8F;
    emitter.noise_size = 0.2F * size.width;
    emitter.noise_speed = 0.5F / size.time;
    if (emitter.shape == BRASA_SHAPE_PLANE) emitter.thickness = 0.07F * size.width;
    if (type == BRASA_EFFECT_SMOKE) {
        emitter.smoke = 1;
        emitter.temperature = 350;
    } else if (type == BRASA_EFFECT_EXPLOSION) {
        emitter.fuel = 2.5F;
        emitter.temperature = 2400;
        emitter.noise_size = 0.13F * size.width;
    } else if (size.width < widest_laminar) {
        emitter.temperature = 1000;
        emitter.noise = 0;
    } else {
        emitter.fuel = std::lerp(1.0F, 0.5F, size.bulk);
        emitter.noise = size.blend({0.2F, 0.7F, 0.7F, 0.7F}) + 0.3F * size.bulk;
    }
    if (emitter.shape == BRASA_SHAPE_CONE) return;
    // Air cannot leave a shape on all sides unless more is made inside it, and a blast with no gusts is a smooth ball.
    if (emitter.expansion == 0) emitter.expansion = 4 * emitter.outward_speed / size.width;
    if (emitter.outward_speed == 0 && type == BRASA_EFFECT_EXPLOSION)
        emitter.outward_speed = emitter.expansion * size.width / 4;
    if (emitter.outward_speed != 0) emitter.gusts = 1;
}

}  // namespace

void fit_def(brasa_kind kind, void* def, brasa_effect_type type, float width, float depth) {
    if (static_cast<uint32_t>(type) > BRASA_EFFECT_SMOKE)
        fail(BRASA_ERROR_ARGUMENT, "there is no effect type {}", static_cast<int>(type));
    if (std::isnan(width) || width < narrowest_effect || width > widest_effect)
        fail(BRASA_ERROR_ARGUMENT, "width is {}, outside its range of {} to {} m", width, narrowest_effect,
             widest_effect);
    if (!std::isfinite(depth) || depth < 0) fail(BRASA_ERROR_ARGUMENT, "depth is {}, and must be 0 m or more", depth);
    const Size size(width, depth);
    if (kind == BRASA_KIND_WORLD)
        static_cast<brasa_world_def*>(def)->max_step =
            (type == BRASA_EFFECT_FIRE && width >= widest_laminar ? 0.048F : 0.1F) * size.time;
    if (kind == BRASA_KIND_GAS) fit(*static_cast<brasa_gas_def*>(def), type, size);
    if (kind == BRASA_KIND_EMITTER) fit(*static_cast<brasa_emitter_def*>(def), type, size);
    if (kind == BRASA_KIND_FORCE) {
        static_cast<brasa_force_def*>(def)->noise_size = width;
        static_cast<brasa_force_def*>(def)->noise_speed = 0.2F / size.time;
    }
    for (const brasa_param& field : def_layout(kind).params) {
        if (field.type == BRASA_PARAM_FLOAT)
            param::write(field, def, 0, std::clamp(param::read(field, def), field.min, field.max));
    }
}

}  // namespace brasa
