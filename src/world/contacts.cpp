#include "world/contacts.hpp"

namespace brasa::world {
namespace {

using fluid::Fluid;

// Counts of bricks come late, and either may have spread by this many voxels since.
constexpr float unheard_spread = 32;

/// From the liquid's lattice to the gas's.
Placement seen_from(const Fluid& gas, const Fluid& liquid) {
    return gas.own_space ? liquid.carriage.placement() : liquid.to_world();
}

float margin_of(const Fluid& fluid) {
    return (has_box(fluid.def) ? 2 : unheard_spread) * fluid.voxel_size();
}

}  // namespace

Nearness nearness_of(const Fluid& gas, const Fluid& liquid) {
    const bool shares_space = !gas.own_space || (liquid.own_space && liquid.own_space->now == gas.own_space->now);
    if (gas.is_liquid() || !shares_space || liquid.born_at == NOBODY) return Nearness::far;
    const std::optional<grid::Bounds> air = gas.bounds(), wet = liquid.bounds();
    if (!air || !wet) return Nearness::unknown;
    const glm::mat4 to_gas(seen_from(gas, liquid).matrix());
    const vec3 centre(to_gas * vec4(0.5F * (wet->low + wet->high), 1));
    const glm::mat3 reach(glm::abs(vec3(to_gas[0])), glm::abs(vec3(to_gas[1])), glm::abs(vec3(to_gas[2])));
    const vec3 half = reach * (0.5F * (wet->high - wet->low) + margin_of(liquid)) + margin_of(gas);
    return grid::overlap(*air, {centre - half, centre + half}) ? Nearness::near : Nearness::far;
}

fluid::Contact contact_of(const Fluid& gas, const Fluid& liquid, const brasa_liquid_def& def,
                          const brasa_world_def& world) {
    const Placement place = seen_from(gas, liquid);
    const vec3 gravity = gas.gravity(world);
    return {liquid.solver,
            {.rotation = grid::components(glm::quat(place.rotation)),
             .position = place.position,
             .scale = static_cast<float>(place.scale),
             .down = gravity != vec3(0) ? glm::normalize(gravity) : vec3(0, -1, 0),
             .liquid = liquid.region,
             .gases = gas.own_space ? gas.region : NOBODY,
             .steam = makes_steam(def) ? def.steam : 0,
             .fuel_rate = def.fuel_rate}};
}

}  // namespace brasa::world
