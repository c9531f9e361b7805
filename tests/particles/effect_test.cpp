// Particles as a part of an effect: its time and its space, saved states, lost commands, and what they cost.
#include <gmock/gmock.h>

#include <set>

#include "brasa/brasa_scene.h"
#include "particles/spray.hpp"

namespace brasa::test {
namespace {

using testing::HasSubstr;

/// Embers with trails over a fire in bricks, and sparks with no gas that bounce.
struct Show {
    explicit Show(Rig made = Rig()) : rig(std::move(made)) {}

    brasa_particles_def embers_def() {
        brasa_particles_def def = brasa_default_particles_def();
        def.target = gas;
        def.from_fire = 1;
        def.rate = 900;
        def.life = 0.08F;
        def.random_speed = 3;
        def.trail_smoke = 1;
        rig.add(burner({0, 0.3, 0}, 0.2F));
        return def;
    }

    static brasa_particles_def sparks_def() {
        brasa_particles_def def = brasa_default_particles_def();
        def.count = 100;
        def.outward_speed = 5;
        def.floor = 1;
        return def;
    }

    Rig rig;
    brasa_gas gas = rig.add(unbounded_gas(0.1F));
    Spray embers{rig.context(), embers_def()}, sparks{rig.context(), sparks_def()};
};

void expect_same(const Show& one, const Show& other) {
    EXPECT_TRUE(same_bits(one.embers.read(), other.embers.read()));
    EXPECT_TRUE(same_bits(one.sparks.read(), other.sparks.read()));
    EXPECT_TRUE(same_voxels(one.rig.read(), other.rig.read()));
}

TEST(ParticleEffects, RunsRepeatAndAnotherSeedGivesAnotherTake) {
    Show one, two, other;
    other.rig.change_world([](brasa_world_def& world) { world.seed = 1; });
    for (Show* show : {&one, &two, &other}) show->rig.step(8);
    expect_same(one, two);
    EXPECT_FALSE(same_bits(one.sparks.read(), other.sparks.read()));
}

TEST(ParticleEffects, ARestoredStateGoesOnWithTheSameBitsThoughItsRingHasGrown) {
    Show unbroken, restored;
    unbroken.sparks.def.rate = 3000;
    unbroken.sparks.send();
    unbroken.rig.step(7);
    unbroken.sparks.def.rate = restored.sparks.def.rate;
    unbroken.sparks.send();
    copy_state(unbroken.rig, restored.rig);
    expect_same(unbroken, restored);
    for (Show* show : {&unbroken, &restored}) show->rig.step(3);
    expect_same(unbroken, restored);
}

TEST(ParticleEffects, AStateFromBeforeTheFirstStepRewinds) {
    Show fresh, used;
    used.rig.step(3);
    copy_state(fresh.rig, used.rig);
    EXPECT_TRUE(used.sparks.read().empty());
    for (Show* show : {&fresh, &used}) show->rig.step(2);
    expect_same(fresh, used);
}

TEST(ParticleEffects, DiscardedFirstCommandsCostNothing) {
    Show untouched, show;
    struct Abandoned : std::exception {};
    EXPECT_THROW(device().run([&](VkCommandBuffer commands) {
        check(brasa_cmd_step(show.rig.context(), commands, step_seconds));
        throw Abandoned();
    }),
                 Abandoned);
    for (Show* each : {&untouched, &show}) each->rig.play(3);
    expect_same(untouched, show);
}

TEST(ParticleEffects, APoolThatGrowsLosesNoTrail) {
    Rig small = Rig::that_waits();
    small.change_world([](brasa_world_def& world) { world.brick_budget = 2; });
    Show grown(std::move(small)), roomy(Rig::that_waits());
    const uint32_t before = grown.rig.status().pool_bricks;
    for (Show* show : {&grown, &roomy}) show->rig.step(4);
    EXPECT_GT(grown.rig.status().pool_bricks, before);
    EXPECT_EQ(grown.rig.status().dropped_bricks, 0);
    EXPECT_NEAR(grown.rig.read().amount(smoke) / roomy.rig.read().amount(smoke), 1, 0.02);
}

TEST(ParticleEffects, TheyKeepTheirGassTimeOrTheirOwn) {
    Rig rig;
    brasa_context* context = rig.context();
    brasa_particles_def def = pellet({}, {1, 0, 0});
    const Spray lone(context, def);
    const brasa_gas gas = def.target = rig.add(inert(box_gas({8, 8, 8}, 0.1F)));
    const Spray own(context, def);
    const auto expect_times = [&](double of_own, double of_lone) {
        EXPECT_NEAR(own.first().position[0], of_own, 1e-5);
        EXPECT_NEAR(lone.first().position[0], of_lone, 1e-5);
    };
    rig.step(1, 0.05F);
    check(brasa_pause_gas(context, gas, 1));
    rig.step(1, 0.05F);
    expect_times(0.05, 0.1);
    rig.warm_up(gas, 0.03F);
    device().run(
        [&](VkCommandBuffer commands) { check(brasa_cmd_warm_up_particles(context, commands, lone.handle, 0.2F)); });
    expect_times(0.08, 0.3);
    check(brasa_pause_gas(context, gas, 0));
    check(brasa_set_gas_speed(context, gas, 2));
    check(brasa_set_particles_speed(context, lone.handle, 0.5F));
    rig.step(1, 0.04F);
    expect_times(0.16, 0.32);
    check(brasa_reset_gas(context, gas));
    EXPECT_TRUE(own.read().empty());
    rig.step(1, 0.02F);
    expect_times(0.04, 0.33);
    check(brasa_destroy_gas(context, gas));
    rig.step();
    EXPECT_TRUE(own.read().empty());
}

TEST(ParticleEffects, TheyFollowAMovedOriginAndFeelTheWorldsGravityInTheirOwnSpace) {
    Rig rig;
    brasa_particles_def def = pellet({1, 1, 0});
    const Spray lone(rig.context(), def);
    def.target = rig.add(inert(box_gas({8, 8, 8}, 0.1F)));
    const Spray own(rig.context(), def);
    const glm::dmat4 upside_down(glm::dmat3(1, 0, 0, 0, -1, 0, 0, 0, -1));
    check(brasa_set_gas_transform(rig.context(), def.target, glm::value_ptr(upside_down)));
    rig.step(3);
    check(brasa_move_origin(rig.context(), std::array{100.0, 0.0, 0.0}.data()));
    EXPECT_EQ(lone.first().position[0], -99);
    rig.step(3);
    EXPECT_LT(glm::distance(place_of(lone.first()), vec3(-99, 1 - gravity * 0.005, 0)), 1e-4);
    EXPECT_LT(glm::distance(place_of(own.first()), vec3(1, 1 + gravity * 0.005, 0)), 1e-4);
}

TEST(ParticleEffects, CostNoPassWhenAllAreDeadAndNoMemoryWhenDestroyed) {
    std::set<std::string> passes;
    Rig rig(true, [&](const char* pass) { passes.insert(pass); });
    const uint64_t before = brasa_device_bytes(rig.context());
    brasa_particles_def def = pellet({});
    def.life = 0.05F;
    const Spray spray(rig.context(), def);
    rig.step(8);
    EXPECT_THAT(std::exchange(passes, {}), testing::Contains("particles"));
    rig.step(2);
    EXPECT_THAT(passes, testing::IsEmpty());
    check(brasa_destroy_particles(rig.context(), spray.handle));
    EXPECT_EQ(brasa_device_bytes(rig.context()), before);
}

TEST(ParticleEffects, APreparedCopyOfASceneWithNoGasIsScaledPausedWarmedUpAndReset) {
    const std::string text = R"(format = 2
scene.scale = 4
collider.wall = { shape = "box", position = [1.5, 0, 0], size = [1, 9, 9] }
[particles.shot]
shape = "box"
sides = [0, 0, 0]
position = [0, 1, 0]
count = 1
velocity = [5, 0, 0]
speed_variation = 0
drag = 0
bounce = 0
)";
    const auto ok = [](brasa_result result) { ASSERT_EQ(result, BRASA_OK) << brasa_scene_last_error(); };
    Rig rig;
    const brasa_scene_def def{.struct_size = sizeof def, .text = text.data(), .text_size = text.size()};
    brasa_scene* scene = nullptr;
    ok(brasa_scene_load(&def, &scene));
    const brasa_scene_copies copies{scene, 1, BRASA_SCENE_NO_RENDERER};
    ok(brasa_scene_prepare(rig.context(), &copies, 1, nullptr, nullptr));
    const uint64_t prepared = brasa_device_bytes(rig.context());
    const brasa_scene_instance_def options{sizeof options, BRASA_SCENE_NO_RENDERER};
    brasa_scene_instance* copy = nullptr;
    ok(brasa_scene_create_instance(scene, rig.context(), &options, &copy));
    EXPECT_EQ(brasa_device_bytes(rig.context()), prepared);
    brasa_scene_node node{.struct_size = sizeof node};
    ok(brasa_scene_find(copy, "shot", &node));
    const auto read = [&] { return host::read_particles(device(), rig.context(), node.particles); };

