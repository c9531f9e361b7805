// The gas among a host's own pixels: depth, background, haze and half resolution.
#include <gmock/gmock.h>

#include <glm/gtc/matrix_transform.hpp>

#include "render/studio.hpp"
#include "support/device.hpp"

namespace brasa::test {
namespace {

using Composite = Studio;

const vec3 smoke(1, 0, 0);

TEST_F(Composite, AnObjectInsideSmokeIsHiddenByExactlyTheSmokeBeforeIt) {
    renderer.quality = BRASA_QUALITY_EXACT;
    add_gas_slab(BRASA_STORAGE_DENSE, 1, 2);
    const Picture white = painted([](uint32_t, uint32_t) { return vec4(1); });
    const auto sunk = [](uint32_t x) { return static_cast<float>(x) / 20 - 0.3F; };
    const Picture slope = painted([&](uint32_t x, uint32_t) { return vec4(3.6F + sunk(x)); }, 1);
    target.background = white.view();
    target.depth = slope.view();
    for (const float ray_step : {0.75F, 5.0F}) {
        renderer.ray_step = ray_step;
        const Shot shot = draw();
        for (uint32_t x = 4; x < 28; ++x)
            EXPECT_NEAR(shot.at(x, 16).r / std::exp(-2 * std::clamp(sunk(x), 0.0F, 0.8F)), 1, 0.003) << x;
    }
}

// glm's projections make the depth buffers.
TEST_F(Composite, EveryKindOfDepthBufferGivesTheSamePicture) {
    add(plain_volume(), block(vec3(1.6F), smoke));
    const auto seen = [&](const glm::mat4& projection, brasa_depth_kind kind, float far_plane) {
        const vec4 clip = projection * vec4(0, 0, -4.2F, 1);
        const Picture depth = painted([&](uint32_t, uint32_t) { return vec4(clip.z / clip.w); }, 1);
        target.depth = depth.view();
        target.depth_kind = kind;
        target.near_plane = 0.5F;
        target.far_plane = far_plane;
        return -std::log(1 - draw().at(24, 16).a);
    };
    renderer.ray_step = 0.25F;
    EXPECT_NEAR(seen(glm::orthoRH_ZO(-1.0F, 1.0F, -1.0F, 1.0F, 0.5F, 50.0F), BRASA_DEPTH_STANDARD, 50), 1, 0.01);
    EXPECT_NEAR(seen(glm::orthoRH_ZO(-1.0F, 1.0F, -1.0F, 1.0F, 50.0F, 0.5F), BRASA_DEPTH_REVERSED, 50), 1, 0.01);

    camera.projection = BRASA_PROJECTION_PERSPECTIVE;
    const float slant = std::hypot(1.0F, std::tan(glm::radians(camera.fov) / 2) * 8.5F / 16);
    EXPECT_NEAR(seen(glm::perspectiveRH_ZO(1.0F, 1.0F, 0.5F, 50.0F), BRASA_DEPTH_STANDARD, 50), slant, 0.007);
    EXPECT_NEAR(seen(glm::perspectiveRH_ZO(1.0F, 1.0F, 50.0F, 0.5F), BRASA_DEPTH_REVERSED, 50), slant, 0.007);
    EXPECT_NEAR(seen(glm::perspectiveRH_ZO(1.0F, 1.0F, 1e9F, 0.5F), BRASA_DEPTH_REVERSED, 0), slant, 0.007);
}

TEST_F(Composite, TheNearPlaneCutsGasAndVolumes) {
    const auto optical_depth = [&](float near_plane, uint32_t x = 16) {
        target.near_plane = near_plane;
        return -std::log(1 - draw().at(x, 16).a);
    };
    // It lies from 3.2 to 4.8 m along the view.
    const brasa_volume volume = add(plain_volume(), block(vec3(1.6F), smoke));
    renderer.ray_step = 0.25F;
    EXPECT_NEAR(optical_depth(3), 1.6, 0.03);
    EXPECT_NEAR(optical_depth(4.3F), 0.5, 0.015);
    EXPECT_EQ(optical_depth(5), 0);

    // Without perspective, the plane may lie behind the camera.
    put(camera.position, {0, 0, -1});
    put(camera.target, {0, 0, -2});
    EXPECT_NEAR(optical_depth(-0.7F), 0.5, 0.015);

    // In perspective it is flat, and `depth` is still measured from the eye.
    put(camera.position, {0, 0, 4});
    camera.projection = BRASA_PROJECTION_PERSPECTIVE;
    const float slant = std::hypot(1.0F, std::tan(glm::radians(camera.fov) / 2) * 8.5F / 16);
    const Picture wall = painted([&](uint32_t, uint32_t) { return vec4(4.2F * slant); }, 1);
    target.depth = wall.view();
    EXPECT_NEAR(optical_depth(3.7F, 24), 0.5 * slant, 0.004);
    EXPECT_EQ(optical_depth(4.5F, 24), 0);

    // From 3.6 to 4.4 m.
    check(brasa_destroy_volume(context(), volume));
    add_gas_slab(BRASA_STORAGE_DENSE, 1, 2);
    EXPECT_NEAR(optical_depth(3.9F, 24), 2 * 0.3 * slant, 0.005);
}

TEST_F(Composite, RowsDrawnApartAreThoseOfTheWholePicture) {
    add(plain_volume(), ball(0.7F, smoke));
    const Picture ramp = painted([](uint32_t x, uint32_t y) { return vec4(x, y, 0, 1); });
    target.background = ramp.view();
    for (const bool halves : {false, true}) {
        const auto draw_rows = [&](uint32_t first, uint32_t count) {
            const Picture colour = painted([](uint32_t, uint32_t) { return vec4(7); });
            const Picture half = painted([](uint32_t, uint32_t) { return vec4(7); });
            target.width = target.height = side - 1;
            target.colour = colour.view();
            target.half_colour = halves ? half.view() : VK_NULL_HANDLE;
            target.first_row = first;
            target.row_count = count;
            device().run(
                [&](VkCommandBuffer commands) { check(brasa_cmd_render(context(), commands, &camera, &target)); });
            return Shot{side, colour.read()};
        };
        const Shot whole = draw_rows(0, 0);
        for (const auto& [first, end] : {std::pair(0U, 9U), {9U, 14U}, {14U, 15U}, {15U, side - 1}}) {
            Shot expected = whole;
            std::fill_n(expected.pixels.begin(), first * side, vec4(7));
            std::fill_n(expected.pixels.rbegin(), (side - end) * side, vec4(7));
            EXPECT_EQ(draw_rows(first, end - first).largest_difference(expected), 0) << first << ' ' << halves;
        }
    }
}

TEST_F(Composite, GasIsLaidOverTheHostsImageInPlaceWithinTheRegionGiven) {
    add(plain_volume(), block(vec3(1), smoke));
    const Picture colour = painted([](uint32_t, uint32_t) { return vec4(2, 1, 0, 1); });
    const Picture reactive = painted([](uint32_t, uint32_t) { return vec4(0); }, 1);
    target.width = target.height = side / 2;
    target.colour = target.background = colour.view();
    target.reactive = reactive.view();
    device().run([&](VkCommandBuffer commands) { check(brasa_cmd_render(context(), commands, &camera, &target)); });
    const Shot shot{side, colour.read()};
    const float passes = std::exp(-1.0F);
    EXPECT_LT(glm::distance(shot.at(8, 8), vec4(2 * passes, passes, 0, 1)), 0.01F);
    EXPECT_EQ(shot.at(1, 1), vec4(2, 1, 0, 1));
    EXPECT_EQ(shot.at(17, 17), vec4(2, 1, 0, 1));
    EXPECT_NEAR(reactive.read()[8 * side + 8].x, 1 - passes, 0.01);
}

TEST_F(Composite, APixelOffsetMovesThePicture) {
    add(plain_volume(), ball(0.5F, smoke));
    renderer.ray_step = 0.1F;
    const Shot centred = draw();
    target.pixel_offset[0] = 3;
    target.pixel_offset[1] = -2;
    EXPECT_NEAR(draw().at(19, 14).a, centred.at(22, 12).a, 0.003);
    EXPECT_GT(std::abs(centred.at(19, 14).a - centred.at(22, 12).a), 0.1F);
}

// Air whose density falls evenly along x is a prism: it turns a ray by the index's slope times the path.
TEST_F(Composite, HotAirBendsTheBackgroundAsAPrismDoes) {
    constexpr float slope = 0.4F, haze = 100, path = 1, behind = 5;
    brasa_volume_def def = plain_volume();
    def.temperature = 2 * 293;
    def.haze = haze;
    add(def, [](vec3 at) { return vec3(0, 2 * std::abs(at.z) < path ? 1 / (0.5F - slope * at.x) - 1 : 0, 0); });
    const Picture ramp = painted([](uint32_t x, uint32_t) { return vec4(static_cast<float>(x), 0, 0, 1); });
    // Something near stands in the top half, where those rays would land.
    const Picture wall = painted([](uint32_t x, uint32_t y) { return vec4(x < 16 && y < 16 ? 1 : 4 + behind); }, 1);
    target.background = ramp.view();
    target.depth = wall.view();
    const float pixels = 3 * 2.8e-4F * haze * slope * path * behind * 16;
    const Shot bent = draw();
    EXPECT_NEAR((16 - bent.at(16, 20).r) / pixels, 1, 0.06);
    EXPECT_NEAR(bent.at(16, 10).r, 16, 0.02);
    EXPECT_EQ(bent.at(15, 10).r, 15);
    renderer.haze = 0;
    EXPECT_EQ(draw().at(16, 20).r, 16);
}

TEST_F(Composite, HalfResolutionIsCloseAndKeepsThinObjectsSharp) {
    add(
        plain_volume(), [](vec3 at) { return smoke * std::exp(-6 * glm::dot(at, at)); }, 32, 0.0625F);
    // Poles one pixel wide, on a column that the half-resolution rays take and on one that they miss.
    const Picture poles = painted([](uint32_t x, uint32_t) { return vec4(x == 14 || x == 19 ? 1 : 9); }, 1);
    const Picture half = picture(4, side / 2);
    target.depth = poles.view();
    const Shot full = draw();
    target.half_colour = half.view();
    const Shot enlarged = draw();
    EXPECT_LT(enlarged.largest_difference(full), 0.05F);
    EXPECT_GT(enlarged.largest_difference(full), 0);
    EXPECT_GT(enlarged.at(15, 16).a, 0.4F);
    EXPECT_EQ(enlarged.at(14, 16).a, 0);
    EXPECT_EQ(enlarged.at(19, 16).a, 0);
}

TEST_F(Composite, BadTargetsAreRefused) {
    const Picture image = picture();
    target = {.struct_size = sizeof target,
              .width = side,
              .height = side,
              .colour = image.view(),
              .depth = image.view(),
              .depth_kind = BRASA_DEPTH_REVERSED,
              .near_plane = 1};
    camera.projection = BRASA_PROJECTION_PERSPECTIVE;
    const auto expect_refusal = [&](auto& field, auto bad, const char* cause) {
        const auto good = std::exchange(field, bad);
        device().run([&](VkCommandBuffer commands) {
            EXPECT_EQ(brasa_cmd_render(context(), commands, &camera, &target), BRASA_ERROR_ARGUMENT);
        });
        EXPECT_THAT(brasa_last_error(), testing::HasSubstr(cause));
        field = good;
    };
    expect_refusal(target.width, 0U, "0 x 32 pixels");
    expect_refusal(target.colour, VK_NULL_HANDLE, "colour view is null");
    expect_refusal(target.half_colour, image.view(), "the same view");
    expect_refusal(target.depth_kind, 3, "depth_kind is 3");
    expect_refusal(target.near_plane, 0.0F, "0 < near < far");
    expect_refusal(target.near_plane, -1.0F, "0 or more in perspective");
    expect_refusal(target.first_row, side, "the target has 32 rows");
    expect_refusal(target.row_count, side + 1, "the target has 32 rows");
    expect_refusal(target.far_plane, 0.5F, "0 < near < far");
    expect_refusal(target.pixel_offset[1], NAN, "pixel_offset");
    expect_refusal(target.struct_size, 0U, "struct_size");
    EXPECT_EQ(gathers, 0);
}

TEST(NoRenderer, HoldsNoneOfItsMemoryAndRefusesItsCalls) {
    brasa_context_def def = device().context_def();
    def.flags = BRASA_CONTEXT_NO_RENDERER;
    const Context context = make_context(def);
    EXPECT_LT(brasa_device_bytes(context.get()) + 1000000,
              brasa_device_bytes(make_context(device().context_def()).get()));
    brasa_trace_resources resources{.struct_size = sizeof resources};
    EXPECT_EQ(brasa_get_trace_resources(context.get(), &resources), BRASA_ERROR_ARGUMENT);
    EXPECT_THAT(brasa_last_error(), testing::HasSubstr("BRASA_CONTEXT_NO_RENDERER"));
}

}  // namespace
}  // namespace brasa::test
