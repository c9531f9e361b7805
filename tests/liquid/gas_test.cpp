// What liquids do to gas.
#include <gtest/gtest.h>

#include "liquid/tank.hpp"

namespace brasa::test {
namespace {

constexpr float voxel = 0.04F;

class WithGas : public InEachStorage {
protected:
    /// A block of liquid that hangs still, in the middle of a box of air.
    static Tank hang(const std::function<void(brasa_liquid_def&)>& change = {}) {
        brasa_liquid_def def = closed_box(ivec3(12), voxel);
        put(def.position, {0, 0.32, 0});
        if (change) change(def);
        Tank tank(def, vec3(0));
        brasa_emitter_def block = block_between({-0.16, 0.16, -0.16}, {0.16, 0.48, 0.16});
        block.target = tank.liquid();
        tank.add(block);
        return tank;
    }

    /// Fills the air once.
    static void fill(const Tank& tank, brasa_gas gas, float temperature, vec3 position, vec3 size) {
        brasa_emitter_def block = smoke_block(position, size);
        block.target = gas;
        block.smoke = 0;
        block.temperature = temperature;
        tank.add(block);
    }
};

INSTANTIATE_TEST_SUITE_P(, WithGas, both_storages, storage_name);

TEST_P(WithGas, WindGoesAroundALiquid) {
    const Tank tank = hang();
    brasa_gas_def def = air({32, 16, 16}, voxel);
    def.wind[0] = 1;
    // Bricks are only where there is smoke.
    brasa_emitter_def haze = smoke_block({0, 0.32, 0}, vec3(2));
    haze.target = tank.rig.add(def);
    tank.add(haze);
    tank.step(15);
    const Fields gas = tank.rig.read();
    EXPECT_LT(glm::length(gas.velocity_at({0, 0.32, 0})), 0.25F);
    EXPECT_GT(gas.velocity_at({0, 0.32, 0.26}).x, 1.02F);
}

TEST_P(WithGas, WaterTakesTheHeatOfTheGasThatItTouchesAndMakesWhiteSteam) {
    const Tank tank = hang();
    brasa_gas_def def = air(ivec3(16), voxel);
    put(def.smoke_colour, vec3(0.1F));
    fill(tank, tank.rig.add(def), 1300, {0, 0.32, 0}, vec3(1));
    tank.step(3);
    const Fields gas = tank.rig.read();
    const vec3 inside(0, 0.32, 0), beside(0.18, 0.34, 0.02), away(0.3, 0.6, 0.3);
    EXPECT_EQ(gas.scalars_at(inside), vec4(0));
    EXPECT_LT(gas.scalars_at(beside)[heat], 0.6F);
    EXPECT_NEAR(gas.scalars_at(beside)[heat] + gas.scalars_at(beside)[smoke], 1, 0.05);
    EXPECT_NEAR(gas.scalars_at(away)[heat], 1, 0.02);
    EXPECT_EQ(gas.scalars_at(away)[smoke], 0);
    ASSERT_TRUE(gas.snapshot.has_dye());
    float whitest = 0;
    for (const voxels::Block& block : gas.snapshot.blocks) {
        for (const voxels::Texel dye : block.dye) whitest = std::max(whitest, voxels::unpack(dye).r);
    }
    EXPECT_GT(whitest, 0.9F);
}

TEST_P(WithGas, AFlameSpreadsOverOilAndUnlitOilGivesNothing) {
    for (const bool is_lit : {false, true}) {
        const Tank tank = hang([](brasa_liquid_def& oil) { oil.fuel_rate = 0.3F; });
        brasa_gas_def def = air(ivec3(16), voxel);
        def.burn_rate = 5;
        const brasa_gas gas = tank.rig.add(def);
        if (is_lit) fill(tank, gas, 1800, {-0.12, 0.53, 0}, vec3(0.1F));
        tank.step(25);
        const float burning = tank.rig.read().scalars_at({0.06, 0.52, 0})[flame];
        EXPECT_EQ(burning > 0.02F, is_lit) << burning;
    }
}

}  // namespace
}  // namespace brasa::test
