// Advection, projection, burning and the moving box.
#include <numbers>

#include "gas/rig.hpp"

namespace brasa::test {
namespace {

using glm::ivec3;
constexpr float pi = std::numbers::pi_v<float>;

struct LeakCase {
    ivec3 voxels;
    int32_t walls;
    int32_t storage;
    int32_t detail;
};

class Leak : public testing::TestWithParam<LeakCase> {};

TEST_P(Leak, StaysUnderOnePercentInAFire) {
    Rig rig;
    brasa_gas_def def = box_gas(GetParam().voxels, 0.04F);
    def.walls = GetParam().walls;
    def.storage = GetParam().storage;
    def.detail = GetParam().detail;
    def.expansion = 0;
    rig.add(def);
    rig.add(burner({0.03, 0.18, 0}, 0.14F));
    rig.step(20);
    for (int round = 0; round < 3; ++round) {
        rig.step(6);
        const Fields fields = rig.read();
        EXPECT_GT(fields.top_speed(), 0.5F);
        EXPECT_LE(fields.leak(), 0.01);
    }
}

INSTANTIATE_TEST_SUITE_P(Boxes, Leak,
                         testing::Values(LeakCase{{32, 32, 32}, BRASA_WALL_NEG_Y, BRASA_STORAGE_DENSE, 1},
                                         LeakCase{{23, 37, 19}, 0, BRASA_STORAGE_DENSE, 1},
                                         LeakCase{{17, 33, 21}, BRASA_WALL_ALL, BRASA_STORAGE_DENSE, 1},
                                         LeakCase{
                                             {13, 29, 15}, BRASA_WALL_POS_Y | BRASA_WALL_NEG_X, BRASA_STORAGE_DENSE, 2},
                                         LeakCase{{23, 37, 19}, BRASA_WALL_NEG_Y, BRASA_STORAGE_BRICKS, 1}));

struct Flame {
    float voxel_size, radius, speed;
};

class SmallFire : public testing::TestWithParam<Flame> {};

TEST_P(SmallFire, LeaksUnderOnePercent) {
    const auto [voxel_size, radius, speed] = GetParam();
    Rig rig;
    brasa_gas_def def = box_gas({24, 48, 24}, voxel_size);
    def.buoyancy = 0.4F;
    def.vorticity = 3;
    def.turbulence = 10;
    def.turbulence_size = radius;
    def.expansion = 0;
    rig.add(def);
    brasa_emitter_def head = burner({0, 1.5F * radius, 0}, radius);
    head.temperature = 2000;
    head.noise_size = radius / 2;
    head.velocity[1] = speed;
    rig.add(head);
    for (int round = 0; round < 4; ++round) {
        rig.step(6);
        EXPECT_LE(rig.read().leak(), 0.01) << round;
    }
}

// A torch, a match and a blowlamp.
INSTANTIATE_TEST_SUITE_P(Sizes, SmallFire,
                         testing::Values(Flame{0.0125F, 0.08F, 0}, Flame{0.002F, 0.01F, 0}, Flame{0.02F, 0.08F, 4}));

/// A disc of smoke after one whole turn about the middle of the box.
struct Turned {
    double error;  ///< the L1 distance from where it started, over its amount
    float least, peak;
};

Turned turn_disc(brasa_advection advection, bool optional_features) {
    Rig rig(optional_features);
    brasa_gas_def def = inert(box_gas({48, 48, 4}, 1.0F / 48));
    def.walls = BRASA_WALL_NEG_Z | BRASA_WALL_POS_Z;
    def.advection = advection;
    rig.add(def);
    rig.step();
    const auto disc = [](vec3 p) { return glm::distance(glm::vec2(p), glm::vec2(0.22, 0.5)) < 0.13F ? 1.0F : 0.0F; };
    rig.write_scalars([&](vec3 p) { return vec4(0, 0, disc(p), 0); });
    constexpr int steps = 60;
    Turned turned{0, FLT_MAX, 0};
    for (int i = 1; i <= steps; ++i) {
        rig.write_velocity([](vec3 p) { return 2 * pi * vec3(0.5F - p.y, p.x, 0); });
        rig.step();
        const Fields fields = rig.read();
        turned.peak = std::max(turned.peak, fields.peak(smoke));
        turned.least = std::min(turned.least, fields.least(smoke));
    }
    double amount = 0;
    rig.read().each_scalar([&](vec3 p, vec4 scalars) {
        turned.error += std::abs(scalars[smoke] - disc(p));
        amount += disc(p);
    });
    turned.error /= amount;
    return turned;
}

TEST(Advection, MacCormackIsSharperAndMakesNoNewExtremes) {
    const Turned plain = turn_disc(BRASA_ADVECTION_SEMI_LAGRANGIAN, true);
    for (const bool optional_features : {true, false}) {
        const Turned sharp = turn_disc(BRASA_ADVECTION_MACCORMACK, optional_features);
        EXPECT_LT(sharp.error, 0.7 * plain.error);
        EXPECT_LE(sharp.peak, 1);
        EXPECT_GE(sharp.least, 0);
    }
}

class Flow : public InEachStorage {};
INSTANTIATE_TEST_SUITE_P(Storages, Flow, both_storages, storage_name);

TEST_P(Flow, WindCarriesSmokeAtItsSpeed) {
    for (const int32_t detail : {1, 2, 4}) {
        Rig rig;
        brasa_gas_def def = air({32, 16, 16}, 0.05F);
        def.detail = detail;
        put(def.wind, {3.5, 0.5, 0});
        rig.add(def);
        brasa_emitter_def puff = smoker({-0.37, 0.35, 0}, 0.25F);
        puff.once = 1;
        rig.add(puff);
        rig.step();
        const Fields before = rig.read();
        rig.step(12);
        const Fields after = rig.read();
        EXPECT_LT(glm::distance(after.centroid(smoke) - before.centroid(smoke), vec3(0.7, 0.1, 0)),
                  0.025F / static_cast<float>(detail))
            << detail;
        EXPECT_NEAR(after.amount(smoke) / before.amount(smoke), 1, 0.08) << detail;
    }
}

TEST_P(Flow, WindBlowsTowardAWallAndAwayFromIt) {
    for (const brasa_wall wall : {BRASA_WALL_NEG_X, BRASA_WALL_POS_X}) {
        for (const float wind : {-2.0F, 2.0F}) {
            Rig rig;
            brasa_gas_def def = air({48, 12, 12}, 0.05F, wall);
            def.wind[0] = wind;
            rig.add(def);
            rig.add(smoke_block({0, 0.3, 0}, vec3(3)));
            rig.step(24);
            // A wall's effect dies away within a few of its widths.
            const Fields fields = rig.read();
            const float side = wall == BRASA_WALL_POS_X ? 1 : -1;
            EXPECT_NEAR(fields.velocity_at({-0.5F * side, 0.3, 0}).x / wind, 1, 0.15) << wall << ' ' << wind;
            EXPECT_LT(fields.velocity_at({1.17F * side, 0.3, 0}).x / wind, 0.5F) << wall << ' ' << wind;
            EXPECT_LE(fields.leak(), 0.01);
        }
    }
}

TEST_P(Flow, ExpansionPushesOutTheVolumeThatItAdds) {
    Rig rig;
    rig.add(air({16, 32, 16}, 0.05F, BRASA_WALL_ALL & ~BRASA_WALL_POS_Y));
    brasa_emitter_def source = smoke_block({0, 0.3, 0}, vec3(0.4F));
    source.once = 0;
    source.expansion = 5;
    rig.add(source);
    rig.step(10);
    double outflow = 0;
    rig.read().each_velocity([&](vec3 p, vec3 faces) { outflow += p.y > 1.55F ? faces.y * 0.05 * 0.05 : 0; });
    EXPECT_NEAR(outflow, 5 * 0.4 * 0.4 * 0.4, 0.01);
}

/// The volume that leaves a tube in a tenth of a second, after a block of 0.064 m^3 is filled once.
double volume_gained(brasa_gas_def gas, brasa_emitter_def block, int fps) {
    Rig rig;
    rig.add(gas);
    rig.add(block);
    double volume = 0;
    for (int i = 0; i < fps / 10; ++i) {
        rig.step(1, 1 / static_cast<float>(fps));
        rig.read().each_velocity([&](vec3 p, vec3 faces) { volume += p.y > 1.55F ? faces.y * 0.05 * 0.05 / fps : 0; });
    }
    return volume;
}

TEST_P(Flow, BlastsAddTheSameVolumeAtAnyFrameRate) {
    brasa_gas_def gas = air({16, 32, 16}, 0.05F, BRASA_WALL_ALL & ~BRASA_WALL_POS_Y);
    gas.burn_rate = 200;
    gas.expansion = 0.1F;
    for (const int fps : {60, 240}) {
        brasa_emitter_def block = smoke_block({0, 0.3, 0}, vec3(0.4F));
        block.expansion = 6;
        EXPECT_NEAR(volume_gained(gas, block, fps) / (0.064 * 6 / 60), 1, 0.05) << fps;
        block.expansion = 0;
        block.fuel = 1;
        block.temperature = 1500;
        EXPECT_NEAR(volume_gained(gas, block, fps) / (0.064 * 0.1), 1, 0.1) << fps;
    }
}

TEST_P(Flow, ASealedBoxSurvivesExpansion) {
    Rig rig;
    brasa_gas_def def = air({16, 20, 16}, 0.05F, BRASA_WALL_ALL);
    def.expansion = 5;
    def.pressure_cycles = 3;
    rig.add(def);
    rig.add(burner({0, 0.3, 0}, 0.15F));
    rig.step(60);
    EXPECT_GT(rig.read().top_speed(), 0.2F);
    EXPECT_LT(rig.read().top_speed(), 5);
}

TEST_P(Flow, AHitchLeavesTheFlowBounded) {
    // Once cut into steps, and once taken whole.
    for (const float max_step : {step_seconds, 0.25F}) {
        Rig rig;
        brasa_gas_def def = box_gas({20, 32, 20}, 0.05F);
        def.storage = GetParam();
        rig.add(def);
        rig.add(burner({0, 0.2, 0}, 0.15F));
        rig.step(25);
        const float before = rig.read().top_speed();
        rig.change_world([&](brasa_world_def& world) { world.max_step = max_step; });
        rig.step(1, 0.25F);
        EXPECT_LT(rig.read().top_speed(), 3 * before);
        rig.step(10);
        EXPECT_LT(rig.read().top_speed(), 3 * before);
        EXPECT_LE(rig.read().peak(fuel), 1);
    }
}

TEST_P(Flow, RunsRepeatAndSeedsDiffer) {
    const auto run = [](int32_t seed) {
        Rig rig;
        rig.change_world([&](brasa_world_def& world) { world.seed = seed; });
        brasa_gas_def def = box_gas({20, 36, 20}, 0.04F);
        def.storage = GetParam();
        rig.add(def);
        rig.add(burner({0, 0.2, 0}, 0.12F));
        rig.step(20);
        return rig.read().snapshot;
    };
    const voxels::VoxelFrame first = run(1);
    EXPECT_TRUE(first == run(1));
    EXPECT_FALSE(first == run(2));
}

TEST_P(Flow, AMovingBoxLeavesSmokeInPlaceAndSharp) {
    Rig rig;
    brasa_gas_def def = air({24, 20, 20}, 0.05F);
    def.detail = 2;
    const brasa_gas gas = rig.add(def);
    brasa_emitter_def puff = smoker({0.2, 0.55, 0}, 0.15F);
    puff.once = 1;
    puff.noise = 1;
    rig.add(puff);
    rig.step();
    const Fields before = rig.read();
    rig.step(12, step_seconds, [&](float time) {
        put(def.position, vec3(0, 0.5, 0) + time * vec3(2, 0.7, -0.9));
        check(brasa_set_gas(rig.context(), gas, &def));
    });
    const Fields after = rig.read();
    float furthest = 0;
    int changed = 0;
    after.each_scalar([&](vec3 p, vec4 scalars) {
        furthest = std::max(furthest, p.x);
        changed += static_cast<int>(std::abs(scalars[smoke] - before.scalars_at(p)[smoke]) > 1e-3F);
    });
    EXPECT_NEAR(furthest, def.position[0] + 0.6, 0.05);
    EXPECT_EQ(changed, 0);
    EXPECT_NEAR(after.amount(smoke) / before.amount(smoke), 1, 1e-3);
}

TEST_P(Flow, HeatRisesAgainstGravityAndHeavySmokeSinks) {
    const vec3 down = glm::normalize(vec3(1, -2, 0.5));
    for (const bool hot : {true, false}) {
        Rig rig;
        rig.change_world([&](brasa_world_def& world) { put(world.gravity, 9.81F * down); });
        brasa_gas_def def = air({24, 24, 24}, 0.05F);
        def.buoyancy = 1;
        def.smoke_weight = hot ? 0 : 1;
        rig.add(def);
        brasa_emitter_def puff = smoker({0, 0.6, 0}, 0.15F);
        puff.once = 1;
        puff.temperature *= hot ? 2 : 1;
        rig.add(puff);
        rig.step(2);
        // A ball with a pull of g starts off at 2/3 g, since it must push the air around it aside.
        const vec3 start = rig.read().velocity_at({0, 0.6, 0}) / step_seconds;
        EXPECT_LT(glm::distance(start, (hot ? -1.0F : 1.0F) * down * (9.81F * 2 / 3)), 0.7F);
    }
}

/// Every voxel of a small closed box, after it has been left alone.
vec4 left_alone(brasa_gas_def def, vec4 start, int steps, float dt) {
    Rig rig;
    def.walls = BRASA_WALL_ALL;
    rig.add(def);
    rig.step();
    rig.write_scalars([&](vec3) { return start; });
    rig.step(steps, dt);
    const Fields fields = rig.read();
    return vec4(fields.amount(heat), fields.amount(fuel), fields.amount(smoke), fields.amount(flame));
}

brasa_gas_def unit_cube() {
    return inert(box_gas(ivec3(8), 0.125F));
}

TEST(Burning, ColdFuelDoesNotBurn) {
    const float just_too_cold = (unit_cube().ignition_temperature - 293 - 10) / 1000;
    const vec4 after = left_alone(unit_cube(), {just_too_cold, 1, 0, 0}, 30, step_seconds);
    EXPECT_NEAR(after[heat], just_too_cold, 1e-3);
    EXPECT_NEAR(after[fuel], 1, 1e-3);
    EXPECT_EQ(after[smoke], 0);
    EXPECT_EQ(after[flame], 0);
}

TEST(Burning, HotFuelTurnsIntoItsHeatAndSmoke) {
    brasa_gas_def def = unit_cube();
    def.burn_heat = 1500;
    def.burn_smoke = 0.4F;
    EXPECT_GT(left_alone(def, {0.6, 0.5, 0, 0}, 1, step_seconds)[flame], 0.4F);
    const vec4 after = left_alone(def, {0.6, 0.5, 0, 0}, 60, step_seconds);
    EXPECT_EQ(after[fuel], 0);
    EXPECT_EQ(after[flame], 0);
    EXPECT_NEAR(after[heat], 0.6 + 0.5 * 1.5, 0.005);
    EXPECT_NEAR(after[smoke], 0.5 * 0.4, 0.002);
}

// Each step changes the values by less than a half float can hold.
TEST(Burning, SlowCoolingAndDecayAreNotLostToRounding) {
    brasa_gas_def def = unit_cube();
    def.cooling = 0.04F;
    def.smoke_decay = 0.02F;
    const vec4 after = left_alone(def, {1.5, 0, 1.5, 0}, 240, 1.0F / 240);
    EXPECT_NEAR(after[heat], 1.5 * std::exp(-0.04), 0.002);
    EXPECT_NEAR(after[smoke], 1.5 * std::exp(-0.02), 0.002);
}

Fields small_fire(const std::function<void(brasa_gas_def&)>& change) {
    Rig rig;
    brasa_gas_def def = box_gas({16, 32, 16}, 0.05F);
    def.turbulence = def.vorticity = def.detail_noise = 0;
    change(def);
    rig.add(def);
    rig.add(burner({0, 0.2, 0}, 0.15F));
    rig.step(24);
    return rig.read();
}

double enstrophy(const Fields& fields) {
    double total = 0;
    fields.each_velocity([&](vec3 p, vec3 faces) {
        total += std::pow(
            faces.y - fields.velocity_at(p - vec3(0.05, 0, 0)).y - faces.x + fields.velocity_at(p - vec3(0, 0.05, 0)).x,
            2);
    });
    return total;
}

TEST(Stirring, ConfinementAndTurbulenceAddVorticity) {
    const double calm = enstrophy(small_fire([](brasa_gas_def&) {}));
    EXPECT_GT(enstrophy(small_fire([](brasa_gas_def& def) { def.vorticity = 8; })), 1.1 * calm);
    EXPECT_GT(enstrophy(small_fire([](brasa_gas_def& def) { def.turbulence = 40; })), 1.1 * calm);
}

TEST(Stirring, DetailNoiseWrinklesTheScalars) {
    const auto roughness = [](float noise) {
        const Fields fields = small_fire([&](brasa_gas_def& def) {
            def.detail = 2;
            def.detail_noise = noise;
        });
        double bends = 0;
        double squares = 0;
        const vec3 up(0, 0.025, 0);
        fields.each_scalar([&](vec3 p, vec4 scalars) {
            bends +=
                std::pow(fields.scalars_at(p + up)[smoke] - 2 * scalars[smoke] + fields.scalars_at(p - up)[smoke], 2);
            squares += std::pow(scalars[smoke], 2);
        });
        return bends / squares;
    };
    EXPECT_GT(roughness(2), 1.3 * roughness(0));
}

}  // namespace
}  // namespace brasa::test
