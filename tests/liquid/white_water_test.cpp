// Spray, foam and bubbles.
#include <gtest/gtest.h>

#include "host/particle_copy.hpp"
#include "liquid/tank.hpp"
#include "support/device.hpp"

namespace brasa::test {
namespace {

constexpr float voxel = 0.025F, level = 0.2F;

struct Kind {
    int count = 0;
    float depth = 0;  ///< the mean of the surface's field, which is 0.5 at the surface
};

std::array<Kind, 3> kinds_in(const Tank& tank) {
    std::array<Kind, 3> kinds{};
    const Surface surface = tank.read();
    for (const brasa_particle& one : host::read_white_water(device(), tank.context(), tank.liquid())) {
        Kind& kind = kinds.at(one.id & 3);
        kind.depth += (surface.at(glm::make_vec3(one.position)) - kind.depth) / static_cast<float>(++kind.count);
    }
    return kinds;
}

brasa_liquid_def water(float foam) {
    brasa_liquid_def def = closed_box({16, 24, 12}, voxel);
    def.foam = foam;
    def.foam_life = 0.3F;
    return def;
}

Tank pool(float foam) {
    Tank tank(water(foam));
    tank.add(block_between(vec3(-1), {1, level, 1}));
    return tank;
}

void plunge_into(const Tank& tank) {
    brasa_emitter_def lump = block_between({0.15, 0.25, 0.1}, {0.25, 0.4, 0.2});
    put(lump.velocity, {0, -3, 0});
    tank.add(lump);
}

TEST(WhiteWater, APlungeThrowsSprayLeavesBubblesAndFoamAndAllThatFades) {
    const Tank tank = pool(30);
    tank.step(3);
    EXPECT_TRUE(host::read_white_water(device(), tank.context(), tank.liquid()).empty());
    plunge_into(tank);
    // The most at one time, and the depth of all that were seen: a moment may have only a few bubbles.
    std::array<Kind, 3> kinds{};
    std::array<int, 3> seen{};
    for (int step = 0; step < 30; ++step) {
        tank.step();
        const std::array now = kinds_in(tank);
        for (size_t i = 0; i < kinds.size(); ++i) {
            seen[i] += now[i].count;
            kinds[i].count = std::max(kinds[i].count, now[i].count);
            kinds[i].depth += (now[i].depth - kinds[i].depth) * static_cast<float>(now[i].count) /
                              static_cast<float>(std::max(seen[i], 1));
        }
    }
    const auto [spray, foam, bubbles] = kinds;
    EXPECT_GT(spray.count, 5);
    EXPECT_GT(foam.count, 20);
    EXPECT_GT(bubbles.count, 5);
    EXPECT_LT(spray.depth, 0.2F);
    EXPECT_NEAR(foam.depth, 0.55, 0.15);
    EXPECT_GT(bubbles.depth, foam.depth + 0.1F);
    EXPECT_GT(tank.probe({0.2, 0.3, 0.15}, {0.4, 0.6, 0.3}).total_flame, 1e-5);

    brasa_liquid_def calm = water(30);
    calm.calming = 1000;
    tank.set(calm);
    tank.step(40);
    const std::array later = kinds_in(tank);
    EXPECT_LT(later[0].count + later[1].count + later[2].count, foam.count / 4);
}

TEST(WhiteWater, ItDoesNotMoveTheLiquidAndWithNoFoamThereIsNone) {
    const Tank white = pool(30), clear = pool(0);
    for (const Tank* tank : {&white, &clear}) {
        plunge_into(*tank);
        tank->step(6);
    }
    EXPECT_TRUE(host::read_white_water(device(), clear.context(), clear.liquid()).empty());
    EXPECT_EQ(white.rig.read(white.liquid()).centroid(fuel), clear.rig.read(clear.liquid()).centroid(fuel));
}

}  // namespace
}  // namespace brasa::test
