// The states that the preview keeps: what an edit leaves of them, and that a run from one is a fresh run.
#include <gmock/gmock.h>

#include "host/catalogue.hpp"
#include "preview/agreement.hpp"
#include "preview/live_scene.hpp"
#include "support/device.hpp"

namespace brasa::studio {
namespace {

const std::string busy = R"(format = 1
scene = { fps = 20, frames = 8, warm_up = 0.1, max_step = 0.05, brick_budget = 16 }
gas.fire = { voxel_size = 0.125 }
emitter.left = { position = [-0.25, 0.5, 0], stop = 0.4, smoke = { keys = [[0, 1], [0.3, 1], [0.5, 2]] } }
emitter.right = { position = [0.25, 0.5, 0], start = 0.35 }
collider.ball = { position = [0, 1, 0] }
particles.embers = { from = "fire", rate = 200, trail_smoke = 1 }
light.lamp = { type = "point" }
)";

std::shared_ptr<const scene::Scene> read(const std::vector<std::string>& changes = {}, const std::string& more = "") {
    return std::make_shared<const scene::Scene>(host::open_scene({.label = "s.toml", .text = busy + more}, changes));
}

std::vector<float> smoke_at(LiveScene& live, int frame) {
    while (live.step_toward(frame)) live.keep_state(0);
    return live.slice({"fire", Field::smoke}).values;
}

std::vector<float> fresh_smoke_at(const std::vector<std::string>& changes, int frame) {
    LiveScene live(test::device());
    live.set_scene(read(changes), Quality::full);
    return smoke_at(live, frame);
}

TEST(StudioCache, ScenesAgreeUntilAnEditCanAct) {
    const auto until = [](const std::string& change) { return agree_until(*read(), *read({change})); };
    EXPECT_EQ(until("lamp.intensity=9"), HUGE_VAL);
    EXPECT_EQ(until("fire.brightness=9"), HUGE_VAL);
    EXPECT_NEAR(until("left.stop=0.6"), 0.4, 1e-3);
    EXPECT_NEAR(until("right.start=0.2"), 0.2, 1e-3);
    EXPECT_EQ(until("left.smoke={keys=[[0, 1], [0.3, 1], [0.4, 5]]}"), 0.3);
    for (const char* change :
         {"fire.cooling=9", "scene.seed=2", "left.smoke=1.5", "ball.radius=0.3", "left.attach=lamp"})
        EXPECT_LT(until(change), 0) << change;
    EXPECT_LT(agree_until(*read(), *read({}, "force.gust = {}")), 0);
    EXPECT_LT(agree_until(*read({"left.attach=lamp"}), *read({"left.attach=lamp", "lamp.position=1,1,1"})), 0);
}

TEST(StudioCache, AnEditOfTheLookChangesNoVoxelAndLeavesNothingStale) {
    const std::vector<std::string> looks{"fire.brightness=9",   "fire.flame_edge=0.5",  "fire.smoke_colour=#ff0000",
                                         "fire.smoke_glow=5",   "fire.edge_fade=0",     "ball.visible=false",
                                         "embers.brightness=3", "embers.colour=#00ff00"};
    LiveScene live(test::device());
    live.set_scene(read(), Quality::full);
    const std::vector<float> before = smoke_at(live, 4);
    live.set_scene(read(looks), Quality::full);
    EXPECT_FALSE(live.is_stale());
    EXPECT_EQ(fresh_smoke_at(looks, 4), before);
}

TEST(StudioCache, ARunFromAKeptStateIsAFreshRun) {
    LiveScene live(test::device());
    live.set_scene(read(), Quality::full);
    const std::vector<float> first = smoke_at(live, 8);
    for (const char* change : {"left.stop=0.3", "right.start=0.2"}) {
        live.set_scene(read({change}), Quality::full);
        EXPECT_TRUE(live.is_stale());
        live.rewind(8);
        EXPECT_GE(live.time(), 0.1F) << change;
        EXPECT_LT(live.time(), 0.3) << change;
        const std::vector<float> again = smoke_at(live, 8);
        EXPECT_NE(again, first) << change;
        EXPECT_EQ(again, fresh_smoke_at({change}, 8)) << change;
    }
    live.set_scene(read({"fire.cooling=9"}), Quality::full);
    live.rewind(8);
    EXPECT_EQ(live.time(), 0);
}

TEST(StudioCache, NoStateOutlivesTheLastThingThatWasSimulated) {
    const auto scene = [](const std::string& text) {
        return std::make_shared<const scene::Scene>(
            host::open_scene({.label = "s.toml", .text = "format = 1\n" + text}, {}, host::Needs::nothing));
    };
    LiveScene live(test::device());
    live.set_scene(scene("particles.sparks = {}"), Quality::full);
    while (live.step_toward(3)) live.keep_state(0);
    live.set_scene(scene(""), Quality::full);
    live.rewind(3);
    EXPECT_EQ(live.time(), 0);
}

}  // namespace
}  // namespace brasa::studio
