// Whole flows against each other and against known laws. The figures that they print are in docs/validation.md.
#include <numbers>

#include "gas/rig.hpp"

namespace brasa::test {
namespace {

constexpr double pi = std::numbers::pi;

struct Plume {
    float voxel_size;
    bool sparse = false;
    float fps = 60;
};

/// How far a hot plume's smoke has risen above its source, on average, after `seconds`.
float rise(const Plume& plume, float seconds) {
    Rig rig;
    rig.change_world([](brasa_world_def& world) { world.brick_budget = 256; });
    brasa_gas_def gas =
        plume.sparse
            ? unbounded_gas(plume.voxel_size)
            : box_gas(glm::ivec3(glm::round(vec3(1.92, 2.24F * seconds, 1.92) / plume.voxel_size)), plume.voxel_size);
    gas.walls = BRASA_WALL_NEG_Y;
    gas.cooling = 1;
    gas.smoke_decay = 0;
    rig.add(gas);
    brasa_emitter_def source = smoker({0, 0.4, 0}, 0.28F);
    source.temperature = 900;
    rig.add(source);
    rig.step(static_cast<int>(std::lround(seconds * plume.fps)), 1 / plume.fps);
    const float risen = rig.read().centroid(smoke).y - 0.4F;
    std::cout << plume.voxel_size << " m voxels, " << (plume.sparse ? "sparse, " : "dense, ") << plume.fps
              << " fps: " << risen << " m\n";
    return risen;
}

void expect_rises_agree(float voxel_size, float seconds) {
    const float usual = rise({voxel_size}, seconds);
    EXPECT_GT(usual, 0.2F);
    EXPECT_NEAR(rise({voxel_size, true}, seconds) / usual, 1, 0.15);
    EXPECT_NEAR(rise({voxel_size / 2}, seconds) / usual, 1, 0.15);
    EXPECT_NEAR(rise({voxel_size, false, 40}, seconds) / usual, 1, 0.15);
    EXPECT_NEAR(rise({voxel_size, false, 240}, seconds) / usual, 1, 0.15);
}

TEST(PlumeRise, AgreesAcrossStorageVoxelSizeAndFrameRate) {
    expect_rises_agree(0.08F, 1);
}

TEST(LongPlumeRise, AgreesAcrossStorageVoxelSizeAndFrameRate) {
    expect_rises_agree(0.04F, 1.5F);
}

/// The share of an inviscid Taylor-Green vortex's energy that is lost in 5 s. It fills a closed box of side pi.
double taylor_green_loss(int voxels, brasa_advection advection, int fps = 60) {
    Rig rig;
    const auto spacing = static_cast<float>(pi / voxels);
    brasa_gas_def gas = inert(box_gas({voxels, voxels, 4}, spacing));
    gas.position[0] = gas.position[1];
    gas.walls = BRASA_WALL_ALL;
    gas.advection = advection;
    rig.add(gas);
    rig.step();
    rig.write_velocity([](vec3 p) { return vec3(std::sin(p.x) * std::cos(p.y), -std::cos(p.x) * std::sin(p.y), 0); });
    const double before = rig.read().kinetic_energy();
    rig.step(5 * fps, 1 / static_cast<float>(fps));
    const double loss = 1 - rig.read().kinetic_energy() / before;
    std::cout << voxels << " voxels, " << fps << " fps, "
              << (advection == BRASA_ADVECTION_MACCORMACK ? "MacCormack: " : "semi-Lagrangian: ") << 100 * loss
              << "%\n";
    return loss;
}

TEST(TaylorGreen, MacCormackKeepsTheEnergy) {
    const double sharp = taylor_green_loss(32, BRASA_ADVECTION_MACCORMACK);
    EXPECT_GT(sharp, 0);
    EXPECT_LT(sharp, 0.08);
    EXPECT_LT(sharp, taylor_green_loss(32, BRASA_ADVECTION_SEMI_LAGRANGIAN) / 3);
}

// Advecting and then projecting throws away the part of each step that is a gradient. For this flow that is dt / 2 of
// the energy in each second, however fine the grid.
TEST(LongTaylorGreen, OnlyTheTimeStepsLossRemains) {
    for (const int fps : {60, 240}) {
        for (const int voxels : {32, 64, 128}) {
            const double sharp = taylor_green_loss(voxels, BRASA_ADVECTION_MACCORMACK, fps);
            EXPECT_NEAR(sharp, 1 - std::exp(-5.0 / (2 * fps)), 0.012);
            EXPECT_GT(taylor_green_loss(voxels, BRASA_ADVECTION_SEMI_LAGRANGIAN, fps), 1.5 * sharp);
        }
    }
}

}  // namespace
}  // namespace brasa::test
