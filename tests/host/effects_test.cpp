// Pause, reset and warm-up, and that one effect's never reach another.
#include "gas/rig.hpp"
#include "support/device.hpp"

namespace brasa::test {
namespace {

/// A fire that keeps all its bricks, so that they have the same slots in every run, and runs can be compared bit by
/// bit.
brasa_gas_def fire(brasa_storage storage) {
    brasa_gas_def def = box_gas({16, 32, 16}, 0.05F);
    def.storage = storage;
    def.faintest = 0;
    return def;
}

brasa_gas add_effect(Rig& rig, const brasa_gas_def& gas, float x = 0) {
    brasa_emitter_def source = burner({x, 0.7F, 0}, 0.15F);
    source.target = rig.add(gas);
    rig.add(source);
    return source.target;
}

void set_paused(const Rig& rig, brasa_gas gas, bool paused) {
    check(brasa_pause_gas(rig.context(), gas, paused ? 1 : 0));
}

void expect_same_fire(const Fields& a, const Fields& b) {
    EXPECT_GT(a.peak(heat), 0.3F);
    EXPECT_TRUE(a.snapshot == b.snapshot);
}

/// Two fires in the same place, and so in one pool if they are in bricks.
struct Pair {
    explicit Pair(const brasa_gas_def& def) : first(add_effect(rig, def)), second(add_effect(rig, def, 0.1F)) {}

