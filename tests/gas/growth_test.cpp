// A game's pool takes memory as it fills, and gives it back.
#include <gmock/gmock.h>

#include "gas/rig.hpp"
#include "gas/states.hpp"

namespace brasa::test {
namespace {

constexpr float voxel = 0.05F;

/// With no frames in flight, a pool is whole from the start.
Rig game(uint32_t frames_in_flight = 2) {
    Rig rig = Rig::with([&](brasa_context_def& def) { def.frames_in_flight = frames_in_flight; });
    rig.change_world([](brasa_world_def& world) { world.brick_budget = 240; });
    return rig;
}

/// A streak of smoke that gets a brick longer in every few steps.
brasa_gas add_streak(Rig& rig, vec3 place = {0, 0.4F, 0.4F}) {
    brasa_gas_def def = inert(unbounded_gas(voxel));
    put(def.wind, {12, 0, 0});
    brasa_emitter_def source = smoker(place, 0.15F);
    source.target = rig.add(def);
    rig.add(source);
    return source.target;
}

uint64_t bytes_held(const Rig& rig) {
    brasa_memory_report report{.struct_size = sizeof report};
    check(brasa_get_memory_report(rig.context(), &report));
    return report.total - report.retired;
}

TEST(Growth, APoolStartsSmallAndKeepsAheadOfItsGas) {
    Rig grown = game(), whole = game(0);
    for (Rig* rig : {&grown, &whole}) {
        add_streak(*rig);
        rig->play(1);
    }
    const uint64_t at_first = bytes_held(grown);
    EXPECT_LT(at_first, bytes_held(whole) / 3);
    EXPECT_LT(save(grown).size(), save(whole).size() / 3);
    for (Rig* rig : {&grown, &whole}) rig->play(30);
    EXPECT_GT(bytes_held(grown), at_first);
    EXPECT_EQ(grown.status().dropped_bricks, 0U);
    EXPECT_EQ(grown.status().pool_bricks, whole.status().pool_bricks);
    EXPECT_NEAR(grown.read().amount(smoke) / whole.read().amount(smoke), 1, 0.01);
    EXPECT_NEAR(grown.read().centroid(smoke).x, whole.read().centroid(smoke).x, voxel / 2);
}

TEST(Growth, NothingIsLostInAWarmUpOrABlastThatNoCensusHasSeen) {
    Rig rig = game(3);
    const brasa_gas streak = add_streak(rig);
    rig.warm_up(streak, 0.4F);
    rig.play(1);
    EXPECT_GT(rig.status(streak).live_bricks, 16U);
    EXPECT_EQ(rig.status(streak).dropped_bricks, 0U);

    Rig other = game(3);
    other.add(inert(unbounded_gas(voxel)));
    brasa_emitter_def charge = smoker(vec3(0), 0.35F);
    charge.expansion = 150;
    other.add(charge);
    other.play(6);
    EXPECT_GT(other.status().live_bricks, 30U);
    EXPECT_EQ(other.status().dropped_bricks, 0U);
}

TEST(Growth, BurstsInFramesThatFollowEachOtherAllFindRoom) {
    Rig rig = game(3);
    rig.add(inert(unbounded_gas(voxel)));
    for (int frame = 0; frame < 3; ++frame) {
        rig.add(smoke_block({8.0F * static_cast<float>(frame), 0, 0}, vec3(1.4F)));
        rig.play(1);
    }
    EXPECT_EQ(rig.status().dropped_bricks, 0U);
    EXPECT_NEAR(rig.read().amount(smoke) / (3 * 1.4 * 1.4 * 1.4), 1, 0.02);
}

TEST(Growth, AStateThatHasNoCensusKeepsItsGasInAGameThatHasIdled) {
    Rig whole = game(0), grown = game();
    for (Rig* rig : {&whole, &grown}) {
        rig->add(inert(unbounded_gas(voxel)));
        rig->add(smoke_block(vec3(0), vec3(0.6F)));
    }
    whole.play(2);
    for (int frame = 0; frame < 300; ++frame) check(brasa_begin_frame(grown.context()));
    ASSERT_EQ(restore(grown, save(whole)), "");
    grown.play(4);
    EXPECT_NEAR(grown.read().amount(smoke) / (0.6 * 0.6 * 0.6), 1, 0.02);
}

TEST(Growth, MemoryGoesBackOnceTheGasHasGoneAndWhatStaysIsUntouched) {
    Rig rig = game();
    const brasa_gas large = add_streak(rig);
    rig.warm_up(large, 0.3F);
    brasa_gas_def small = inert(box_gas({16, 16, 16}, voxel));
    small.storage = BRASA_STORAGE_BRICKS;
    brasa_emitter_def puff = smoke_block({0, 0.4F, 0}, vec3(0.3F));
    puff.target = rig.add(small);
    rig.add(puff);
    rig.play(2);
    const Fields before = rig.read();
    const uint64_t at_most = bytes_held(rig);

    // A pause does not count. The large one's bricks lie in the lowest slots, so the one that stays must move.
    for (int frame = 0; frame < 300; ++frame) check(brasa_begin_frame(rig.context()));
    check(brasa_destroy_gas(rig.context(), large));
    rig.play(200);
    EXPECT_EQ(bytes_held(rig), at_most);
    // The first 240 frames still had the large one in them.
    rig.play(300);
    EXPECT_LT(bytes_held(rig), at_most / 5);
    EXPECT_GT(before.peak(smoke), 0.9F);
    EXPECT_TRUE(same_voxels(rig.read(), before));
}

TEST(Growth, ARestoredRunGrowsAtTheSameStepsAndGivesTheSameBits) {
    constexpr int frames = 16;
    Rig unbroken = game(), resumed = game(), whole = game(0);
    for (Rig* rig : {&unbroken, &resumed, &whole}) add_streak(*rig);
    std::vector<Bytes> states;
    for (int frame = 0; frame < frames; ++frame) {
        unbroken.play(1);
        states.push_back(save(unbroken));
    }
    ASSERT_LT(states[1].size(), states[frames - 3].size());
    for (const int from : {frames - 4, 1}) {
        ASSERT_EQ(restore(resumed, states[from]), "");
        resumed.play(frames - 1 - from);
        EXPECT_TRUE(same_voxels(resumed.read(), unbroken.read())) << from;
        EXPECT_EQ(save(resumed).size(), states.back().size()) << from;
    }

    ASSERT_EQ(restore(whole, states[1]), "");
    whole.play(frames - 2);
    EXPECT_NEAR(whole.read().amount(smoke) / unbroken.read().amount(smoke), 1, 0.01);
}

}  // namespace
}  // namespace brasa::test
