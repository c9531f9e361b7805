// A pool that is full: what a game keeps, and how a tool's pool grows.
#include <gmock/gmock.h>

#include "gas/rig.hpp"

namespace brasa::test {
namespace {

constexpr float voxel = 0.1F;

void hold_bricks(Rig& rig, int count) {
    brasa_gas_def row = box_gas({16 * count, 16, 16}, voxel);
    row.storage = BRASA_STORAGE_BRICKS;
    rig.change_world([&](brasa_world_def& world) { world.brick_budget = brasa_brick_budget_for(&row); });
}

/// Each of these sits on a corner, and needs the 8 bricks there.
brasa_gas add_effect(Rig& rig, brasa_emitter_def source, float priority = 1) {
    brasa_gas_def def = inert(unbounded_gas(voxel));
    def.burn_rate = 0;
    def.priority = priority;
    source.target = rig.add(def);
    rig.add(source);
    return source.target;
}

brasa_emitter_def fireball() {
    brasa_emitter_def def = burner({0, 0, 0}, 0.3F);
    def.once = 1;
    return def;
}

brasa_emitter_def thick_smoke() {
    brasa_emitter_def def = smoker({0, 0, 0}, 0.3F);
    def.smoke = 20;
    return def;
}

TEST(Budget, AFireOutranksColdSmokeThatIsStillFed) {
    Rig rig;
    hold_bricks(rig, 10);
    const brasa_gas fire = add_effect(rig, fireball());
    rig.step(2);
    const brasa_gas wisp = add_effect(rig, thick_smoke());
    rig.step(2);
    EXPECT_EQ(rig.status(fire).live_bricks, 8U);
    EXPECT_EQ(rig.status(fire).dropped_bricks, 0U);
    EXPECT_EQ(rig.status(wisp).live_bricks, 2U);
}

TEST(Budget, AFireTakesThePlaceOfPausedSmokeWhichGoesOnSoundly) {
    Rig rig;
    hold_bricks(rig, 12);
    const brasa_gas wisp = add_effect(rig, thick_smoke());
    rig.step(2);
    check(brasa_pause_gas(rig.context(), wisp, 1));
    const brasa_gas fire = add_effect(rig, fireball());
    rig.step(2);
    EXPECT_EQ(rig.status(fire).live_bricks, 8U);
    EXPECT_EQ(rig.status(wisp).live_bricks, 4U);

    check(brasa_destroy_gas(rig.context(), fire));
    check(brasa_pause_gas(rig.context(), wisp, 0));
    rig.step(6);
    EXPECT_NEAR(rig.read(wisp).amount(smoke) / (20 * 0.113), 1, 0.1);
}

TEST(Budget, PriorityOutweighsBrightness) {
    Rig rig;
    hold_bricks(rig, 10);
    const brasa_gas fire = add_effect(rig, fireball());
    const brasa_gas signal = add_effect(rig, thick_smoke(), 10);
    rig.step(3);
    EXPECT_EQ(rig.status(signal).live_bricks, 8U);
    EXPECT_EQ(rig.status(fire).live_bricks, 2U);
}

TEST(Budget, WallsThatCannotHoldTheAirAreWarnedOf) {
    static std::vector<std::string> messages;
    Rig rig = Rig::with([](brasa_context_def& def) {
        def.on_message = [](void*, brasa_severity, const char* message) { messages.emplace_back(message); };
    });
    hold_bricks(rig, 20);
    brasa_gas_def hall = box_gas({160, 160, 160}, voxel);
    hall.storage = BRASA_STORAGE_BRICKS;
    hall.walls = BRASA_WALL_ALL;
    rig.add(hall);
    brasa_gas_def windy = unbounded_gas(voxel);
    windy.wind[0] = 1;
    rig.add(windy);
    brasa_collider_def room = brasa_default_collider_def();
    room.shape = BRASA_SHAPE_MESH;
    room.mesh =
        rig.add_mesh({vec3(-9), {20, -9, -9}, {-9, 20, -9}, {-9, -9, 20}}, {0, 1, 2, 0, 2, 3, 0, 3, 1, 1, 3, 2});
    rig.add(room);
    rig.add(thick_smoke());
    rig.step(2);
    EXPECT_THAT(messages,
                testing::ElementsAre(testing::HasSubstr("walled box of 1000 bricks"), testing::HasSubstr("wind")));
}

TEST(Budget, APoolGrowsWhereTheHostWaitsAndLosesNothing) {
    const auto blow = [](int bricks) {
        Rig rig = Rig::that_waits();
        hold_bricks(rig, bricks);
        brasa_gas_def def = inert(unbounded_gas(voxel));
        def.detail = 2;
        def.pressure_cycles = 8;  // since a cycle depends a little on the pool's size
        put(def.wind, {30, 0, 0});
        const brasa_gas paused = rig.add(def);
        const brasa_gas blown = rig.add(def);
        rig.add(smoker({0, 0.8, 0.8}, 0.3F));
        brasa_collider_def ball = brasa_default_collider_def();
        put(ball.position, {1, 0.8, 0.8});
        rig.add(ball);
        rig.step();
        check(brasa_pause_gas(rig.context(), paused, 1));
        rig.step(7);
        EXPECT_EQ(rig.status(blown).dropped_bricks + rig.status(paused).dropped_bricks, 0U);
        EXPECT_GT(rig.status().live_bricks, 4U);
        check(brasa_pause_gas(rig.context(), paused, 0));
        rig.step();
        return std::array{rig.read(paused), rig.read(blown)};
    };
    const std::array grown = blow(3);
    const std::array roomy = blow(100);
    for (size_t gas = 0; gas < 2; ++gas) {
        double difference = 0, total = 0;
        roomy[gas].each_scalar([&](vec3 p, vec4 own) {
            difference += std::abs(own[smoke] - grown[gas].scalars_at(p)[smoke]);
            total += own[smoke];
        });
        EXPECT_GT(roomy[gas].peak(smoke), 0.3F);
        // Other places in the atlas round the samples otherwise.
        EXPECT_LT(difference / total, 0.03) << gas;
    }
}

}  // namespace
}  // namespace brasa::test