    Rig rig;
    brasa_gas first, second;
};

class Effects : public InEachStorage {};
INSTANTIATE_TEST_SUITE_P(Storage, Effects, both_storages, storage_name);

TEST_P(Effects, APauseStopsOneGasAndLeavesNoTrace) {
    Pair plain(fire(GetParam()));
    plain.rig.step(6);
    const Fields first_at_6 = plain.rig.read(plain.first);
    plain.rig.step(3);

    // An odd number of steps, because the scalars take turns between two images.
    Pair paused(fire(GetParam()));
    paused.rig.step(4);
    const Fields before = paused.rig.read(paused.first);
    set_paused(paused.rig, paused.first, true);
    for (int step = 0; step < 3; ++step) {
        paused.rig.step();
        expect_same_fire(paused.rig.read(paused.first), before);
    }
    set_paused(paused.rig, paused.first, false);
    paused.rig.step(2);
    expect_same_fire(paused.rig.read(paused.first), first_at_6);
    expect_same_fire(paused.rig.read(paused.second), plain.rig.read(plain.second));
    EXPECT_NEAR(paused.rig.status(paused.first).age, 6 * step_seconds, 1e-6);
}

TEST_P(Effects, AWarmUpIsStepsForOneGasAndNothingForTheOther) {
    // Frames shorter than the warm-up's steps, which the other gas's first guess at pressure must not notice.
    const auto run = [&](bool warms) {
        Pair pair(fire(GetParam()));
        set_paused(pair.rig, pair.second, true);
        pair.rig.step(3, step_seconds / 2);
        if (warms) pair.rig.warm_up(pair.second, 5 * step_seconds);
        pair.rig.step(2, step_seconds / 2);
        return pair;
    };
    const Pair warmed = run(true);
    const Pair cold = run(false);
    expect_same_fire(warmed.rig.read(warmed.first), cold.rig.read(cold.first));

    Pair stepped(fire(GetParam()));
    stepped.rig.step(5);
    expect_same_fire(warmed.rig.read(warmed.second), stepped.rig.read(stepped.second));
}

TEST_P(Effects, AResetStartsOneEffectAgain) {
    Pair plain(fire(GetParam()));
    plain.rig.step(3);
    const Fields first_at_3 = plain.rig.read(plain.first);
    plain.rig.step(4);

    Pair reset(fire(GetParam()));
    reset.rig.step(4);
    check(brasa_reset_gas(reset.rig.context(), reset.first));
    EXPECT_EQ(reset.rig.status(reset.first).age, 0);
    reset.rig.step(3);
    expect_same_fire(reset.rig.read(reset.first), first_at_3);
    expect_same_fire(reset.rig.read(reset.second), plain.rig.read(plain.second));
}

TEST_P(Effects, APausedGasKeepsItsSolidsAndMeetsThoseThatCameMeanwhile) {
    const auto run = [&](bool pauses) {
        Pair pair(fire(GetParam()));
        brasa_collider_def ball = brasa_default_collider_def();
        put(ball.position, {0, 1, 0});
        const brasa_collider collider = pair.rig.add(ball);
        const auto rest_for_3 = [&] {
            set_paused(pair.rig, pair.first, true);
            pair.rig.step(pauses ? 3 : 0);
            set_paused(pair.rig, pair.first, false);
        };
        pair.rig.step(2);
        rest_for_3();
        pair.rig.step();
        ball.position[1] = 1.3F;
        check(brasa_set_collider(pair.rig.context(), collider, &ball));
        pair.rig.step(1, 0);
        rest_for_3();
        pair.rig.step(2);
        return pair.rig.read(pair.first);
    };
    expect_same_fire(run(true), run(false));
}

TEST(Effect, ItsOwnObjectsKeepItsTimeAndSharedOnesTheWorlds) {
    Rig rig;
    const brasa_gas gas = rig.add(inert(unbounded_gas(0.1F)));
    const auto add_puff = [&](float x, brasa_gas target, int first_step) {
        brasa_emitter_def puff = smoke_block({x, 0, 0}, vec3(0.4F));
        puff.target = target;
        puff.start = static_cast<float>(first_step - 1) * step_seconds;
        rig.add(puff);
    };
    const auto puffs = [&] {
        const Fields fields = rig.read();
        return glm::ivec2(glm::round(
            glm::vec2(fields.scalars_at({-0.45, 0.05, 0.05})[smoke], fields.scalars_at({0.45, 0.05, 0.05})[smoke])));
    };
    add_puff(-0.5F, gas, 3);
    add_puff(0.5F, {}, 1);
    rig.warm_up(gas, 2 * step_seconds);
    EXPECT_EQ(puffs(), glm::ivec2(0, 0));
    rig.warm_up(gas, step_seconds);
    EXPECT_EQ(puffs(), glm::ivec2(1, 0));
    rig.step();
    EXPECT_EQ(puffs(), glm::ivec2(1, 1));

    check(brasa_reset_gas(rig.context(), gas));
    set_paused(rig, gas, true);
    rig.step(4);
    EXPECT_EQ(rig.status().live_bricks, 0U);
    set_paused(rig, gas, false);
    rig.step(2);
    EXPECT_EQ(puffs(), glm::ivec2(0, 0));
    rig.step();
    EXPECT_EQ(puffs(), glm::ivec2(1, 0));
}

TEST(Effect, ASharedEmitterFeedsAWarmUpAndKeepsItsPendingMove) {
    Rig rig;
    const brasa_gas gas = rig.add(inert(unbounded_gas(0.1F)));
    brasa_emitter_def def = smoker({0, 0, 0}, 0.2F);
    def.inherit_velocity = 0;
    const brasa_emitter emitter = rig.add(def);
    def.position[0] = 2;
    check(brasa_set_emitter(rig.context(), emitter, &def));
    rig.warm_up(gas, 2 * step_seconds);
    EXPECT_NEAR(rig.read().centroid(smoke).x, 0, 0.01);
    rig.step();
    EXPECT_GT(rig.read().scalars_at({1.05, 0.05, 0.05})[smoke], 0);
}

TEST(Effect, AWarmUpTakesNoBricksFromThickerGasWhenThePoolIsFull) {
    Rig rig;
    rig.change_world([](brasa_world_def& world) { world.brick_budget = 8; });
    brasa_emitter_def wisp = smoke_block({0, 0, 0}, vec3(0.4F));
    wisp.smoke = 0.05F;
    wisp.target = rig.add(inert(unbounded_gas(0.1F)));
    rig.add(wisp);
    rig.step(2);
    const Fields before = rig.read();

    brasa_emitter_def flood = smoker({0, 0, 0}, 3);
    flood.smoke = 0.006F;
    flood.target = rig.add(inert(unbounded_gas(0.1F)));
    rig.add(flood);
    rig.warm_up(flood.target, 2 * step_seconds);
    EXPECT_GT(rig.status(flood.target).dropped_bricks, 0U);
    EXPECT_GT(rig.status(flood.target).live_bricks, 0U);
    EXPECT_GT(before.amount(smoke), 0);
    EXPECT_TRUE(rig.read(wisp.target).snapshot == before.snapshot);
}

TEST(Effect, APoolFreesADestroyedGasesBricksWhenADenseBoxTakesItsSlot) {
    Pair pair(fire(BRASA_STORAGE_BRICKS));
    pair.rig.step(3);
    set_paused(pair.rig, pair.second, true);
    check(brasa_destroy_gas(pair.rig.context(), pair.first));
    EXPECT_EQ(pair.rig.add(fire(BRASA_STORAGE_DENSE)).slot, pair.first.slot);
    pair.rig.step();

    // A gas that wants the whole pool gets all but the paused one's two bricks.
    brasa_emitter_def flood = smoker({0, 0, 0}, 5);
    flood.target = pair.rig.add(unbounded_gas(0.1F));
    pair.rig.add(flood);
    pair.rig.warm_up(flood.target, step_seconds);
    EXPECT_EQ(pair.rig.status(flood.target).live_bricks, pair.rig.status(flood.target).pool_bricks - 2);
}

TEST(Effect, NothingIsRecordedWhileAllArePaused) {
    int passes = 0;
    Rig rig(true, [&](const char*) { ++passes; });
    const std::array gases{add_effect(rig, fire(BRASA_STORAGE_DENSE)), add_effect(rig, fire(BRASA_STORAGE_BRICKS))};
    rig.step();
    EXPECT_GT(std::exchange(passes, 0), 0);
    for (const brasa_gas gas : gases) set_paused(rig, gas, true);
    rig.step(2);
    EXPECT_EQ(passes, 0);
}

}  // namespace
}  // namespace brasa::test
