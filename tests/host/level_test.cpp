// Gases that step less often than a game's frames, or sleep; the time budget; and pipelines on a host's threads.
#include <gmock/gmock.h>

#include "brasa/brasa_level.h"
#include "gas/rig.hpp"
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
