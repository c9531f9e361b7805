// Fast flow and fast objects: the substeps that they take, and the limit to those.
#include <gmock/gmock.h>

#include "gas/rig.hpp"
#include "support/device.hpp"

namespace brasa::test {
namespace {

constexpr float voxel = 0.05F;

/// A duct along X, 8 m long. Its air can only move as a whole.
brasa_gas_def duct() {
    brasa_gas_def def = inert(box_gas({160, 8, 8}, voxel));
    def.walls = BRASA_WALL_ALL & ~(BRASA_WALL_NEG_X | BRASA_WALL_POS_X);
    def.storage = BRASA_STORAGE_BRICKS;
    return def;
}

brasa_emitter_def puff_in_duct() {
    return smoke_block({-3, 0.2, 0}, {0.4, 1, 1});
}

float reach_of_smoke(const Fields& fields) {
    float reach = -FLT_MAX;
    fields.each_scalar([&](vec3 p, vec4 scalars) { reach = scalars[smoke] > 0.1F ? std::max(reach, p.x) : reach; });
    return reach;
}

TEST(Speed, AGaleCarriesSmokeAtItsSpeed) {
    Rig rig;
    brasa_gas_def def = duct();
    def.wind[0] = 120;  // 40 voxels a step
    rig.add(def);
    rig.add(puff_in_duct());
    rig.step();
    const float start = rig.read().centroid(smoke).x;
    rig.step(2);
    EXPECT_NEAR(rig.read().centroid(smoke).x - start, 2 * 120 * step_seconds, voxel);
    EXPECT_EQ(rig.status().capped_steps, 0U);
}

TEST(Speed, AJetGoesAsFarAsWithShortSteps) {
    const auto reach = [](float max_step) {
        Rig rig;
        rig.change_world([&](brasa_world_def& world) { world.max_step = max_step; });
        brasa_gas_def def = inert(box_gas({64, 20, 20}, voxel));
        def.storage = BRASA_STORAGE_BRICKS;
        rig.add(def);
        brasa_emitter_def jet = smoker({-1.3, 0.5, 0}, 0.2F);
        jet.velocity[0] = 90;
        jet.rate = 1e4F;
        rig.add(jet);
        rig.step(2);
        return reach_of_smoke(rig.read()) + 1.3F;
    };
    const float expected = reach(0.001F);
    EXPECT_GT(expected, 1);
    const float share = reach(step_seconds) / expected;
    std::cout << "the jet goes " << share << " as far\n";
    EXPECT_NEAR(share, 1, 0.15);
}

TEST(Speed, AFastPistonPushesTheSmokeAheadOfIt) {
    Rig rig;
    rig.add(duct());
    rig.add(puff_in_duct());
    brasa_collider_def def = brasa_default_collider_def();
    def.shape = BRASA_SHAPE_BOX;
    put(def.position, {-3.8, 0.2, 0});
    put(def.size, {0.1, 1, 1});
    const brasa_collider piston = rig.add(def);
    rig.step();
    const double before = rig.read().amount(smoke);
    rig.step(2, step_seconds, [&](float) {
        def.position[0] += 30 * voxel;
        check(brasa_set_collider(rig.context(), piston, &def));
    });
    const Fields fields = rig.read();
    // Some is lost while the air catches up with so sudden a start.
    const double kept = fields.amount(smoke, [&](vec3 p) { return p.x > def.position[0]; }) / before;
    std::cout << "the piston keeps " << kept << " of the smoke\n";
    EXPECT_THAT(kept, testing::AllOf(testing::Gt(0.7), testing::Lt(1.05)));
    EXPECT_GT(fields.centroid(smoke).x, -0.6);
}

/// Radial forces and the like say little of the speed that they lead to: here the air gains 15 m/s in each step.
struct Accelerated {
    explicit Accelerated(Rig made) : rig(std::move(made)) {
        rig.change_world([](brasa_world_def& world) { put(world.gravity, {900, 0, 0}); });
        brasa_gas_def def = inert(box_gas({32, 8, 8}, voxel));
        def.walls = duct().walls;
        def.smoke_weight = 1;
        rig.add(def);
        brasa_emitter_def everywhere = smoker({0, 0, 0}, 10);
        everywhere.rate = 1e4F;
        rig.add(everywhere);
    }

