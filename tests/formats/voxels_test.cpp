// What src/voxels does to a frame: the two fades, cropping, and the tiles that it lends to the C API.
#include <gmock/gmock.h>

#include <functional>
#include <random>

#include "brasa/brasa_render.h"
#include "formats/vdb/volume.hpp"
#include "voxels/fade.hpp"
#include "voxels/tiles.hpp"

namespace brasa::voxels {
namespace {

using glm::ivec3;

VoxelFrame smoke_in(const Box& box, int detail, const std::function<float(ivec3)>& smoke_at) {
    Block block{.first = box.first, .size = box.size()};
    for_each_voxel(box.first * detail, box.end * detail, [&](const ivec3& voxel) {
        block.scalars.push_back(glm::packHalf4x16({0, 0, smoke_at(voxel), 0}));
    });
    return {.detail = detail, .blocks = {block}, .domain = box};
}

/// Of the smoke, to that power.
double sum_of(const VoxelFrame& frame, int power = 1) {
    double sum = 0;
    for_each_filled(frame, [&](const ivec3& /*voxel*/, Texel texel) { sum += std::pow(unpack(texel)[smoke], power); });
    return sum;
}

// Values that are even from 0 to 1 have a mean of 1/2 and a variance of 1/12. An even blend of two has 1/24.
TEST(LoopFade, KeepsTheContrastOfUnrelatedFrames) {
    std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
    const auto noise = [&](ivec3 /*voxel*/) { return static_cast<float>(random() % 1000 + 1) / 1000; };
    const Box box{ivec3(-5), ivec3(15)};
    const VoxelFrame end = smoke_in(box, 2, noise), start = smoke_in(box, 2, noise);
    const VoxelFrame middle = fade_loop(end, start, 1, 3);
    const double count = 40 * 40 * 40, mean = sum_of(middle) / count;
    EXPECT_NEAR(mean, 0.5, 0.005);
    EXPECT_NEAR(sum_of(middle, 2) / count - mean * mean, 1.0 / 12, 0.002);
    EXPECT_FALSE(middle.has_velocity());
}

TEST(LoopFade, PassesBetweenTheTotalsOfFramesInOtherPlaces) {
    const auto ramp = [](ivec3 voxel) { return static_cast<float>(voxel.x + 20) / 32; };
    const VoxelFrame end = smoke_in({ivec3(-18), ivec3(2)}, 1, ramp), start = smoke_in({ivec3(-3), ivec3(20)}, 1, ramp);
    for (int index = 0; index < 3; ++index) {
        const double wanted = std::lerp(sum_of(end), sum_of(start), double{fade_share(index, 3)});
        EXPECT_NEAR(sum_of(fade_loop(end, start, index, 3)) / wanted, 1, 0.001);
    }
}

TEST(LoopFade, TakesEachDropWholeFromOneFrame) {
    const auto with_drops = [](Texel drop) {
        VoxelFrame frame = smoke_in({ivec3(0), ivec3(8)}, 1, [](ivec3 /*voxel*/) { return 1.0F; });
        frame.blocks[0].velocity.assign(512, drop << 48U);
        frame.blocks[0].cells.resize(512);
        return frame;
    };
    const std::vector<Texel> faded = fade_loop(with_drops(0x1234), with_drops(0xfedc), 1, 3).blocks.at(0).velocity;
    for (const Texel drop : {0x1234U, 0xfedcU})
        EXPECT_NEAR(static_cast<double>(std::ranges::count(faded, drop << 48U)), 256, 8);
}

TEST(LoopFade, RisesSymmetricallyAndEasesInAndOut) {
    for (int index = 0; index < 15; ++index) {
        EXPECT_LT(fade_share(index, 16), fade_share(index + 1, 16));
        EXPECT_NEAR(fade_share(index, 16) + fade_share(15 - index, 16), 1, 1e-6);
    }
    EXPECT_LT(fade_share(0, 16), 0.01);
    EXPECT_EQ(fade_share(0, 1), 0.5);
}

TEST(LoopFade, GivesEachRankAMixOfTheFramesOwnValues) {
    std::array blend{3.F, -7.F, 1e-3F, 3.F};
    match_histograms(std::array{8.F, 0.F, -4.F, 4.F}, std::array{0.F, 400.F, 0.F, 40.F}, 0.25F, blend);
    // The ranks are -3, 0, 13 and 106. Equal values share theirs.
    EXPECT_THAT(blend, testing::ElementsAre(59.5, -3, 0, 59.5));
}

TEST(Downsample, KeepsTheSmokesIntegralAndPlace) {
    const VoxelFrame fine = smoke_in({ivec3(-4), ivec3(5)}, 2, [](ivec3 voxel) { return voxel.x == -5 ? 27.F : 0.F; });
    const VoxelFrame coarse = downsample(fine, {ivec3(-8), ivec3(10)}, 3);
    EXPECT_EQ(coarse.voxel_size, 1.5);
    EXPECT_EQ(27 * sum_of(coarse), sum_of(fine));
    for_each_filled(coarse,
                    [&](const ivec3& voxel, Texel /*texel*/) { EXPECT_EQ(coarse.origin.x + 1.5 * voxel.x, -3); });
}

// A smoothstep hides half of its width. The band is 5 of the gas's own voxels, whatever voxels the frame has.
TEST(EdgeFade, TakesHalfABandFromAnOpenFace) {
    brasa_gas_def gas = brasa_default_gas_def();
    std::ranges::fill(gas.size, 2.F);
    gas.voxel_size = 0.05F;
    for (const int open : {BRASA_WALL_NEG_X, BRASA_WALL_NEG_Y, BRASA_WALL_POS_Z}) {
        for (const float edge_fade : {0.F, 1.F, 2.F}) {
            gas.walls = BRASA_WALL_ALL - open;
            gas.edge_fade = edge_fade;
            VoxelFrame frame = smoke_in({{-3, 4, 0}, {13, 20, 16}}, 2, [](ivec3 /*voxel*/) { return 1.F; });
            frame.voxel_size = 2.F / 16;
            fade_edges(frame, gas);
            EXPECT_NEAR(2 * sum_of(frame) / (32 * 32 * 32), 2 - edge_fade * 0.25 / 2, 0.001);
        }
    }
}

TEST(Crop, KeepsEveryFilledVoxelAndItsVelocity) {
    VoxelFrame frame = smoke_in({ivec3(-4), ivec3(20)}, 2, [](ivec3 voxel) {
        return voxel == ivec3(-1, 2, 3) ? 1.F : voxel == ivec3(39) ? 2.F : 0.F;
    });
    for_each_voxel(ivec3(-4), ivec3(20), [&](const ivec3& voxel) {
        frame.blocks[0].velocity.push_back(glm::packHalf4x16({voxel, 0}));
    });
    crop(frame);
    ASSERT_EQ(frame.blocks.size(), 2);
    EXPECT_EQ(frame.blocks[0].first, ivec3(-1, 1, 1));
    EXPECT_EQ(unpack(frame.blocks[0].scalars.at(voxel_index({1, 0, 1}, ivec3(2))))[smoke], 1);
    EXPECT_THAT(frame.blocks[1].velocity, testing::ElementsAre(glm::packHalf4x16({19, 19, 19, 0})));
    EXPECT_EQ(sum_of(frame), 3);
}

TEST(Sequence, LendsItsVoxelsInTheLayoutOfTheCApi) {
    const auto flame_shape = formats::open_volume({.built_in = "flame", .voxels = 40});
    std::map<std::array<int, 3>, glm::vec4> lent, held;
    flame_shape->view_tiles(0, [&](const brasa_voxels& tiles) {
        for (int i = 0; i < static_cast<int>(tiles.tile_count) * BRASA_TILE_VOXELS; ++i) {
            const int32_t* tile = &tiles.tiles[3 * (i / BRASA_TILE_VOXELS)];
            const glm::vec4 values(tiles.heat[i], 0, tiles.smoke != nullptr ? tiles.smoke[i] : 0, tiles.flame[i]);
            if (values == glm::vec4(0)) continue;
            lent[{16 * tile[0] + i % 16, 16 * tile[1] + i / 16 % 16, 16 * tile[2] + i / 256 % 16}] = values;
        }
    });
    for_each_filled(*flame_shape->frame(0), [&](const ivec3& at, Texel texel) {
        held[{at.x, at.y, at.z}] = unpack(texel);
    });
    EXPECT_GT(held.size(), 1000);
    EXPECT_TRUE(lent == held);
}

}  // namespace
}  // namespace brasa::voxels
