// Taking defs from a caller, whose structs may be older or newer than ours.
#pragma once

#include <glm/gtc/type_ptr.hpp>

#include "brasa/brasa.h"

namespace brasa {

template <typename Def>
constexpr brasa_kind kind_of = BRASA_KIND_WORLD;
template <>
inline constexpr brasa_kind kind_of<brasa_gas_def> = BRASA_KIND_GAS;
template <>
inline constexpr brasa_kind kind_of<brasa_emitter_def> = BRASA_KIND_EMITTER;
template <>
inline constexpr brasa_kind kind_of<brasa_collider_def> = BRASA_KIND_COLLIDER;
template <>
inline constexpr brasa_kind kind_of<brasa_force_def> = BRASA_KIND_FORCE;
template <>
inline constexpr brasa_kind kind_of<brasa_light_def> = BRASA_KIND_LIGHT;
template <>
inline constexpr brasa_kind kind_of<brasa_camera_def> = BRASA_KIND_CAMERA;
template <>
inline constexpr brasa_kind kind_of<brasa_volume_def> = BRASA_KIND_VOLUME;
template <>
inline constexpr brasa_kind kind_of<brasa_renderer_def> = BRASA_KIND_RENDERER;
template <>
inline constexpr brasa_kind kind_of<brasa_probe_def> = BRASA_KIND_PROBE;
template <>
inline constexpr brasa_kind kind_of<brasa_liquid_def> = BRASA_KIND_LIQUID;
template <>
inline constexpr brasa_kind kind_of<brasa_particles_def> = BRASA_KIND_PARTICLES;

void init_def(brasa_kind kind, void* def, size_t size);

/// Copies `theirs` over our defaults into `ours`, a whole def of that kind, and checks it.
void import_def(brasa_kind kind, const void* theirs, void* ours);

/// Throws if a parameter that is fixed at creation differs.
void check_fixed_params(brasa_kind kind, const void* before, const void* after);

template <typename Def>
Def import_def(const Def* theirs) {
    Def ours;
    import_def(kind_of<Def>, theirs, &ours);
    return ours;
}

/// The box that a liquid is simulated in, as a gas in which nothing burns.
brasa_gas_def box_of(const brasa_liquid_def& liquid);

/// Vulkan promises 65535 workgroups along an axis, and each takes 256 particles.
constexpr int most_particles = 16'000'000;

/// The seconds that the longest-lived of a system's particles can last.
inline double longest_life(const brasa_particles_def& def) {
    return double{def.life} * (1 + def.life_variation);
}

/// The most particles that a system can have alive at once, whatever its `capacity`.
inline double most_alive(const brasa_particles_def& def) {
    return def.count + glm::ceil(def.rate * glm::min(longest_life(def), double{def.stop} - def.start));
}

inline bool has_trails(const brasa_particles_def& def) {
    return def.trail_smoke > 0 || def.trail_fuel > 0;
}

inline bool has_box(const brasa_gas_def& gas) {
    return glm::make_vec3(gas.size) != glm::vec3(0);
}

/// Oil and lava make none.
inline bool makes_steam(const brasa_liquid_def& def) {
    constexpr float scalding = 700;
    return def.steam > 0 && def.fuel_rate == 0 && def.temperature < scalding;
}

inline bool uses_bricks(const brasa_gas_def& gas) {
    return !has_box(gas) || gas.storage == BRASA_STORAGE_BRICKS;
}

/// The velocity voxels along each side of a gas's box.
inline glm::ivec3 box_voxels(const brasa_gas_def& gas) {
    return {glm::round(glm::dvec3(glm::make_vec3(gas.size)) / static_cast<double>(gas.voxel_size))};
}

}  // namespace brasa