    Rig rig;
};

TEST(Speed, MeasuredFlowAddsSubstepsAFixedNumberOfFramesLater) {
    const auto first_cut_frame = [](Rig rig) {
        Accelerated air(std::move(rig));
        int frame = 0;
        for (; frame < 20 && air.rig.status().substeps == 1; ++frame) air.rig.play(1);
        return frame;
    };
    const auto with_frames_in_flight = [](uint32_t frames) {
        return Rig::with([=](brasa_context_def& def) { def.frames_in_flight = frames; });
    };
    const int at_once = first_cut_frame(Rig::that_waits());
    EXPECT_LT(at_once, 10);
    EXPECT_EQ(first_cut_frame(with_frames_in_flight(0)), at_once);
    EXPECT_EQ(first_cut_frame(with_frames_in_flight(3)), at_once + 2);
}

TEST(Speed, PastTheLimitTheHostIsTold) {
    static std::vector<std::string> messages;
    Rig rig = Rig::with([](brasa_context_def& def) {
        def.on_message = [](void*, brasa_severity, const char* message) { messages.emplace_back(message); };
    });
    rig.change_world([](brasa_world_def& world) { world.max_substeps = 2; });
    brasa_gas_def def = inert(box_gas({8, 8, 8}, voxel));
    def.wind[0] = 120;
    rig.add(def);
    rig.step(3);
    EXPECT_EQ(rig.status().substeps, 2U);
    EXPECT_EQ(rig.status().capped_steps, 3U);
    EXPECT_THAT(messages, testing::ElementsAre(testing::HasSubstr("max_substeps")));
}

TEST(Speed, AnEffectIsTheSameWhateverWasMadeBeforeItOrRunsBesideIt) {
    const auto burn = [](bool beside_a_jet) {
        Rig rig;
        brasa_emitter_def jet = smoker({5, 0, 0}, 0.1F);
        if (beside_a_jet) {
            jet.target = rig.add(unbounded_gas(voxel));
            jet.velocity[0] = 45;
            rig.add(jet);
        }
        brasa_emitter_def fire = burner({0.4, 0.4, 0.4}, 0.15F);
        fire.target = rig.add(unbounded_gas(voxel));
        rig.add(fire);
        rig.step(4);
        EXPECT_EQ(rig.status().substeps, 1U);
        EXPECT_TRUE(!beside_a_jet || rig.status(jet.target).substeps > 1);
        return rig.read();
    };
    const Fields alone = burn(false);
    const Fields second = burn(true);
    // Another place in the atlas rounds the samples otherwise.
    float worst = 0;
    alone.each_scalar(
        [&](vec3 p, vec4 own) { worst = std::max(worst, std::abs(own[fuel] - second.scalars_at(p)[fuel])); });
    EXPECT_GT(alone.peak(fuel), 0.5F);
    EXPECT_LT(worst, 0.01F);
}

TEST(Speed, ATeleportLeavesNoTrailAndSparesOtherObjects) {
    for (const float leap : {4.0F, 400.0F}) {
        Rig rig;
        rig.add(inert(unbounded_gas(0.1F)));
        brasa_emitter_def leaping = smoker({0, 0, 0}, 0.2F);
        brasa_emitter_def walking = smoker({0, 3, 0}, 0.2F);
        walking.inherit_velocity = 0;
        const std::array emitters{rig.add(leaping), rig.add(walking)};
        leaping.position[0] = leap;
        walking.position[0] = 1;
        check(brasa_set_emitter(rig.context(), emitters[0], &leaping));
        check(brasa_set_emitter(rig.context(), emitters[1], &walking));
        // Nothing moves at 24 km/s, so that one needs no telling.
        if (leap < 10) check(brasa_teleport_emitter(rig.context(), emitters[0]));
        rig.step();
        const Fields fields = rig.read();
        EXPECT_EQ(fields.top_speed(), 0);
        EXPECT_EQ(fields.scalars_at({leap / 2, 0, 0})[smoke], 0);
        EXPECT_GT(fields.scalars_at({leap, 0, 0})[smoke], 0.5F);
        EXPECT_GT(fields.scalars_at({0.5, 3, 0})[smoke], 0.5F);
    }
}

TEST(Speed, ATeleportedColliderGivesNoPush) {
    for (const bool teleports : {true, false}) {
        Rig rig;
        rig.add(inert(box_gas({16, 16, 16}, voxel)));
        brasa_collider_def def = brasa_default_collider_def();
        const brasa_collider ball = rig.add(def);
        const brasa_force calm = rig.add([] {
            brasa_force_def drag = brasa_default_force_def();
            drag.type = BRASA_FORCE_DRAG;
            return drag;
        }());
        def.position[1] = 0.4F;
        check(brasa_set_collider(rig.context(), ball, &def));
        if (teleports) check(brasa_teleport_collider(rig.context(), ball));
        check(brasa_teleport_force(rig.context(), calm));
        rig.step();
        EXPECT_EQ(rig.read().top_speed() == 0, teleports);
    }
}

}  // namespace
}  // namespace brasa::test
