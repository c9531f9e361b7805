// Variable density, and the other keys that fitted defaults switch on.
#include "gas/rig.hpp"

namespace brasa::test {
namespace {

constexpr float voxel = 0.05F, gravity = 9.81F, ambient = 293;

class VariableDensity : public InEachStorage {
protected:
    /// Of a ball of gas in still air, in g, once that has settled.
    static float acceleration(float kelvin, float smoke_weight) {
        constexpr float dt = 0.002F;
        Rig rig;
        brasa_gas_def gas = air({32, 32, 32}, voxel);
        gas.variable_density = 1;
        gas.buoyancy = 1;
        gas.smoke_weight = smoke_weight;
        gas.pressure_cycles = 3;
        rig.add(gas);
        brasa_emitter_def ball = smoker({0, 0.8F, 0}, 6 * voxel);
        ball.temperature = kelvin;
        ball.once = 1;
        rig.add(ball);
        rig.step(10, dt);
        const float before = rig.read().velocity_at({0, 0.8F, 0}).y;
        rig.step(2, dt);
        return (rig.read().velocity_at({0, 0.8F, 0}).y - before) / (2 * dt * gravity);
    }

    /// A ball must also push half its volume of air aside (Lamb, Hydrodynamics, section 92).
    static float law(float density) { return (1 - density) / (density + 0.5F); }
};

// At constant density these would be 2, 1.33 and 1.4 times as much. A light ball's blurred edge leaves its middle fast.
TEST_P(VariableDensity, ABallGathersSpeedAsItsOwnMassAndTheAddedMassAllow) {
    EXPECT_NEAR(acceleration(4 * ambient, 0) / law(0.25F), 1, 0.25);
    EXPECT_NEAR(acceleration(2 * ambient, 0) / law(0.5F), 1, 0.12);
    EXPECT_NEAR(acceleration(ambient, 0.6F) / law(1.6F), 1, 0.08);
}

TEST_P(VariableDensity, LeavesAnotherGasAsItWas) {
    const auto run = [](bool has_neighbour) {
        Rig rig;
        brasa_gas_def def = box_gas({16, 16, 16}, voxel);
        def.storage = GetParam();
        def.pressure_cycles = 2;
        const brasa_gas plain = rig.add(def);
        def.variable_density = 1;
        if (has_neighbour) rig.add(def);
        rig.add(burner({0, 0.2F, 0}, 0.15F));
        rig.step(4);
        return rig.read(plain);
    };
    EXPECT_TRUE(same_voxels(run(true), run(false)));
}

INSTANTIATE_TEST_SUITE_P(, VariableDensity, both_storages, storage_name);

TEST(VariableDensityInAPool, IsTheSameWhetherOrNotThePoolHadToGrow) {
    const auto run = [](float budget, uint32_t& growth) {
        Rig rig = Rig::that_waits();
        rig.change_world([&](brasa_world_def& world) { world.brick_budget = budget; });
        brasa_gas_def gas = box_gas({80, 16, 16}, voxel);
        gas.storage = BRASA_STORAGE_BRICKS;
        gas.variable_density = 1;
        gas.wind[0] = 15;
        rig.add(gas);
        rig.add(burner({-1.8F, 0.4F, 0}, 0.1F));
        rig.step();
        const uint32_t before = rig.status().pool_bricks;
        rig.step(10);
        growth = rig.status().pool_bricks - before;
        return rig.read();
    };
    uint32_t growth = 0;
    const Fields grown = run(1, growth);
    EXPECT_GT(growth, 0);
    EXPECT_TRUE(same_voxels(grown, run(8, growth)));
    EXPECT_EQ(growth, 0);
}

/// A still cube of smoke of density 2 and heat 2, a quarter of a second later.
Fields cooled(const std::function<void(brasa_gas_def&)>& change) {
    Rig rig;
    brasa_gas_def gas = inert(box_gas({16, 16, 16}, voxel));
    change(gas);
    rig.add(gas);
    brasa_emitter_def block = smoke_block({0, 0.4F, 0}, vec3(0.5F));
    block.smoke = 2;
    block.temperature = ambient + 2000;
    rig.add(block);
    rig.step(1 + 15);
    return rig.read();
}

TEST(Insulation, SlowsCoolingInsideSmokeButNotAtItsSurface) {
    const Fields fields = cooled([](brasa_gas_def& gas) {
        gas.cooling = 8;
        gas.insulation = 1.5F;
        gas.turbulence_size = 10 * voxel;
    });
    EXPECT_NEAR(fields.peak(heat), 2 * std::exp(-8 / (1 + 1.5 * 2) / 4), 0.01);
    EXPECT_NEAR(fields.scalars_at({0.225F, 0.425F, 0.025F})[heat], 2 * std::exp(-8.0 / 4), 0.1);
}

// dT/dt = -k T^4.
TEST(Radiation, CoolsAsTheFourthPower) {
    EXPECT_NEAR(cooled([](brasa_gas_def& gas) { gas.radiation = 3; }).peak(heat),
                std::cbrt(1 / (1.0 / 8 + 3 * 3 / 4.0)), 0.005);
}

TEST(Drag, SlowsAnEddyExponentially) {
    const auto energy = [](float drag) {
        Rig rig;
        brasa_gas_def gas = inert(box_gas({16, 16, 4}, voxel));
        gas.position[0] = gas.position[1];
        gas.walls = BRASA_WALL_ALL;
        gas.drag = drag;
        rig.add(gas);
        rig.step();
        rig.write_velocity([](vec3 place) {
            const vec3 p = place * (glm::pi<float>() / (16 * voxel));
            return 0.1F * vec3(std::sin(p.x) * std::cos(p.y), -std::cos(p.x) * std::sin(p.y), 0);
        });
        rig.step(15);
        return rig.read().kinetic_energy();
    };
    EXPECT_NEAR(energy(2) / energy(0), std::exp(-2 * 2 / 4.0), 0.01);
}

TEST(Thickness, MakesAPlaneASlab) {
    Rig rig;
    rig.add(inert(box_gas({16, 16, 16}, voxel)));
    brasa_emitter_def sheet = smoke_block({0, 0.4F, 0}, {0.4F, 9, 0.4F});
    sheet.shape = BRASA_SHAPE_PLANE;
    sheet.thickness = 0.2F;
    rig.add(sheet);
    rig.step();
    EXPECT_NEAR(rig.read().amount(smoke) / (0.4 * 0.2 * 0.4), 1, 0.05);
}

/// Of the sideways flow that turbulence makes in hot gas that a wind carries 4 voxels in a step, after 8 steps.
float stirring(float eddy_life) {
    Rig rig;
    brasa_gas_def gas = inert(box_gas({64, 16, 16}, voxel));
    gas.wind[0] = 4 * voxel / step_seconds;
    gas.turbulence = 5;
    gas.turbulence_size = 3 * voxel;
    gas.eddy_life = eddy_life;
    rig.add(gas);
    brasa_emitter_def block = smoke_block({0, 0.4F, 0}, vec3(4));
    block.temperature = ambient + 1000;
    rig.add(block);
    rig.step(1 + 8);
    float squares = 0;
    rig.read().each_velocity([&](vec3 place, vec3 faces) { squares += place.x > 0.2F ? faces.y * faces.y : 0; });
    return std::sqrt(squares);
}

// Pushes that keep their direction add up as 8, and those that do not as at most its root.
TEST(EddyLife, MakesSwirlsRideTheFlow) {
    EXPECT_GT(stirring(1) / stirring(0), 2);
}

}  // namespace
}  // namespace brasa::test
