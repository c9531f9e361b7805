// Gases that step less often than a game's frames, or sleep; the time budget; and pipelines on a host's threads.
#include <gmock/gmock.h>

#include "brasa/brasa_level.h"
#include "gas/rig.hpp"
#include "gas/states.hpp"
#include "support/device.hpp"

namespace brasa::test {
namespace {

/// It returns in how many of those frames the rig's latest gas stepped.
int play(Rig& rig, int frames, float seconds = step_seconds) {
    int steps = 0;
    for (int i = 0; i < frames; ++i) {
        const double age = rig.status().age;
        check(brasa_begin_frame(rig.context()));
        device().run(
            [&](VkCommandBuffer commands) { check(brasa_cmd_step_frame(rig.context(), commands, seconds, 3)); });
        steps += rig.status().age > age ? 1 : 0;
    }
    return steps;
}

void look(Rig& rig, vec3 from, vec3 at) {
    brasa_camera_def camera = brasa_default_camera_def();
    put(camera.position, from);
    put(camera.target, at);
    const brasa_view view{.struct_size = sizeof view, .camera = &camera};
    const brasa_viewer viewer{sizeof viewer, 1920, 1080, &view};
    check(brasa_set_viewers(rig.context(), &viewer, 1));
}

const vec3 middle(0, 0.2F, 0);

class StepRate : public InEachStorage {
protected:
    static brasa_gas_def slow_air() {
        brasa_gas_def gas = air(glm::ivec3(16), 0.025F);
        gas.step_rate = 30;
        return gas;
    }
};

TEST_P(StepRate, AGasKeepsTimeAndGetsAsMuchFromItsEmittersAndForces) {
    Rig rig;
    rig.add(slow_air());
    brasa_emitter_def source = smoker(middle, 1);
    source.rate = 2;
    rig.add(source);
    brasa_force_def draught = brasa_default_force_def();
    draught.shape = BRASA_SHAPE_EVERYWHERE;
    draught.type = BRASA_FORCE_VORTEX;
    draught.strength = 0.05F;
    rig.add(draught);
    play(rig, 16);
    EXPECT_NEAR(play(rig, 28, 1.0F / 120), 7, 1);
    const brasa_gas_status status = rig.status();
    EXPECT_NEAR(status.age + status.seconds_behind, 0.5, 1e-5);
    const Fields fields = rig.read();
    EXPECT_NEAR(fields.scalars_at(middle).z, 1 - std::exp(-2 * status.age), 0.005);
    EXPECT_NEAR(glm::length(fields.velocity_at(middle + vec3(0.08F, 0, 0))) / (0.05 * status.age), 1, 0.1);
}

TEST_P(StepRate, APuffBetweenItsStepsIsNeitherMissedNorDrawnOut) {
    for (int frame = 36; frame < 40; ++frame) {
        Rig rig;
        rig.add(slow_air());
        brasa_emitter_def puff = smoker(middle, 1);
        puff.rate = 40;
        puff.start = static_cast<float>(frame) / 120;
        puff.stop = puff.start + 1.0F / 120;
        rig.add(puff);
        play(rig, 43, 1.0F / 120);
        EXPECT_NEAR(rig.read().scalars_at(middle).z, 1 - std::exp(-40.0 / 120), 0.005) << frame;
    }
}

INSTANTIATE_TEST_SUITE_P(Level, StepRate, both_storages, storage_name);

TEST(Viewers, AGasStepsLessOftenTheSmallerItIsOnScreen) {
    Rig rig;
    rig.add(inert(box_gas(glm::ivec3(16), 0.025F)));
    const brasa_emitter emitter = rig.add(smoker(middle, 0.1F));
    look(rig, {0, 0, 2}, middle);
    EXPECT_EQ(play(rig, 24), 24);
    look(rig, {0, 0, 10}, middle);
    EXPECT_NEAR(play(rig, 24), 12, 1);
    look(rig, {0, 0, 200}, middle);
    EXPECT_NEAR(play(rig, 24), 6, 1);
    for (int i = 1; i < 6; ++i) {
        const brasa_emitter_def moved = smoker(middle + 0.01F * static_cast<float>(i), 0.1F);
        check(brasa_set_emitter(rig.context(), emitter, &moved));
        EXPECT_EQ(play(rig, 3), 3) << "an emitter that moves in only some frames must lose no time";
    }
    check(brasa_set_viewers(rig.context(), nullptr, 0));
    EXPECT_EQ(play(rig, 8), 8);
}

TEST(Viewers, ASteadyGasSleepsOutOfSightAndWakesAsItWas) {
    for (const brasa_gas_def& def : {box_gas(glm::ivec3(16), 0.025F), unbounded_gas(0.01F)}) {
        Rig rig;
        rig.add(inert(def));
        brasa_emitter_def source = smoker(middle, 0.03F);
        const brasa_emitter emitter = rig.add(source);
        const auto falls_asleep = [&] {
            look(rig, {0, 0, 20}, {0, 0, 30});
            play(rig, 1, 0.06F);
            for (int i = 0; i < 60 && rig.status().sleeps == 0; ++i) play(rig, 1, 0.06F);
            return rig.status().sleeps == 1;
        };
        ASSERT_TRUE(falls_asleep());
        const Fields asleep = rig.read();
        EXPECT_EQ(play(rig, 10), 0);
        EXPECT_TRUE(same_voxels(rig.read(), asleep));
        look(rig, {0, 0, 1}, middle);
        EXPECT_EQ(play(rig, 3), 3);

        ASSERT_TRUE(falls_asleep());
        source.enabled = 0;
        check(brasa_set_emitter(rig.context(), emitter, &source));
        EXPECT_FALSE(falls_asleep()) << "its smoke must go on fading";
    }
}

TEST(Viewers, AnEffectThatIsToEndRunsOnOutOfSight) {
    Rig rig;
    rig.add(inert(box_gas(glm::ivec3(16), 0.025F)));
    brasa_emitter_def source = smoker(middle, 0.1F);
    source.stop = 3;
    rig.add(source);
    look(rig, {0, 0, 20}, {0, 0, 30});
    play(rig, 60, 0.06F);
    EXPECT_NEAR(rig.status().age, 3.6, 0.15);
}

const vec3 near_by(0, 0, 2), far_off(0, 0, 200);

/// The smoke's amount, and its centre.
vec4 smoke_of(const Rig& rig) {
    const Fields fields = rig.read();
    return {fields.centroid(smoke), fields.amount(smoke)};
}

TEST(FarGas, ItsSmokeAndFlowSurviveCoarserVoxelsAndTheWayBack) {
    brasa_gas_def box = box_gas({32, 48, 32}, 0.0125F), detailed = unbounded_gas(0.0125F);
    box.storage = BRASA_STORAGE_BRICKS;
    box.detail = 1;
    detailed.detail = 2;
    for (brasa_gas_def def : {inert(box), inert(detailed)}) {
        const vec3 wind(0.05F, 0.1F, -0.05F);
        put(def.wind, wind);
        Rig rig = Rig::with([](brasa_context_def& context) { context.frames_in_flight = 1; });
        rig.add(def);
        rig.add(smoke_block({-0.03F, 0.17F, 0.02F}, vec3(0.12F)));
        rig.play(4);
        // The step is short, so that little but the change shows.
        const auto change_to = [&](vec3 eye, float voxel_size) {
            const vec4 before = smoke_of(rig);
            const double age = rig.status().age;
            look(rig, eye, middle);
            play(rig, 1, 1e-4F);
            const vec4 after = smoke_of(rig);
            const brasa_gas_status status = rig.status();
            EXPECT_EQ(status.voxel_size, voxel_size);
            EXPECT_EQ(status.dropped_bricks, 0);
            EXPECT_NEAR(after.w / before.w, 1, 0.01);
            EXPECT_LT(glm::distance(vec3(after), vec3(before) + wind * static_cast<float>(status.age - age)), 0.0005);
            EXPECT_LT(glm::distance(rig.read().velocity_at(vec3(after)), wind), 0.002);
        };
        const uint32_t fine_bricks = rig.status().live_bricks;
        change_to(far_off, 0.025F);
        EXPECT_LT(rig.status().live_bricks, fine_bricks);
        play(rig, 12);
        change_to(near_by, 0.0125F);
    }
}

TEST(FarGas, APlumeRisesAsHighWithCoarserVoxels) {
    const auto plume = [](brasa_storage storage, float voxel_size) {
        brasa_gas_def def = box_gas({32, 64, 32}, 0.0125F);
        def.storage = storage;
        def.detail = 1;
        Rig rig;
        rig.add(def);
        rig.add(burner({0, 0.1F, 0}, 0.08F));
        look(rig, far_off, middle);
        play(rig, 90);
        EXPECT_EQ(rig.status().voxel_size, voxel_size);
        const Fields fields = rig.read();
        return glm::vec2(fields.centroid(heat).y, fields.amount(heat));
    };
    const glm::vec2 ratio = plume(BRASA_STORAGE_BRICKS, 0.025F) / plume(BRASA_STORAGE_DENSE, 0.0125F);
    EXPECT_NEAR(ratio.x, 1, 0.15);
    EXPECT_NEAR(ratio.y, 1, 0.35) << "a coarse flame wrinkles less, and so holds less heat";
}

TEST(FarGas, ItKeepsItsVoxelsForASmallEmitterForDyeAndForAWall) {
    for (int reason = 0; reason < 3; ++reason) {
        Rig rig;
        rig.add(inert(unbounded_gas(0.025F / 2)));
        rig.add(smoker(middle, 0.1F));
        look(rig, far_off, middle);
        play(rig, 6);
        EXPECT_EQ(rig.status().voxel_size, 0.025F);
        if (reason == 0) rig.add(smoker(middle, 0.03F));
        if (reason == 1) rig.add(coloured(smoker(middle, 0.1F), {1, 0, 0}));
        if (reason == 2) rig.add(brasa_default_collider_def());
        play(rig, 2);
        EXPECT_EQ(rig.status().voxel_size, 0.0125F);
    }
}

TEST(FarGas, ASleeperFollowsTheViewersDistanceWithoutBeingLookedAt) {
    Rig rig;
    rig.add(inert(unbounded_gas(0.0125F)));
    rig.add(smoker(middle, 0.06F));
    look(rig, far_off, 2.0F * far_off);
    play(rig, 60, 0.06F);
    ASSERT_EQ(rig.status().sleeps, 1);
    EXPECT_EQ(rig.status().voxel_size, 0.025F);
    look(rig, {0, 0, 12}, far_off);
    play(rig, 3);
    EXPECT_EQ(rig.status().sleeps, 1);
    EXPECT_EQ(rig.status().voxel_size, 0.0125F);
    look(rig, far_off, 2.0F * far_off);
    play(rig, 20, 0.06F);
    EXPECT_EQ(rig.status().voxel_size, 0.025F);
}

TEST(FarGas, AViewThatGoesToAndFroChangesItsVoxelsEverMoreRarely) {
    Rig rig;
    rig.add(inert(unbounded_gas(0.0125F)));
    rig.add(smoker(middle, 0.06F));
    int times_coarse = 0;
    for (int round = 0; round < 4; ++round) {
        look(rig, far_off, middle);
        play(rig, 20, 0.06F);
        times_coarse += rig.status().voxel_size == 0.025F ? 1 : 0;
        look(rig, near_by, middle);
        play(rig, 1);
    }
    EXPECT_EQ(times_coarse, 1);
}

TEST(FarGas, AChangeOfVoxelsThatIsDiscardedLosesNoSmoke) {
    Rig rig;
    rig.add(inert(unbounded_gas(0.0125F)));
    rig.add(smoke_block(middle, vec3(0.12F)));
    look(rig, far_off, middle);
    play(rig, 12);
    const Fields before = rig.read();
    const double age = rig.status().age;
    ASSERT_EQ(rig.status().voxel_size, 0.025F);
    look(rig, near_by, middle);
    check(brasa_discard_commands(rig.context(), rig.discard_a_step()));
    EXPECT_TRUE(same_voxels(rig.read(), before));
    play(rig, 1);
    EXPECT_EQ(rig.status().voxel_size, 0.0125F);
    EXPECT_GT(rig.status().age, age);
    EXPECT_NEAR(rig.read().amount(smoke) / before.amount(smoke), 1, 0.01);
}

TEST(FarGas, ItsSavedStateOpensWhereThereAreNoViewers) {
    Rig saved, opened;
    for (Rig* rig : {&saved, &opened}) {
        rig->add(inert(unbounded_gas(0.0125F)));
        rig->add(smoke_block(middle, vec3(0.12F)));
    }
    look(saved, far_off, middle);
    play(saved, 6);
    ASSERT_EQ(saved.status().voxel_size, 0.025F);
    ASSERT_EQ(restore(opened, save(saved)), "");
    EXPECT_TRUE(same_voxels(opened.read(), saved.read()));
    opened.step(2);
    EXPECT_EQ(opened.status().voxel_size, 0.0125F);
    EXPECT_NEAR(smoke_of(opened).w / smoke_of(saved).w, 1, 0.01);
}

TEST(TimeBudget, OneThatCannotBeMetSlowsGasesUntilItIsLifted) {
    Rig rig;
    rig.add(inert(box_gas(glm::ivec3(16), 0.025F)));
    rig.add(smoker(middle, 0.1F));
    look(rig, {0, 0, 2}, middle);
    brasa_time_report report{.struct_size = sizeof report};
    const auto strain_under = [&](float milliseconds) {
        check(brasa_set_time_budget(rig.context(), milliseconds));
        play(rig, 110);
        check(brasa_get_time_report(rig.context(), &report));
        return report.strain;
    };
    EXPECT_EQ(strain_under(1e-7F), 1);
    EXPECT_GT(report.milliseconds, 0);
    EXPECT_NEAR(play(rig, 24), 6, 1);
    EXPECT_EQ(strain_under(1e5F), 0);
    EXPECT_EQ(play(rig, 8), 8);
}

TEST(Tasks, AStepIsTheSameWhetherTheyRunAtOnceOrAfterTheContextHasGone) {
    struct Host {
        bool runs_at_once;
        std::vector<std::function<void()>> waiting;
    };
    const auto simulate = [](Host& host) {
        Rig rig = Rig::with([&](brasa_context_def& def) {
            def.user = &host;
            def.on_task = [](void* user, void (*run)(void*), void* task) {
                auto& self = *static_cast<Host*>(user);
                if (self.runs_at_once) return run(task);
                self.waiting.emplace_back([=] { run(task); });
            };
        });
        rig.add(box_gas(glm::ivec3(16), 0.025F));
        rig.add(burner(middle, 0.1F));
        rig.step(3);
        return rig.read();
    };
    Host eager{true}, late{false};
    EXPECT_TRUE(same_voxels(simulate(eager), simulate(late)));
    EXPECT_GT(late.waiting.size(), 10);
    for (const auto& task : late.waiting) task();
}

}  // namespace
}  // namespace brasa::test
