// Viscous and hot liquids.
#include <gtest/gtest.h>

#include <cstdio>
#include <numbers>

#include "liquid/tank.hpp"

namespace brasa::test {
namespace {

constexpr float gravity = 9.81F;

TEST(Thick, InASquareDuctItFallsAtPoiseuillesSpeed) {
    constexpr float voxel = 0.01F, side = 8 * voxel;
    brasa_liquid_def def = closed_box({8, 96, 8}, voxel);
    def.walls = BRASA_WALL_ALL & ~(BRASA_WALL_NEG_Y | BRASA_WALL_POS_Y);
    def.particle_budget = 1;
    def.viscosity = 0.05F;
    def.friction = 0;
    def.substeps = 1;
    const Tank tank(def);
    tank.add(block_between(vec3(-1), {1, 0.92, 1}));
    tank.step(6);
    const float expected = 0.07367F * gravity * side * side / def.viscosity;
    EXPECT_NEAR(-tank.probe({side / 2, 0.46, side / 2}).velocity[1] / expected, 1, 0.1);
}

TEST(Thick, ASpinningLumpKeepsSpinning) {
    constexpr float voxel = 0.01F;
    const auto spin_after = [](int steps) {
        brasa_liquid_def def = closed_box(ivec3(16), voxel);
        def.viscosity = 0.05F;
        def.calming = 0;
        def.substeps = 1;
        const Tank tank(def, vec3(0));
        for (const float side : {-1.0F, 1.0F}) {
            brasa_emitter_def half = block_between({0.04, 0.04, 0.06 + 0.02 * side}, {0.12, 0.12, 0.1 + 0.02 * side});
            half.velocity[0] = 0.05F * side;
            tank.add(half);
        }
        tank.step(steps);
        return tank.probe({0.08, 0.08, 0.1}).velocity[0] - tank.probe({0.08, 0.08, 0.06}).velocity[0];
    };
    const float at_first = spin_after(3);
    EXPECT_GT(at_first, 0.015F);
    EXPECT_GT(spin_after(8) / at_first, 0.8F);
}

TEST(Thick, AHotLumpCoolsFromItsSurface) {
    brasa_liquid_def def = closed_box(ivec3(16), 0.02F);
    def.temperature = 1400;
    def.cooling = 10;
    def.substeps = 1;
    const Tank tank(def, vec3(0));
    tank.add(block_between(vec3(0.06), vec3(0.26)));
    tank.step(15);
    EXPECT_NEAR(tank.probe(vec3(0.16)).temperature, 1400, 10);
    EXPECT_LT(tank.probe({0.16, 0.25, 0.16}, {0.16, 0.02, 0.16}).temperature, 1100);
}

/// The turns that a thread makes around the line on which it falls on average.
TEST(LongThick, AThreadOfHoneyCoils) {
    constexpr float voxel = 0.002F, middle = 24 * voxel;
    brasa_liquid_def def = closed_box({48, 48, 48}, voxel);
    def.walls = BRASA_WALL_NEG_Y;
    def.viscosity = 0.02F;
    def.particle_budget = 0.3F;
    def.foam = 0;
    const Tank tank(def);
    brasa_emitter_def spout = brasa_default_emitter_def();
    put(spout.position, {middle, 44 * voxel, middle});
    spout.radius = 3 * voxel;
    put(spout.velocity, {0.003, -0.1, 0.001});
    tank.add(spout);
    tank.step(60);
    std::vector<glm::dvec2> places(45);
    glm::dvec2 mean(0);
    for (glm::dvec2& place : places) {
        tank.step();
        glm::dvec3 total(0);
        tank.rig.read(tank.liquid()).each_scalar([&](vec3 at, vec4 scalars) {
            if (std::abs(at.y - 24 * voxel) < voxel) total += scalars[fuel] * vec3(at.x / voxel, at.z / voxel, 1);
        });
        place = glm::dvec2(total) / total.z;
        mean += place / static_cast<double>(places.size());
    }
    double turned = 0, nearest = INFINITY;
    for (size_t i = 1; i < places.size(); ++i) {
        const glm::dvec2 from = places[i - 1] - mean, to = places[i] - mean;
        turned += std::atan2(from.x * to.y - from.y * to.x, glm::dot(from, to)) / (2 * std::numbers::pi);
        nearest = std::min(nearest, glm::length(to));
    }
    std::printf("turns %.2f, never nearer the line than %.2f voxels\n", turned, nearest);
    // A thread that only folds passes through the line, and does not go round it.
    EXPECT_GT(std::abs(turned), 2);
    EXPECT_GT(nearest, 0.3);
}

}  // namespace
}  // namespace brasa::test
