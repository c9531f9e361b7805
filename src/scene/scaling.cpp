#include "scene/scaling.hpp"

#include <algorithm>
#include <cmath>

#include "base/param.hpp"

namespace brasa::scene {
namespace {

using Power = std::pair<std::string_view, double>;

// Surface tension is for a density that stays as it is.
constexpr auto powers_of_units =
    std::to_array<Power>({{"m", 1}, {"s", 0.5}, {"m/s", 0.5}, {"1/s", -0.5}, {"1/m", -1}, {"m^2/s", 1.5}, {"N/m", 2}});

// Flames shine by the metre. Smoke's glow goes with `brightness` and `extinction` together.
constexpr auto powers_of_keys = std::to_array<Power>({{"scale", 1}, {"brightness", -1}, {"smoke_glow", 1}});

/// Of the scale, by which a parameter is multiplied.
double power_of(const brasa_param& param, const Record& record) {
    const std::string_view key = param.name;
    if (const auto* light = std::get_if<brasa_light_def>(&record); light != nullptr && key == "intensity")
        return light->type == BRASA_LIGHT_POINT || light->type == BRASA_LIGHT_SPOT ? 2 : 0;
    if (const auto* force = std::get_if<brasa_force_def>(&record); force != nullptr && key == "strength")
        return force->type == BRASA_FORCE_WIND || force->type == BRASA_FORCE_DRAG ? -0.5 : 0;
    // One that fires once expands for the same time at any size.
    if (const auto* emitter = std::get_if<brasa_emitter_def>(&record); emitter != nullptr && key == "expansion")
        return emitter->once != 0 ? 0 : -0.5;
    // Particles and liquids shine from their surfaces.
    const bool is_opaque =
        std::holds_alternative<brasa_particles_def>(record) || std::holds_alternative<brasa_liquid_def>(record);
    if (is_opaque && key == "brightness") return 0;
    for (const auto& [name, power] : powers_of_keys) {
        if (name == key) return power;
    }
    for (const auto& [unit, power] : powers_of_units) {
        if (unit == param.unit) return power;
    }
    return 0;
}

}  // namespace

void scale_def(Record& record, double scale) {
    const std::optional<brasa_kind> kind = table_of(record).def_kind;
    if (scale == 1 || !kind) return;
    for (uint32_t index = 0; const brasa_param* param = brasa_get_param(*kind, index); ++index) {
        const double power = power_of(*param, record);
        // A grid or a place that leaves its range is for the library to refuse.
        const bool is_held = param->fixed == 0 && param->name != std::string_view("position");
        for (size_t i = 0; power != 0 && i < param::components(*param); ++i) {
            const double value = param::read(*param, fields_of(record), i) * std::pow(scale, power);
            param::write(*param, fields_of(record), i, is_held ? std::clamp(value, param->min, param->max) : value);
        }
    }
}

}  // namespace brasa::scene
