// A box that moves and tilts, against the hydrostatics of accelerating frames.
#include <gtest/gtest.h>

#include <glm/gtc/matrix_transform.hpp>

#include "brasa/brasa_space.h"
#include "gas/states.hpp"
#include "liquid/tank.hpp"

namespace brasa::test {
namespace {

constexpr float voxel = 0.02F, length = 16 * voxel, level = 8 * voxel, gravity = 9.81F;

class MovingBox : public testing::Test {
protected:
    /// It is calmed, so that it settles soon.
    static brasa_liquid_def calm_box() {
        brasa_liquid_def def = closed_box({16, 16, 4}, voxel);
        def.friction = 0.3F;
        return def;
    }

    MovingBox() { tank.add(block_between(vec3(0), {length, level, 1})); }

    /// Of a flat surface, from where the liquid's centre is along the box.
    [[nodiscard]] float slope() const {
        return (tank.rig.read(tank.liquid()).centroid(fuel).x - length / 2) * 12 * level / (length * length);
    }

    brasa_liquid_def def = calm_box();
    Tank tank{def};
};

TEST_F(MovingBox, AsItSpeedsUpItsSurfaceLeansByItsAccelerationOverGravity) {
    constexpr float acceleration = 3;
    tank.rig.step(70, step_seconds, [&](float time) {
        def.position[0] = length / 2 + acceleration * time * time / 2;
        tank.set(def);
    });
    EXPECT_NEAR(slope(), -acceleration / gravity, 0.03);
}

TEST_F(MovingBox, SoItDoesInASpaceOfItsOwn) {
    constexpr double acceleration = -3;
    tank.step();
    tank.rig.step(70, step_seconds, [&](float time) {
        const glm::dmat4 moved = glm::translate(glm::dmat4(1), {acceleration * time * time / 2, 0, 0});
        check(brasa_set_gas_transform(tank.context(), tank.liquid(), glm::value_ptr(moved)));
    });
    EXPECT_NEAR(slope(), -acceleration / gravity, 0.03);
}

TEST_F(MovingBox, TiltedItsSurfaceIsLevelInTheWorld) {
    constexpr float tilt = 25;
    tank.rig.step(70, step_seconds, [&](float time) {
        def.rotation[2] = tilt * glm::smoothstep(0.0F, 0.6F, time);
        tank.set(def);
    });
    EXPECT_NEAR(slope(), -std::tan(glm::radians(tilt)), 0.04);
    // It is half full, so the surface passes through its centre.
    for (const float x : {0.05F, 0.27F}) {
        EXPECT_GT(tank.probe({x, level - voxel, 0.04}).smoke, 0.5F) << x;
        EXPECT_LT(tank.probe({x, level + voxel, 0.04}).smoke, 0.5F) << x;
    }
}

TEST_F(MovingBox, ALeapDoesNotSplashAndATapInTheWorldFillsItWhereItNowIs) {
    tank.step(3);
    const double before = tank.volume();
    def.position[0] += 50;
    tank.set(def);
    tank.step(4);
    EXPECT_LT(tank.read().top_speed(), 0.02F);
    tank.add(block_between({0.08, 0.24, 0}, {0.16, 0.28, 1}));
    tank.step();
    EXPECT_EQ(tank.volume(), before);
    tank.add(block_between({50.08, 0.24, -1}, {50.16, 0.28, 1}));
    tank.step();
    EXPECT_NEAR((tank.volume() - before) / (0.08 * 0.04 * 0.08), 1, 0.05);
}

TEST_F(MovingBox, TeleportedWithItsColliderItStaysCalm) {
    brasa_collider_def stone = brasa_default_collider_def();
    stone.shape = BRASA_SHAPE_BOX;
    put(stone.position, {4 * voxel, 0, 0});
    put(stone.size, {4 * voxel, 8 * voxel, 1});
    const brasa_collider collider = tank.add(stone);
    tank.step(3);
    for (float* x : {def.position, stone.position}) *x += 0.2F;
    tank.set(def);
    check(brasa_set_collider(tank.context(), collider, &stone));
    check(brasa_teleport_liquid(tank.context(), tank.liquid()));
    check(brasa_teleport_collider(tank.context(), collider));
    tank.step(3);
    EXPECT_LT(tank.read().top_speed(), 0.02F);
}

TEST_F(MovingBox, ARestoredStateSloshesOnWithTheSameBits) {
    const auto swing = [&](const Tank& swung, int from, int until) {
        for (int step = from; step <= until; ++step) {
            def.position[0] = length / 2 + 1e-3F * static_cast<float>(step * step);
            def.rotation[2] = static_cast<float>(step);
            swung.set(def);
            swung.step();
        }
    };
    const Tank other(def);
    other.add(block_between(vec3(0), {length, level, 1}));
    swing(tank, 0, 5);
    other.set(def);
    EXPECT_EQ(restore(other.rig, save(tank.rig)), "");
    swing(tank, 6, 9);
    swing(other, 6, 9);
    EXPECT_TRUE(tank.read().snapshot == other.read().snapshot);
}

}  // namespace
}  // namespace brasa::test
