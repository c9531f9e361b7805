// The pool of bricks: what lives, what is freed, and what is dropped.
#include "gas/rig.hpp"

namespace brasa::test {
namespace {

TEST(Bricks, SmokeCrossesBrickFacesAsItWouldADenseGrid) {
    const auto blown = [](brasa_gas_def def) {
        Rig rig;
        def = inert(def);
        def.detail = 2;
        def.faintest = 1e-4F;
        put(def.wind, {2.3, 1.9, 1.7});
        rig.add(def);
        brasa_emitter_def puff = smoker({-0.25, 0.55, -0.25}, 0.15F);
        puff.once = 1;
        rig.add(puff);
        rig.step(9);
        return rig.read();
    };
    // The puff ends up astride the corner where eight bricks meet.
    const Fields dense = blown(box_gas({24, 28, 24}, 0.05F));
    const Fields sparse = blown(unbounded_gas(0.05F));
    float worst = 0;
    sparse.each_scalar(
        [&](vec3 p, vec4 scalars) { worst = std::max(worst, std::abs(scalars[smoke] - dense.scalars_at(p)[smoke])); });
    EXPECT_GT(sparse.scalars_at({0, 0.8, 0})[smoke], 0.9F);
    EXPECT_LT(worst, 0.02F);
}

TEST(Bricks, AWalledBoxHoldsItsAirAsADenseOneDoes) {
    const auto outflow = [](brasa_storage storage) {
        Rig rig;
        brasa_gas_def def = inert(box_gas({96, 16, 16}, 0.05F));
        def.walls = BRASA_WALL_ALL & ~BRASA_WALL_NEG_X;
        def.storage = storage;
        rig.add(def);
        brasa_emitter_def source = smoker({1, 0.4, 0}, 0.2F);
        source.expansion = 10;
        rig.add(source);
        rig.step(6);
        return -rig.read().velocity_at({-2, 0.4, 0}).x * 0.8 * 0.8;
    };
    // All that the source adds must leave by the far end, four bricks away.
    EXPECT_NEAR(outflow(BRASA_STORAGE_DENSE), 10 * 0.0335, 0.03);
    EXPECT_NEAR(outflow(BRASA_STORAGE_BRICKS), 10 * 0.0335, 0.03);
}

TEST(Bricks, FollowTheSmokeAndAreFreedWhenItFades) {
    Rig rig;
    brasa_gas_def def = inert(unbounded_gas(0.1F));
    put(def.wind, {24, 0, 0});
    const brasa_gas gas = rig.add(def);
    brasa_emitter_def puff = smoker({0, 0, 0}, 0.4F);
    puff.once = 1;
    rig.add(puff);
    rig.step(31);
    const Fields fields = rig.read();
    EXPECT_NEAR(fields.centroid(smoke).x, 12, 0.05);
    EXPECT_NEAR(fields.amount(smoke), 0.268, 0.015);
    EXPECT_GT(fields.snapshot.blocks.front().first.x, 48);
    EXPECT_EQ(rig.status().live_bricks, fields.snapshot.blocks.size());

    def.smoke_decay = 500;
    check(brasa_set_gas(rig.context(), gas, &def));
    rig.step(14);
    EXPECT_EQ(rig.status().live_bricks, 0U);
    EXPECT_EQ(rig.status().dropped_bricks, 0U);
}

TEST(Bricks, FiresAKilometreApartCostAndLookTheSameAsNearOnes) {
    struct Outcome {
        brasa_gas_status status;
        uint64_t bytes;
        double far_heat;
        float height;
    };
    const auto burn = [](float apart) {
        Rig rig;
        brasa_gas_def def = unbounded_gas(0.0625F);
        def.walls = BRASA_WALL_NEG_Y;
        def.turbulence = 0;
        rig.add(def);
        for (const float x : {0.0F, apart}) {
            brasa_emitter_def fire = burner({x, 0.2, 0}, 0.2F);
            fire.noise = 0;  // which differs from place to place
            rig.add(fire);
        }
        rig.step(24);
        const Fields fields = rig.read();
        return Outcome{rig.status(), brasa_device_bytes(rig.context()),
                       fields.amount(heat, [](vec3 p) { return p.x > 5; }), fields.centroid(heat).y};
    };
    const Outcome near = burn(10);
    const Outcome far = burn(1000);
    EXPECT_EQ(far.status.live_bricks, near.status.live_bricks);
    EXPECT_EQ(far.status.live_bytes, near.status.live_bytes);
    EXPECT_EQ(far.bytes, near.bytes);
    EXPECT_NEAR(far.far_heat / near.far_heat, 1, 0.02);
    EXPECT_NEAR(far.height, near.height, 0.01);
}

TEST(Bricks, AtTheBudgetTheFaintestGoFirstAndTheCallerIsTold) {
    Rig rig;
    // Each puff sits on a corner, and needs the 8 bricks there.
    brasa_gas_def twenty = box_gas({16 * 20, 16, 16}, 0.1F);
    twenty.storage = BRASA_STORAGE_BRICKS;
    rig.change_world([&](brasa_world_def& world) { world.brick_budget = brasa_brick_budget_for(&twenty); });
    rig.add(inert(unbounded_gas(0.1F)));
    const std::array densities{0.8F, 0.02F, 0.5F};
    for (size_t i = 0; i < densities.size(); ++i) {
        brasa_emitter_def puff = smoker({16 * static_cast<float>(i), 0, 0}, 0.3F);
        puff.smoke = densities[i];
        puff.once = 1;
        puff.start = 0.1F * static_cast<float>(i);
        rig.add(puff);
    }
    rig.step(10);
    EXPECT_EQ(rig.status().pool_bricks, 20U);
    EXPECT_EQ(rig.status().dropped_bricks, 0U);
    rig.step(6);
    const Fields fields = rig.read();
    const auto share_left = [&](size_t i) {
        return fields.amount(smoke, [&](vec3 p) { return std::abs(p.x - 16 * static_cast<float>(i)) < 8; }) /
               (0.113 * densities[i]);
    };
    EXPECT_NEAR(share_left(0), 1, 0.05);
    EXPECT_NEAR(share_left(1), 0.5, 0.05);
    EXPECT_NEAR(share_left(2), 1, 0.05);
    EXPECT_EQ(rig.status().live_bricks, 20U);
    EXPECT_GT(rig.status().dropped_bricks, 0U);
}

TEST(Bricks, AnEmitterFarLargerThanThePoolIsCutShort) {
    Rig rig;
    rig.change_world([](brasa_world_def& world) { world.brick_budget = 4; });
    rig.add(inert(unbounded_gas(0.01F)));
    rig.add(smoker({0, 0, 0}, 1e4F));
    rig.step(2);
    EXPECT_EQ(rig.status().live_bricks, rig.status().pool_bricks);
    EXPECT_GT(rig.status().dropped_bricks, 0U);
}

TEST(Bricks, AnEmitterThatLeapsTakesOnlyTheBricksOnItsWay) {
    Rig rig;
    rig.add(inert(unbounded_gas(0.1F)));
    brasa_emitter_def def = smoker({0, 0, 0}, 0.2F);
    def.inherit_velocity = 0;
    const brasa_emitter emitter = rig.add(def);
    put(def.position, vec3(8));
    check(brasa_set_emitter(rig.context(), emitter, &def));
    rig.step();
    EXPECT_EQ(rig.status().dropped_bricks, 0U);
    EXPECT_GT(rig.read().scalars_at(vec3(4.05F))[smoke], 0);

    // With an interval of 0 in between, it does not pass through at all.
    put(def.position, vec3(-12));
    check(brasa_set_emitter(rig.context(), emitter, &def));
    rig.step(1, 0);
    rig.step();
    EXPECT_EQ(rig.read().scalars_at(vec3(-6.05F))[smoke], 0);
    EXPECT_GT(rig.read().scalars_at(vec3(-12.05F))[smoke], 0.5F);
}

TEST(Bricks, EffectsShareDispatchesButNotGas) {
    int passes = 0;
    const auto count_passes = [&](int effects) {
        Rig rig(true, [&](const char*) { ++passes; });
        std::vector<brasa_gas> gases;
        for (int i = 0; i < effects; ++i) {
            brasa_emitter_def source = smoker({0, 0, 0}, 0.3F);
            source.smoke = static_cast<float>(i + 1);
            source.once = 1;
            source.target = gases.emplace_back(rig.add(inert(unbounded_gas(0.1F + 0.01F * static_cast<float>(i)))));
            rig.add(source);
        }
        passes = 0;
        rig.step(2);
        for (size_t i = 0; i < gases.size(); ++i) EXPECT_EQ(rig.read(gases[i]).peak(smoke), static_cast<float>(i + 1));
        return passes;
    };
    EXPECT_EQ(count_passes(5), count_passes(1));
}

TEST(Bricks, ANewGasDoesNotInheritADestroyedOnesBricks) {
    Rig rig;
    const brasa_gas_def def = inert(unbounded_gas(0.1F));
    const brasa_gas lasting = rig.add(def);
    const brasa_gas doomed = rig.add(def);
    rig.add(smoke_block({0, 0, 0}, vec3(0.6F)));
    rig.step(2);
    check(brasa_destroy_gas(rig.context(), doomed));
    EXPECT_EQ(rig.add(def).slot, doomed.slot);
    rig.add(smoke_block({0.6, 0, 0}, vec3(0.2F)));
    rig.step(2);
    EXPECT_NEAR(rig.read().amount(smoke), 0.008, 1e-4);
    EXPECT_NEAR(rig.read(lasting).amount(smoke), 0.216 + 0.008, 1e-3);
}

/// A torch that circles with a radius of 2 m, once in 200 steps, over a ball that stands in its way.
struct CirclingTorch {
    explicit CirclingTorch(float voxel_size, float budget) {
        rig.change_world([&](brasa_world_def& world) { world.brick_budget = budget; });
        brasa_gas_def gas = unbounded_gas(voxel_size);
        gas.smoke_decay = 4;
        rig.add(gas);
        emitter = rig.add(def);
        brasa_collider_def ball = brasa_default_collider_def();
        put(ball.position, {2, 0.5, 0.4});
        rig.add(ball);
    }

