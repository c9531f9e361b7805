// What a ray sees of smoke and flame, against answers known on paper.
#include <gmock/gmock.h>

#include "render/black_body.hpp"
#include "render/studio.hpp"
#include "support/device.hpp"

namespace brasa::test {
namespace {

using March = Studio;

const vec3 smoke(1, 0, 0), flame(0, 1, 1);

TEST_F(March, AGasSlabObeysBeerLambertAtAnyStep) {
    add_gas_slab(BRASA_STORAGE_DENSE, 1, 2);
    for (const float ray_step : {0.05F, 0.75F, 3.0F, 16.0F}) {
        renderer.ray_step = ray_step;
        EXPECT_NEAR((1 - draw().middle().a) / std::exp(-1.6), 1, 0.01) << ray_step;
    }
}

TEST_F(March, AVolumeShowsAfterTheFirstCommandsWereDiscarded) {
    add(plain_volume(), block(vec3(1), smoke));
    struct Abandoned : std::exception {};
    const auto abandon = [&](VkCommandBuffer commands) {
        check(brasa_cmd_light(context(), commands, &camera));
        throw Abandoned();
    };
    check(brasa_set_renderer(context(), &renderer));
    EXPECT_THROW(device().run(abandon), Abandoned);
    check(brasa_begin_frame(context()));
    EXPECT_NEAR((1 - draw().middle().a) / std::exp(-1.0), 1, 0.01);
}

TEST_F(March, GasesOfAnyStorageAndDetailAndVolumesAllDimOneRay) {
    add_gas_slab(BRASA_STORAGE_DENSE, 1, 0.25F);
    add_gas_slab(BRASA_STORAGE_BRICKS, 2, 0.5F);
    add_gas_slab(BRASA_STORAGE_BRICKS, 2, 0.125F);
    add(plain_volume(), block(vec3(1), smoke));
    renderer.ray_step = 0.25F;
    EXPECT_NEAR((1 - draw().middle().a) / std::exp(-1.7), 1, 0.01);
}

// A smoothstep hides half of its width, so a fade of 2 voxels takes 0.1 m from the one open face.
TEST_F(March, GasFadesTowardAnOpenFaceUnlessToldNotTo) {
    for (const float edge_fade : {0.0F, 0.4F}) {
        const float before = -std::log(1 - draw().middle().a);
        add_gas_slab(BRASA_STORAGE_DENSE, 2, 1, [&](brasa_gas_def& gas) {
            gas.walls = BRASA_WALL_ALL & ~BRASA_WALL_NEG_Z;
            gas.edge_fade = edge_fade;
        });
        EXPECT_NEAR(-std::log(1 - draw().middle().a) - before, edge_fade == 0 ? 0.8 : 0.7, 0.015);
    }
}

// Its faces are where tiles end, so half of each filtered edge lies in tiles that were never given.
TEST_F(March, ATurnedVolumeObeysBeerLambertWithEitherFilter) {
    renderer.quality = BRASA_QUALITY_EXACT;
    brasa_volume_def def = plain_volume();
    def.rotation[1] = 20;
    def.scale = 1.25F;
    add(def, block(vec3(2), smoke));
    renderer.ray_step = 0.5F;
    for (const brasa_filter filter : {BRASA_FILTER_LINEAR, BRASA_FILTER_CUBIC}) {
        renderer.filter = filter;
        EXPECT_NEAR((1 - draw(8).middle().a) / std::exp(-2 / std::cos(glm::radians(20.0))), 1, 0.005) << filter;
    }
}

// A sheet of one voxel shows each filter's own weights: a tent, and a B-spline of 2/3 and 1/6.
TEST_F(March, EachFilterHasItsTextbookShape) {
    add(
        plain_volume(), [](vec3 at) { return at.x > 0 && at.x < 0.0625F && std::abs(at.z) < 0.5F ? smoke : vec3(0); },
        32, 0.0625F);
    renderer.ray_step = 0.25F;
    const auto depths = [&] {
        const Shot shot = draw();
        return std::array{-std::log(1 - shot.at(15, 9).a), -std::log(1 - shot.at(16, 9).a),
                          -std::log(1 - shot.at(17, 9).a)};
    };
    EXPECT_THAT(depths(), testing::Pointwise(testing::FloatNear(0.01F), std::array{0.0F, 1.0F, 0.0F}));
    renderer.filter = BRASA_FILTER_CUBIC;
    EXPECT_THAT(depths(), testing::Pointwise(testing::FloatNear(0.01F), std::array{1 / 6.0F, 2 / 3.0F, 1 / 6.0F}));
}

TEST_F(March, ACameraInsideSeesOnlyTheSmokeBeforeIt) {
    add(plain_volume(), block(vec3(1.5F), smoke));
    camera.projection = BRASA_PROJECTION_PERSPECTIVE;
    camera.fov = 1;
    put(camera.position, {0, 0, 0.25});
    renderer.ray_step = 0.25F;
    EXPECT_NEAR((1 - draw().middle().a) / std::exp(-1), 1, 0.01);
}

// Drawn one over the other, the flame would be whole, or dimmed by all of the smoke.
TEST_F(March, AFlameAndSmokeInOnePlaceAreMixed) {
    add(plain_volume(), block(vec3(1), flame));
    renderer.ray_step = 0.25F;
    const float alone = draw().middle().r;
    brasa_volume_def thick = plain_volume();
    thick.extinction = 2;
    add(thick, block(vec3(1), smoke));
    EXPECT_NEAR(draw().middle().r / alone, (1 - std::exp(-2)) / 2, 0.01);
}

TEST_F(March, SmokeHidesAFireBehindItAndNotOneBeforeIt) {
    brasa_volume_def fire = plain_volume();
    fire.position[2] = 2;
    const brasa_volume moved = add(fire, block(vec3(1), flame));
    renderer.ray_step = 0.25F;
    const float alone = draw().middle().r;
    add(plain_volume(), block(vec3(1), smoke));
    EXPECT_NEAR(draw().middle().r / alone, 1, 0.01);
    fire.position[2] = -1000;
    check(brasa_set_volume(context(), moved, &fire));
    EXPECT_NEAR(draw().middle().r / alone, std::exp(-1), 0.01);
}

TEST_F(March, SkippingEmptySpaceChangesNothingThatShows) {
    add_sun({1, -1, 0});
    brasa_volume_def def = plain_volume();
    put(def.smoke_colour, vec3(0.8F));
    const auto two_balls = [](vec3 at) { return ball(0.2F, smoke)(at - 0.6F) + ball(0.2F, 0.4F * flame)(at + 0.6F); };
    add(def, two_balls, 64, 0.03125F);
    renderer.ray_step = 0.3F;
    const Shot skipped = draw();
    EXPECT_GT(skipped.mean().a, 0.003F);
    renderer.skip_empty = 0;
    EXPECT_LT(draw().largest_difference(skipped), 0.01F);
}

// The values are CIE 1931's; 2856 K is illuminant A. At 1000 K the colour lies outside sRGB.
TEST_F(March, FlamesHaveABlackBodysChromaticity) {
    brasa_volume_def def = plain_volume();
    const brasa_volume volume = add(def, block(vec3(2), flame));
    put(camera.position, {0, 0, 0.5});
    const Picture wall = painted([](uint32_t, uint32_t) { return vec4(1); }, 1);
    target.depth = wall.view();
    const auto seen = [&](float kelvin) {
        def.temperature = kelvin;
        check(brasa_set_volume(context(), volume, &def));
        const vec3 xyz =
            glm::mat3(0.4124, 0.2126, 0.0193, 0.3576, 0.7152, 0.1192, 0.1805, 0.0722, 0.9505) * vec3(draw().middle());
        return glm::vec2(xyz) / (xyz.x + xyz.y + xyz.z);
    };
    EXPECT_LT(glm::distance(seen(2856), {0.4476, 0.4074}), 0.003);
    EXPECT_LT(glm::distance(seen(2000), {0.527, 0.413}), 0.005);
    EXPECT_LT(glm::distance(seen(1000), {0.653, 0.344}), 0.025);
    EXPECT_LT(glm::distance(render::black_body_xy(1000), {0.653, 0.344}), 0.005);
}

TEST_F(March, ARampReplacesTheHueAndKeepsTheBrightness) {
    brasa_volume_def def = plain_volume();
    def.temperature = 1500;
    const brasa_volume volume = add(def, block(vec3(2), flame));
    const float natural = draw().middle().r;
    def.flame_ramp = {2, {{1000, {0, 0, 1}}, {3000, {0, 1, 0}}}};
    check(brasa_set_volume(context(), volume, &def));
    EXPECT_LT(glm::distance(vec3(draw().middle()) / natural, vec3(0, 0.25, 0.75)), 0.01F);
}

TEST_F(March, AThinSkinShinesAlikeAtAnyStep) {
    brasa_volume_def def = plain_volume();
    def.flame_edge = 0.05F;
    add(def, [](vec3 at) { return vec3(0, 1, std::max(1 - 2 * std::abs(at.z), 0.0F)); });
    renderer.ray_step = 0.1F;
    const float fine = draw().middle().r;
    renderer.ray_step = 2;
    const Shot coarse = draw();
    for (uint32_t x = 8; x < 24; ++x) EXPECT_NEAR(coarse.at(x, 16).r / fine, 1, 0.2) << x;
}

TEST_F(March, BadVoxelsAreRefusedAndTheOldOnesKept) {
    const brasa_volume volume = add(plain_volume(), block(vec3(1), smoke));
    const Shot before = draw();
    std::vector<float> values(2 * BRASA_TILE_VOXELS, 1);
    std::array<int32_t, 6> tiles{0, 0, 0, 1, 0, 0};
    brasa_voxels voxels{
        sizeof voxels, 2, tiles.data(), values.data(), nullptr, nullptr, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    const auto expect_refusal = [&](auto& field, auto bad, const char* cause) {
        const auto good = std::exchange(field, bad);
        EXPECT_EQ(brasa_set_volume_voxels(context(), volume, &voxels), BRASA_ERROR_ARGUMENT);
        EXPECT_THAT(brasa_last_error(), testing::HasSubstr(cause));
        field = good;
    };
    expect_refusal(values[5000], NAN, "smoke holds nan in tile 1");
    expect_refusal(values[0], -1.0F, "smoke holds -1 in tile 0");
    expect_refusal(tiles[3], 0, "where an earlier one is");
    expect_refusal(tiles[1], INT32_MIN, "beyond BRASA_MAX_TILE_INDEX");
    expect_refusal(voxels.axes[1][1], 0.0F, "all three dimensions");
    expect_refusal(voxels.origin[0], INFINITY, "must be finite");
    expect_refusal(voxels.tiles, nullptr, "tiles is null");
    EXPECT_EQ(draw().largest_difference(before), 0);

    check(brasa_destroy_volume(context(), volume));
    EXPECT_EQ(brasa_set_volume_voxels(context(), volume, &voxels), BRASA_ERROR_STALE_HANDLE);
    EXPECT_EQ(draw().mean(), vec4(0));
}

}  // namespace
}  // namespace brasa::test