    rig.step(6);
    ok(brasa_scene_pause(copy, 1));
    rig.step(6);
    EXPECT_LT(glm::distance(place_of(read().at(0)), vec3(1, 4 - gravity * 0.005, 0)), 1e-4);
    device().run([&](VkCommandBuffer commands) { ok(brasa_scene_cmd_warm_up(copy, commands, 0.5)); });
    EXPECT_NEAR(read().at(0).position[0], 4, 0.01) << "against the wall";
    ok(brasa_scene_reset(copy));
    EXPECT_TRUE(read().empty());
    brasa_scene_destroy_instance(copy);
    brasa_scene_free(scene);
}

TEST(ParticleEffects, ADefThatCannotWorkIsRefusedByNameAndChangesNothing) {
    Rig rig;
    Spray spray(rig.context(), pellet({}));
    const auto refusal = [&](const std::function<void(brasa_particles_def&)>& change) {
        brasa_particles_def def = spray.def;
        change(def);
        return std::string(brasa_set_particles(rig.context(), spray.handle, &def) == BRASA_OK ? ""
                                                                                              : brasa_last_error());
    };
    EXPECT_THAT(refusal([](auto& def) { def.from_fire = 1; }), HasSubstr("from_fire needs a gas"));
    EXPECT_THAT(refusal([](auto& def) { def.trail_fuel = 1; }), HasSubstr("need a gas"));
    EXPECT_THAT(refusal([](auto& def) { def.rate = 1e7F; }), HasSubstr("100000001 particles at once"));
    rig.step(30);
    EXPECT_EQ(spray.read().size(), 1);
}

}  // namespace
}  // namespace brasa::test