    void step(int count) {
        rig.step(count, step_seconds, [&](float time) {
            const float angle = glm::radians(108 * time);
            put(def.position, 2.0F * vec3(std::cos(angle), 0, std::sin(angle)));
            check(brasa_set_emitter(rig.context(), emitter, &def));
        });
    }

    Rig rig;
    brasa_emitter_def def = burner({2, 0, 0}, 0.15F);
    brasa_emitter emitter{};
};

TEST(Bricks, RunsRepeatWhileBricksComeAndGo) {
    // The second budget is too small, so bricks are dropped as well.
    for (const float budget : {64.0F, 4.0F}) {
        CirclingTorch first(0.08F, budget);
        CirclingTorch second(0.08F, budget);
        first.step(24);
        second.step(24);
        EXPECT_GT(first.rig.read().peak(heat), 0.5F);
        EXPECT_EQ(first.rig.status().dropped_bricks > 0, budget < 10);
        EXPECT_TRUE(first.rig.read().snapshot == second.rig.read().snapshot);
    }
}

TEST(LongBricks, AMovingTorchKeepsASteadyCountFor2000Steps) {
    CirclingTorch torch(0.08F, 256);
    std::vector<double> lap_means;
    for (int lap = 0; lap < 10; ++lap) {
        double total = 0;
        for (int i = 0; i < 10; ++i) {
            torch.step(20);
            total += torch.rig.status().live_bricks;
        }
        lap_means.push_back(total / 10);
        std::cout << "lap " << lap + 1 << ": " << total / 10 << " bricks\n";
    }
    for (size_t lap = 2; lap < lap_means.size(); ++lap) EXPECT_NEAR(lap_means[lap] / lap_means[1], 1, 0.15);
    EXPECT_EQ(torch.rig.status().dropped_bricks, 0U);
    EXPECT_LT(torch.rig.read().top_speed(), 20);
}

TEST(LongBricks, LargeRunsRepeat) {
    CirclingTorch first(0.025F, 512);
    CirclingTorch second(0.025F, 512);
    first.step(90);
    second.step(90);
    EXPECT_GT(first.rig.status().live_bricks, 100U);
    EXPECT_TRUE(first.rig.read().snapshot == second.rig.read().snapshot);
}

}  // namespace
}  // namespace brasa::test
