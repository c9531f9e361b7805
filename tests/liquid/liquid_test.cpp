// Liquids against measurements and answers known on paper. The long suite has the full sizes.
#include <gmock/gmock.h>

#include <cstdio>
#include <numbers>

#include "formats/vdb/level_set.hpp"
#include "host/file_loader.hpp"
#include "host/runner.hpp"
#include "liquid/tank.hpp"
#include "support/device.hpp"

namespace brasa::test {
namespace {

constexpr float gravity = 9.81F, pi = std::numbers::pi_v<float>;
const vec3 along_x(1, 0, 0), upward(0, 1, 0);

struct DamBreak {
    double mean_front_error = 0;
    double worst_volume_error = 0;
};

constexpr const char* dam_break_scene = R"(format = 1
[scene]
fps = 60
frames = 60
gravity = [0.0, -9.81, 0.0]

[liquid.water]
size = [1.25, 0.75, 0.125]
position = [0.625, 0.375, 0.0]
voxel_size = 0.015625
walls = ["-x", "+x", "-y", "+y", "-z", "+z"]
viscosity = 0.0
spray = false

[emitter.column]
shape = "box"
position = [0.125, 0.25, 0.0]
size = [0.25, 0.5, 0.125]
once = true
)";

/// Martin and Moyce's column, `across` voxels wide. Prints T, their front and ours.
DamBreak break_dam(int across, int steps) {
    constexpr std::array times{0.41, 0.84, 1.19, 1.43, 1.63, 1.83, 1.98, 2.20,
                               2.32, 2.51, 2.65, 2.83, 2.98, 3.11, 3.33};
    constexpr std::array fronts{1.11, 1.22, 1.44, 1.67, 1.89, 2.11, 2.33, 2.56,
                                2.78, 3.00, 3.22, 3.44, 3.67, 3.89, 4.11};
    constexpr float width = 0.25F, depth = 0.125F;
    const float voxel = width / static_cast<float>(across);
    host::FileLoader loader;
    const scene::Scene scene = scene::read_scene({.label = "dam-break.toml", .text = dam_break_scene},
                                                 std::array{"water.voxel_size=" + std::to_string(voxel)}, loader);
    host::Runner runner(device(), scene);
    const brasa_liquid water = runner.player().gas(scene.gases().front());
    DamBreak result;
    std::vector<double> ours{1};
    for (int step = 1; step <= steps; ++step) {
        runner.run_to_frame(step, [](double) {});
        const Surface surface(host::read_gas(device(), runner.context(), water));
        ours.push_back(surface.reach({0, voxel / 2, 0}, along_x) / width);
        const double error = std::abs(surface.volume() / (2 * width * width * depth) - 1);
        result.worst_volume_error = std::max(result.worst_volume_error, error);
    }
    for (size_t i = 0; i < times.size(); ++i) {
        const double step = 60 * times[i] / std::sqrt(2 * gravity / width);
        const auto before = static_cast<size_t>(step);
        const double front = std::lerp(ours.at(before), ours.at(before + 1), step - std::floor(step));
        result.mean_front_error += std::abs(front / fronts[i] - 1) / times.size();
        std::printf("%.2f %.2f %.3f\n", times[i], fronts[i], front);
    }
    std::printf("front %.4f, volume %.4f\n", result.mean_front_error, result.worst_volume_error);
    brasa_liquid_status status{.struct_size = sizeof status};
    check(brasa_get_liquid_status(runner.context(), water, &status));
    EXPECT_EQ(status.particles, 8 * across * across * across);
    return result;
}

/// The first mode's period over its theoretical one, from when the surface at a wall passes its level of rest.
double slosh(int length_voxels, int half_periods) {
    constexpr float length = 0.5F, level = 0.25F;
    const float voxel = length / static_cast<float>(length_voxels);
    const Tank tank(closed_box({length_voxels, length_voxels, 4}, voxel), {1, -gravity, 0});
    tank.add(block_between(vec3(0), {length, level, 4 * voxel}));
    tank.step(10);
    tank.set_gravity({0, -gravity, 0});
    std::vector<double> crossings;
    double before = 0;
    for (int step = 0; step < 40 * (half_periods + 1) && std::ssize(crossings) <= half_periods; ++step) {
        tank.step();
        const Surface surface = tank.read();
        const double tilt = surface.volume([](vec3 at) { return at.x > length / 2; }) - surface.volume() / 2;
        if (before * tilt < 0) crossings.push_back(step + before / (before - tilt));
        if (tilt != 0) before = tilt;
    }
    if (std::ssize(crossings) <= half_periods) return INFINITY;
    const double expected = 2 * pi / std::sqrt(gravity * pi / length * std::tanh(pi * level / length));
    const double ratio = 2 * (crossings.back() - crossings.front()) / half_periods / 60 / expected;
    std::printf("period over theory %.4f\n", ratio);
    return ratio;
}

TEST(Liquid, ACoarseDamBreakFollowsMartinAndMoyce) {
    EXPECT_LT(break_dam(8, 24).mean_front_error, 0.08);
}

TEST(LongLiquid, TheDamBreakFollowsMartinAndMoyceAndKeepsItsVolume) {
    const DamBreak result = break_dam(16, 60);
    EXPECT_LT(result.mean_front_error, 0.08);
    EXPECT_LT(result.worst_volume_error, 0.03);
}

TEST(Liquid, ADamBreaksMeshHoldsTheVolumeOfItsLevelSet) {
    host::FileLoader loader;
    const scene::Scene scene = scene::read_scene({.label = "dam-break.toml", .text = dam_break_scene},
                                                 std::array<std::string, 1>{"water.voxel_size=0.015625"}, loader);
    host::Runner runner(device(), scene);
    for (const int frame : {4, 16}) {
        runner.run_to_frame(frame, [](double) {});
        const Surface surface(host::read_gas(runner, scene.gases().front()));
        const formats::SurfaceMesh mesh = formats::surface_mesh(surface.snapshot, {.triangles = 1000});
        double volume = 0;
        for (size_t first = 0; first < mesh.indices.size(); first += 3) {
            const auto corner = [&](size_t i) { return mesh.vertices[mesh.indices[first + i]].position; };
            volume += glm::dot(corner(0), glm::cross(corner(1), corner(2))) / 6;
        }
        EXPECT_NEAR(volume / surface.level_set_volume(), 1, 0.03) << frame;
    }
}

TEST(Liquid, ACoarseTankSloshesAtItsPeriod) {
    EXPECT_NEAR(slosh(12, 1), 1, 0.05);
}

TEST(LongLiquid, ATankSloshesAtItsPeriod) {
    EXPECT_NEAR(slosh(32, 6), 1, 0.05);
}

TEST(LongLiquid, TenSecondsOfPouringAndSloshingKeepTheVolume) {
    brasa_liquid_def def = closed_box({24, 32, 12}, 0.02F);
    const Tank tank(def);
    brasa_emitter_def tap = block_between({0.08, 0.48, 0.08}, {0.16, 0.56, 0.16});
    tap.once = 0;
    tap.stop = 4;
    put(tap.velocity, {0, -1, 0});
    tank.add(tap);
    double poured = 0;
    for (int step = 1; step <= 600; ++step) {
        def.position[0] = 0.24F + 0.03F * (1 - std::cos(2 * pi * static_cast<float>(std::clamp(step, 240, 480)) / 60));
        tank.set(def);
        tank.step();
        if (step == 241) poured = tank.volume();
    }
    const double wanted = 0.08 * 0.08 * (4 + 0.08);
    std::printf("poured %.4f, kept %.4f, inside the surface %.4f\n", poured / wanted, tank.volume() / poured,
                tank.read().volume() / poured);
    EXPECT_NEAR(poured / wanted, 1, 0.01);
    EXPECT_EQ(tank.volume(), poured);
    EXPECT_NEAR(tank.read().volume() / poured, 1, 0.01);
}

TEST(LongLiquid, AStirredTankSettlesWithItsVolume) {
    const Tank tank(closed_box({32, 48, 16}, 0.02F));
    tank.add(block_between(vec3(0), {0.64, 0.64, 0.32}));
    brasa_force_def stir = brasa_default_force_def();
    stir.type = BRASA_FORCE_TURBULENCE;
    stir.strength = 8;
    stir.noise_size = 0.15F;
    stir.stop = 1;
    brasa_force force{};
    check(brasa_create_force(tank.context(), &stir, &force));
    tank.step(60);
    const float stirred = tank.read().top_speed();
    tank.step(300);
    const double kept = tank.read().volume() / (0.64 * 0.64 * 0.32);
    std::printf("speed %.3f, then %.3f; volume %.4f\n", stirred, tank.read().top_speed(), kept);
    EXPECT_GT(stirred, 0.5F);
    EXPECT_LT(tank.read().top_speed(), stirred / 4);
    EXPECT_NEAR(kept, 1, 0.01);
}

// A surface through the voxels' very centres is the worst case: rounding decides which of them are wet.
TEST(Liquid, StillWaterStaysStill) {
    for (const auto& [level, fastest] : {std::pair(0.4F, 0.003F), std::pair(0.38F, 0.015F)}) {
        const Tank tank(closed_box({13, 16, 7}, 0.04F));
        tank.add(block_between(vec3(-1), {1, level, 1}));
        tank.step(20);
        std::printf("level %.2f, speed %.4f\n", level, tank.read().top_speed());
        EXPECT_LT(tank.read().top_speed(), fastest);
        EXPECT_NEAR(tank.read().reach({0.2, 0, 0.1}, upward), level, 0.002);
    }
}

// A wall lets go once it is seen to pull, which takes up to two substeps.
TEST(Liquid, WaterFallsFreelyFromACeiling) {
    const Tank tank(closed_box({8, 32, 8}, 0.04F));
    tank.add(block_between({-1, 0.96, -1}, vec3(2)));
    tank.step(18);
    const Surface surface = tank.read();
    EXPECT_NEAR(std::sqrt(2 * (1.28 - surface.reach({0.16, 0, 0.16}, upward)) / gravity), 0.3, 2.0 / 60);
    EXPECT_EQ(surface.volume([](vec3 at) { return at.y > 1; }), 0);
}

TEST(LongLiquid, ThickerLiquidSpreadsSlowerAndNoViscosityIsUnstable) {
    float before = INFINITY;
    for (const float viscosity : {0.0F, 0.003F, 0.03F, 1e6F}) {
        brasa_liquid_def def = closed_box({32, 12, 4}, 0.025F);
        def.viscosity = viscosity;
        def.substeps = 1;
        const Tank tank(def);
        tank.add(block_between(vec3(-1), {0.2, 0.2, 1}));
        tank.step(14);
        const float front = tank.read().reach({0, 0.03, 0.05}, along_x);
        EXPECT_LT(front, before - 0.003F) << viscosity;
        EXPECT_GT(front, 0.19F);
        before = front;
    }
}

// Rayleigh: a drop's lowest mode has w^2 = 8 s / (r a^3). A long one is as wide as it is long after a quarter period.
double rounding_time_over_theory(int seed) {
    constexpr float voxel = 0.0025F, radius = 0.02F, straight = 0.01F;
    brasa_liquid_def def = closed_box(ivec3(32), voxel);
    def.surface_tension = 0.073F;
    def.substeps = 3;
    const Tank tank(def, vec3(0));
    tank.rig.change_world([&](brasa_world_def& world) { world.seed = seed; });
    brasa_emitter_def drop = block_between(vec3(0), vec3(32 * voxel));
    drop.shape = BRASA_SHAPE_CAPSULE;
    drop.radius = radius;
    drop.height = straight;
    tank.add(drop);
    double length = INFINITY;
    int steps = 0;
    for (; length > 0 && steps < 60; ++steps) {
        tank.step();
        const std::vector<voxels::Texel> scalars = tank.read().snapshot.blocks.front().scalars;
        length = 0;
        for (int i = 0; i < 32 * 32 * 32; ++i) {
            const vec3 offset = vec3(i % 32, i / 32 % 32, i / 1024) - 15.5F;
            length += voxels::unpack(scalars[static_cast<size_t>(i)]).y * (offset.y * offset.y - offset.x * offset.x);
        }
    }
    const double radius_cubed = radius * radius * (radius + 0.75 * straight);
    return (steps - 0.5) / 60 / (pi / 2 / std::sqrt(8 * 0.073 / (1000 * radius_cubed)));
}

// One drop's time depends much on where its particles happen to start. docs/validation.md has the figures.
TEST(LongLiquid, SurfaceTensionRoundsADropOnRayleighsTimeScale) {
    constexpr int drops = 8;
    double mean = 0;
    for (int seed = 0; seed < drops; ++seed) {
        const double ratio = rounding_time_over_theory(seed);
        std::printf("time over theory %.3f\n", ratio);
        mean += ratio / drops;
    }
    EXPECT_THAT(mean, testing::AllOf(testing::Gt(0.8), testing::Lt(1.8)));
}

TEST(Liquid, APourGivesItsAreaTimesItsSpeedAndADrainTakesItAway) {
    const Tank tank(closed_box({16, 16, 8}, 0.04F));
    brasa_emitter_def tap = block_between({0.24, 0.48, 0.08}, {0.4, 0.6, 0.24});
    tap.once = 0;
    tap.stop = 0.4F;
    put(tap.velocity, {0, -1, 0});
    tank.add(tap);
    tank.step(30);
    const double poured = tank.status().particles * std::pow(0.04, 3) / 8;
    EXPECT_NEAR(poured / (0.16 * 0.16 * (0.12 + 0.4)), 1, 0.02);

    brasa_emitter_def drain = block_between(vec3(-1), {1, 0.08, 1});
    drain.once = 0;
    drain.drain = 1;
    tank.add(drain);
    tank.step(40);
    EXPECT_LT(tank.status().particles * std::pow(0.04, 3) / 8, 0.01 * poured);
}

TEST(Liquid, AFastHosePoursItsAreaTimesItsSpeedInOneStream) {
    constexpr float voxel = 0.02F, speed = 10, side = 4 * voxel;
    for (const float thickness : {voxel, side}) {
        const Tank tank(closed_box({40, 8, 8}, voxel), vec3(0));
        brasa_emitter_def hose = block_between({0.04, 0.04, 0.04}, {0.04F + thickness, 0.12, 0.12});
        hose.once = 0;
        hose.velocity[0] = speed;
        tank.add(hose);
        tank.step(3);
        const double length = thickness + speed * 3 / 60;
        EXPECT_NEAR(tank.status().particles * std::pow(voxel, 3) / 8 / (side * side * length), 1, 0.05) << thickness;
        const Surface surface = tank.read();
        for (int i = 4; i < 25; ++i) EXPECT_GT(surface.at({voxel * static_cast<float>(i), 0.08, 0.08}), 0.5F) << i;
    }
}

TEST(Liquid, ARoundTapPoursItsAreaTimesItsSpeedForAsLongAsItIsOn) {
    constexpr float voxel = 0.02F, speed = 10;
    for (const float radius : {2 * voxel, 3 * voxel, 5 * voxel}) {
        const Tank tank(closed_box({44, 12, 12}, voxel), vec3(0));
        brasa_emitter_def tap = brasa_default_emitter_def();
        put(tap.position, {0.12, 0.13, 0.13});
        tap.radius = radius;
        tap.velocity[0] = speed;
        tap.start = 0.01F;
        tap.stop = 0.055F;
        tank.add(tap);
        tank.step(4);
        const double length = speed * (tap.stop - tap.start) + 4.0 / 3 * radius;
        const double share =
            tank.status().particles * std::pow(voxel, 3) / 8 / (glm::pi<double>() * radius * radius * length);
        std::cout << "radius " << radius << " m: " << share << " of the flow\n";
        EXPECT_NEAR(share, 1, radius < 2.5F * voxel ? 0.12 : 0.04) << radius;
    }
}

TEST(Liquid, AThrownBlockHasItsVelocityWhereItNowIs) {
    const Tank tank(closed_box({40, 8, 8}, 0.02F), vec3(0));
    brasa_emitter_def block = block_between({0.04, 0.04, 0.04}, {0.12, 0.12, 0.12});
    block.velocity[0] = 10;
    tank.add(block);
    tank.step(3);
    const voxels::Block voxels = tank.read().snapshot.blocks.front();
    int inside = 0;
    for (size_t i = 0; i < voxels.scalars.size(); ++i) {
        if (voxels::unpack(voxels.scalars[i]).z <= 0.5F) continue;
        ++inside;
        EXPECT_NEAR(voxels::unpack(voxels.velocity[i]).x, 10, 0.1);
        EXPECT_NEAR((static_cast<double>(i % 40) + 0.5) * 0.02, 0.08 + 0.5, 0.05);
    }
    EXPECT_GT(inside, 20);
}

TEST(Liquid, AFillBeyondAGamesBudgetFillsFromTheBottomUp) {
    brasa_liquid_def def = closed_box({8, 16, 8}, 0.04F);
    def.particle_budget = 0.5F;
    const Tank tank(def);
    tank.add(block_between(vec3(-1), {1, 0.48, 1}));
    tank.step();
    EXPECT_GT(tank.status().starved_substeps, 0);
    EXPECT_NEAR(tank.read().reach({0.16, 0, 0.16}, {0, 1, 0}), 0.32, 0.01);
}

TEST(Liquid, NoMomentumCrossesAThinWall) {
    const Tank tank(closed_box({16, 8, 12}, 0.04F), vec3(0));
    tank.add(block_between(vec3(-1), {1, 0.2, 1}));
    brasa_collider_def wall = brasa_default_collider_def();
    wall.shape = BRASA_SHAPE_BOX;
    put(wall.position, {0, 0, 0.24});
    put(wall.size, {3, 3, 0.004});
    tank.add(wall);
    brasa_emitter_def stirrer = block_between({0.2, 0.04, 0.16}, {0.36, 0.16, 0.23});
    stirrer.once = 0;
    stirrer.velocity[0] = 1;
    tank.add(stirrer);
    tank.step(10);
    EXPECT_GT(tank.probe({0.4, 0.1, 0.22}).velocity[0], 0.3F);
    EXPECT_NEAR(tank.probe({0.4, 0.1, 0.26}).velocity[0], 0, 0.02F);
}

TEST(Liquid, ProbesGiveTheWatersDepthAndVelocity) {
    const Tank tank(closed_box({8, 24, 8}, 0.04F));
    tank.add(block_between(vec3(-1), {1, 0.2, 1}));
    tank.add(block_between({0.16, 0.6, 0.08}, {0.32, 0.92, 0.24}));
    tank.step(6);
    const brasa_reading column = tank.probe({0.06, 0.48, 0.16}, {0.04, 0.96, 0.04});
    EXPECT_NEAR(column.total_fuel / (0.04 * 0.04), 0.2, 0.004);
    const brasa_reading falling = tank.probe({0.24, 0.7, 0.16});
    EXPECT_GT(falling.smoke, 0.5F);
    EXPECT_NEAR(falling.velocity[1], -gravity * 0.1, 0.02);
    EXPECT_EQ(tank.probe({0.06, 0.4, 0.16}).smoke, 0);
}

TEST(Liquid, AFullBudgetStopsTheEmittersAndSaysSo) {
    brasa_liquid_def def = closed_box({8, 16, 8}, 0.04F);
    def.particle_budget = 0.15F;
    const Tank tank(def);
    brasa_emitter_def tap = block_between({0.08, 0.48, 0.08}, {0.24, 0.6, 0.24});
    tap.once = 0;
    tank.add(tap);
    tank.step(2);
    EXPECT_EQ(tank.status().starved_substeps, 0);
    tank.step(30);
    EXPECT_GT(tank.status().starved_substeps, 0);
    EXPECT_THAT(tank.status().particles,
                testing::AllOf(testing::Gt(1000), testing::Le(tank.status().particle_capacity)));
}

TEST(LongLiquid, AThinWallHoldsWaterAndPushesItWhenItMoves) {
    const Tank tank(closed_box({24, 16, 4}, 0.04F));
    tank.add(block_between(vec3(-1), {0.48, 0.2, 1}));
    brasa_collider_def wall = brasa_default_collider_def();
    wall.shape = BRASA_SHAPE_BOX;
    put(wall.position, {0.48, 0, 0});
    put(wall.size, {0.004, 3, 3});
    const brasa_collider collider = tank.add(wall);
    tank.step(10);
    const auto beyond = [&] { return tank.read().volume([&](vec3 at) { return at.x > wall.position[0] + 0.06F; }); };
    EXPECT_EQ(beyond(), 0);
    for (int step = 0; step < 40; ++step) {
        wall.position[0] -= 0.004F;
        check(brasa_set_collider(tank.context(), collider, &wall));
        tank.step();
    }
    EXPECT_EQ(beyond(), 0);
    // A film too thin for a surface counts too.
    EXPECT_LT(tank.probe({0.68, 0.32, 0.08}, {0.56, 0.64, 0.16}).total_fuel / (0.48 * 0.2 * 0.16), 1e-3);
    EXPECT_NEAR(tank.read().volume() / (0.48 * 0.2 * 0.16), 1, 0.06);
}

TEST(Liquid, TwoRunsAndARunAfterAResetGiveTheSameBits) {
    const auto make = [] {
        Tank tank(closed_box({16, 16, 8}, 0.04F));
        brasa_emitter_def tap = block_between({0.1, 0.2, 0.1}, {0.3, 0.4, 0.25});
        tap.once = 0;
        tap.target = tank.liquid();
        put(tap.velocity, {2, -1, 0.3});
        tank.add(tap);
        tank.step(15);
        return tank;
    };
    const Tank first = make();
    const voxels::VoxelFrame splashed = first.read().snapshot;
    EXPECT_TRUE(splashed == make().read().snapshot);
    check(brasa_reset_gas(first.context(), first.liquid()));
    EXPECT_EQ(first.status().particles, 0);
    first.step(15);
    EXPECT_TRUE(splashed == first.read().snapshot);
}

TEST(Liquid, GasesAndLiquidsAreNotMistakenForEachOther) {
    const Tank tank(closed_box(ivec3(8), 0.1F));
    brasa_gas_def gas_def = brasa_default_gas_def();
    put(gas_def.size, vec3(0.25F));
    brasa_gas gas{};
    check(brasa_create_gas(tank.context(), &gas_def, &gas));
    brasa_liquid_def def = closed_box(ivec3(8), 0.1F);
    EXPECT_EQ(brasa_set_liquid(tank.context(), gas, &def), BRASA_ERROR_ARGUMENT);
    EXPECT_EQ(brasa_set_gas(tank.context(), tank.liquid(), &gas_def), BRASA_ERROR_ARGUMENT);
    EXPECT_THAT(brasa_last_error(), testing::HasSubstr("use brasa_set_liquid()"));
}

}  // namespace
}  // namespace brasa::test
