// A liquid with no box.
#include <gmock/gmock.h>

#include "formats/vdb/level_set.hpp"
#include "gas/states.hpp"
#include "liquid/tank.hpp"

namespace brasa::test {
namespace {

constexpr float voxel = 0.02F;
const vec3 earth(0, -9.81F, 0);

Rig game() {
    Rig rig = Rig::with([](brasa_context_def& def) { def.frames_in_flight = 2; });
    rig.change_world([](brasa_world_def& world) { world.brick_budget = 400; });
    return rig;
}

/// Across the corner of eight bricks, two of them at negative voxels.
brasa_emitter_def lump() {
    return block_between({-0.08, 0.24, -0.08}, {0.08, 0.4, 0.08});
}

TEST(Boxless, ALumpFallsAndSpreadsAsItDoesInALargeBox) {
    brasa_liquid_def boxed = closed_box({32, 24, 32}, voxel);
    put(boxed.position, {0, 0.24, 0});
    boxed.walls = BRASA_WALL_NEG_Y;
    const Tank in_box(boxed), free(no_box(voxel), earth, Rig::that_waits());
    for (const Tank* tank : {&in_box, &free}) {
        tank->add(lump());
        tank->step(17);
    }
    EXPECT_EQ(free.status().particles, 8 * 8 * 8 * 8);
    for (const float width : {0.16F, 0.32F}) {
        const auto within = [&](const Tank& tank) { return tank.probe({0, 0.04, 0}, {width, 0.08, width}).total_fuel; };
        EXPECT_NEAR(within(free) / within(in_box), 1, 0.05) << width;
    }
}

TEST(Boxless, ItsMeshIsClosedAcrossBricksAndHoldsItsVolume) {
    const Tank tank(no_box(voxel), vec3(0), Rig::that_waits());
    tank.add(lump());
    tank.step();
    const Surface surface = tank.read();
    const formats::SurfaceMesh mesh = formats::surface_mesh(surface.snapshot, {});
    std::map<std::pair<uint32_t, uint32_t>, int> edges;
    double volume = 0;
    for (size_t first = 0; first < mesh.indices.size(); first += 4) {
        const auto corner = [&](size_t i) { return mesh.vertices[mesh.indices[first + i]].position; };
        volume += glm::dot(corner(0), glm::cross(corner(1), corner(2)) + glm::cross(corner(2), corner(3))) / 6;
        for (size_t i = 0; i < 4; ++i) {
            const uint32_t from = mesh.indices[first + i], to = mesh.indices[first + (i + 1) % 4];
            edges[std::minmax(from, to)] += from < to ? 1 : -1;
        }
    }
    EXPECT_THAT(edges, testing::Each(testing::Pair(testing::_, 0)));
    EXPECT_NEAR(volume / surface.level_set_volume(), 1, 0.03);
}

TEST(Boxless, AGamesPoolGrowsAheadOfAHoseAndLosesNothing) {
    const Tank tank(no_box(voxel), vec3(0), game());
    brasa_emitter_def hose = block_between({0, 0.12, 0.12}, {0.08, 0.2, 0.2});
    hose.once = 0;
    hose.velocity[0] = -4;
    tank.add(hose);
    tank.rig.play(20);
    const double length = 0.08 + 4 * 20.0 / 60;
    EXPECT_NEAR(tank.volume() / (0.08 * 0.08 * length), 1, 0.02);
    const brasa_gas_status status = tank.rig.status(tank.liquid());
    EXPECT_EQ(status.dropped_bricks, 0U);
    EXPECT_EQ(tank.status().starved_substeps, 0U);
    const Fields fields = tank.rig.read(tank.liquid());
    EXPECT_NEAR(fields.centroid(fuel).x, 0.08 - length / 2, voxel);
}

TEST(Boxless, InAGameItsSteamIsWhite) {
    const Tank tank(no_box(voxel), vec3(0), game());
    brasa_emitter_def water = lump(), heat = smoke_block({0, 0.32, 0}, vec3(0.3F));
    water.target = tank.liquid();
    brasa_gas_def air = brasa_default_gas_def();
    put(air.size, vec3(0.64F));
    put(air.position, {0, 0.32, 0});
    air.voxel_size = 0.04F;
    air.detail = 1;
    heat.target = tank.rig.add(air);
    heat.temperature = 1300;
    tank.add(water);
    tank.add(heat);
    tank.rig.play(5);
    EXPECT_TRUE(tank.rig.read(heat.target).snapshot.has_dye());
}

TEST(Boxless, TheFloorSoaksItUpAndItsBricksGo) {
    brasa_liquid_def def = no_box(voxel);
    def.soak = 0.6F;
    const Tank tank(def, earth, Rig::that_waits());
    tank.add(block_between({0.12, 0, 0.12}, {0.2, 0.04, 0.2}));
    tank.step();
    EXPECT_GT(tank.rig.status(tank.liquid()).live_bricks, 0U);
    tank.step(40);
    EXPECT_EQ(tank.status().particles, 0U);
    EXPECT_EQ(tank.rig.status(tank.liquid()).live_bricks, 0U);
}

TEST(Boxless, ARestoredStateAndAResetGiveTheSameBits) {
    // With no floor of its own, its position does not matter.
    const auto make = [](float x) {
        brasa_liquid_def def = no_box(voxel);
        def.position[0] = x;
        Tank tank(def, earth, game());
        brasa_emitter_def thrown = lump();
        thrown.target = tank.liquid();
        put(thrown.velocity, {1, -3, 0});
        tank.add(thrown);
        return tank;
    };
    const Tank first = make(0), second = make(1);
    first.rig.play(7);
    EXPECT_EQ(restore(second.rig, save(first.rig)), "");
    for (const Tank* tank : {&first, &second}) tank->rig.play(4);
    EXPECT_TRUE(first.read().snapshot == second.read().snapshot);

    EXPECT_EQ(first.probe({0.2, 0.02, 0}).fuel, second.probe({0.2, 0.02, 0}).fuel);

    check(brasa_reset_gas(first.context(), first.liquid()));
    first.rig.play(1);
    EXPECT_EQ(first.status().particles, 8 * 8 * 8 * 8);
    EXPECT_GT(first.rig.read(first.liquid()).centroid(fuel).y, 0.25F);
}

}  // namespace
}  // namespace brasa::test
