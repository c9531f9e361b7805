// What a liquid's pressure does to colliders, against Archimedes.
#include <gtest/gtest.h>

#include <cmath>
#include <utility>

#include "liquid/tank.hpp"
#include "support/device.hpp"

namespace brasa::test {
namespace {

constexpr float voxel = 0.02F, side = 8 * voxel, level = 14 * voxel, width = 24 * voxel;
constexpr float gravity = 9.81F, water_density = 1000;

class Pool : public testing::Test {
protected:
    /// A cube whose foot is `depth` under the level, to which the water is then filled.
    void put_in(float depth) {
        block.shape = BRASA_SHAPE_BOX;
        put(block.size, vec3(side));
        put(block.position, {width / 2, level - depth + side / 2, width / 2});
        probe_def.collider = tank.add(block);
        check(brasa_create_probe(tank.context(), &probe_def, &probe));
        tank.add(block_between(vec3(0), {width, level, width}));
    }

    /// After one more step.
    [[nodiscard]] brasa_reading load() const {
        tank.step();
        device().run([&](VkCommandBuffer commands) { check(brasa_cmd_probe(tank.context(), commands)); });
        check(brasa_begin_frame(tank.context()));
        brasa_reading reading{.struct_size = sizeof reading};
        check(brasa_read_probe(tank.context(), probe, &reading));
        return reading;
    }

    Tank tank{closed_box({24, 24, 24}, voxel)};
    brasa_collider_def block = brasa_default_collider_def();
    brasa_probe_def probe_def = brasa_default_probe_def();
    brasa_probe probe{};
};

TEST_F(Pool, ASunkenBlockIsPushedUpByTheWeightOfTheWaterThatItDisplaces) {
    put_in(11 * voxel);
    tank.step(8);
    const brasa_reading reading = load();
    const float weight = water_density * gravity * side * side * side;
    EXPECT_LT(glm::distance(glm::make_vec3(reading.force) / weight, vec3(0, 1, 0)), 0.03);
    EXPECT_LT(glm::length(glm::make_vec3(reading.torque)), 0.01 * weight * side);

    block.enabled = 0;
    check(brasa_set_collider(tank.context(), probe_def.collider, &block));
    EXPECT_EQ(glm::make_vec3(load().force), vec3(0));
    check(brasa_destroy_collider(tank.context(), probe_def.collider));
    EXPECT_EQ(glm::make_vec3(load().force), vec3(0));
    EXPECT_EQ(brasa_create_probe(tank.context(), &probe_def, &probe), BRASA_ERROR_STALE_HANDLE);
}

TEST_F(Pool, ATiltedPlankIsRightedByTheWedgesThatItDisplaces) {
    constexpr float length = 16 * voxel, tilt = 0.2F;
    put_in(side / 2);
    block.size[0] = length;
    block.rotation[2] = glm::degrees(tilt);
    check(brasa_set_collider(tank.context(), probe_def.collider, &block));
    check(brasa_teleport_collider(tank.context(), probe_def.collider));
    tank.step(8);
    // The wall-sided formula, with the weight at the plank's centre.
    const float draught = side / 2, radius = length * length / (12 * draught);
    const float arm = std::sin(tilt) * (radius * (1 + std::pow(std::tan(tilt), 2.0F) / 2) - draught / 2);
    EXPECT_NEAR(load().torque[2] / (-water_density * gravity * length * side * draught * arm), 1, 0.15);
}

TEST_F(Pool, AHalfDenseBlockFloatsHalfUnder) {
    constexpr float mass = 0.5F * water_density * side * side * side, dt = 1.0F / 60, start = voxel, damping = 8;
    constexpr int frames = 120, judged = 70;
    put_in(start);
    float speed = 0, late_force = 0, mean_foot = 0;
    for (int frame = 0; frame < frames; ++frame) {
        // As in a game, where a reading is late and a body is damped.
        const float force = std::exchange(late_force, load().force[1]);
        speed += (force / mass - gravity - damping * speed) * dt;
        block.position[1] += speed * dt;
        check(brasa_set_collider(tank.context(), probe_def.collider, &block));
        if (frame >= frames - judged) mean_foot += (block.position[1] - side / 2) / judged;
    }
    const float risen = level + (side / 2 - start) * side * side / (width * width);
    EXPECT_NEAR((risen - mean_foot) / (side / 2), 1, 0.1);
}

}  // namespace
}  // namespace brasa::test
