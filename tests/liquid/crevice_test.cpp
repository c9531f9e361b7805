// Liquid that a solid has shut in must not gather speed that it cannot spend.
#include <gmock/gmock.h>

#include <cstring>

#include "gas/states.hpp"
#include "gpu/state.hpp"
#include "liquid/liquid_data.h"
#include "liquid/tank.hpp"

namespace brasa::test {
namespace {

/// Of those for which `where` holds, in voxels. The grid does not show the speed of any that cannot move.
std::vector<float> speeds_of_particles(const Tank& tank, const std::function<bool(vec3)>& where) {
    const Bytes state = save(tank.rig);
    std::vector<Particle> particles(tank.status().particles);
    const auto bytes = std::as_writable_bytes(std::span(particles));
    std::ranges::copy(gpu::find_section(state, "box 0/particles").first(bytes.size()), bytes.begin());
    std::vector<float> speeds;
    for (const Particle& particle : particles) {
        if (where(particle.place)) speeds.push_back(glm::length(particle.velocity));
    }
    return speeds;
}

TEST(Liquid, WhatAStoneHasTrappedOnTheFloorLiesStill) {
    constexpr float voxel = 0.006F, radius = 0.06F;
    brasa_liquid_def def = closed_box({24, 16, 24}, voxel);
    def.surface_tension = 0.073F;
    const Tank tank(def);
    tank.add(block_between(vec3(-1), {1, 0.04, 1}));
    brasa_collider_def stone = brasa_default_collider_def();
    stone.radius = radius;
    put(stone.position, {12 * voxel, radius + 0.04F, 12 * voxel});
    const brasa_collider collider = tank.add(stone);
    tank.step();
    stone.position[1] = radius - voxel;
    check(brasa_set_collider(tank.context(), collider, &stone));
    tank.step(8);

    const vec3 centre = glm::make_vec3(stone.position) / voxel;
    const std::vector<float> speeds = speeds_of_particles(
        tank, [&](vec3 place) { return glm::distance(glm::floor(place) + 0.5F, centre) < radius / voxel - 0.1F; });
    ASSERT_GT(speeds.size(), 10);
    EXPECT_LT(std::ranges::max(speeds), 1e-3F);
}

}  // namespace
}  // namespace brasa::test
