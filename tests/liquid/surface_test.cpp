// The surface that is drawn and baked.
#include <gtest/gtest.h>

#include "formats/vdb/level_set.hpp"
#include "liquid/tank.hpp"

namespace brasa::test {
namespace {

constexpr float voxel = 0.02F;

TEST(LiquidSurface, AFilmOnTheFloorThatIsUnderHalfAVoxelDeepShowsAndIsInTheMesh) {
    const Tank tank(closed_box({16, 8, 16}, voxel));
    tank.add(block_between({0.08, 0, 0.08}, {0.24, 0.03, 0.24}));
    tank.step(60);
    ASSERT_LT(tank.volume() / (0.32 * 0.32), 0.45 * voxel);
    const formats::LevelSet levels = formats::find_level_set(tank.read().snapshot);
    int wet = 0;
    voxels::for_each_voxel(ivec3(0), {16, 1, 16}, [&](const ivec3& at) { wet += levels.at(at) < 0 ? 1 : 0; });
    EXPECT_GT(wet, 16 * 16 / 2);
}

TEST(LiquidSurface, ABallKeepsItsRadiusToAFractionOfAVoxel) {
    for (const float radius : {3 * voxel, 6 * voxel}) {
        const Tank tank(closed_box(ivec3(20), voxel), vec3(0));
        brasa_emitter_def ball = block_between(vec3(0), vec3(20 * voxel));
        ball.shape = BRASA_SHAPE_SPHERE;
        ball.radius = radius;
        tank.add(ball);
        tank.step();
        EXPECT_NEAR(std::cbrt(tank.read().volume() / tank.volume()) * radius, radius, 1.2 * voxel * voxel / radius);
    }
}

}  // namespace
}  // namespace brasa::test
