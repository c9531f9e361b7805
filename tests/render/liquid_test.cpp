// How liquids are drawn, against optics.
#include "render/studio.hpp"
#include "support/device.hpp"

namespace brasa::test {
namespace {

using Water = Studio;

TEST_F(Water, AbsorbsByItsDepthAndBendsRaysBySnellsLaw) {
    add_water({3.2, 1.6, 0.8}, 0.4F);
    const Picture ramp = painted([](uint32_t x, uint32_t) { return vec4(static_cast<float>(x), 1, 1, 1); });
    target.background = ramp.view();

    // Twice its clarity leaves its colour squared, less the 2% that water reflects head on.
    EXPECT_LT(glm::distance(draw().middle(), vec4(0.98 * 16, 0.98 / 4, 0.98 / 16, 1)), 0.02F);
    EXPECT_EQ(draw().at(16, 4), vec4(16, 1, 1, 1));

    // A slab moves a ray sideways by its thickness times sin(i - r) / cos(r). A metre is 16 pixels.
    const float incidence = glm::radians(40.0F);
    const float refraction = std::asin(std::sin(incidence) / 1.333F);
    put(camera.position, 4.0F * vec3(std::sin(incidence), 0, std::cos(incidence)));
    EXPECT_NEAR(draw().middle().r / 0.98 - 16, 16 * 0.8 * std::sin(incidence - refraction) / std::cos(refraction), 0.6);

    // With nothing behind it, its opacity is that of the colour that passes worst, and the others show as light.
    put(camera.position, {0, 0, 4});
    target.background = VK_NULL_HANDLE;
    add_sun({0, -1, 0});
    const vec4 alone = draw().middle();
    EXPECT_NEAR(alone.a, 1 - 0.98 / 16, 0.005);
    EXPECT_NEAR((alone.g - alone.b) / (alone.r - alone.b), (1.0 / 4 - 1.0 / 16) / (1 - 1.0 / 16), 0.01);
}

TEST_F(Water, IsCutByTheNearPlane) {
    add_water({3.2, 1.6, 0.8}, 0.4F);
    const Picture white = painted([](uint32_t, uint32_t) { return vec4(1); });
    target.background = white.view();
    // Half of its 0.8 m is left, and no surface that reflects.
    target.near_plane = 4;
    EXPECT_LT(glm::distance(draw().middle(), vec4(1, 0.5, 0.25, 1)), 0.01F);
    target.near_plane = 4.6F;
    EXPECT_EQ(draw().middle(), vec4(1));
}

TEST_F(Water, TooThinForASurfaceIsDrawnAsDropsThatFallFreely) {
    brasa_liquid_def def = brasa_default_liquid_def();
    put(def.size, {0.8, 1.6, 0.8});
    put(def.position, vec3(0));
    def.voxel_size = 0.1F;
    def.pressure_cycles = def.substeps = 2;
    brasa_emitter_def speck = brasa_default_emitter_def();
    speck.shape = BRASA_SHAPE_BOX;
    put(speck.position, {0.05, 0.55, 0});
    put(speck.size, {0.1, 0.1, 0.2});
    speck.once = 1;
    brasa_emitter emitter{};
    check(brasa_create_liquid(context(), &def, &speck.target));
    check(brasa_create_emitter(context(), &speck, &emitter));
    device().run([&](VkCommandBuffer commands) {
        for (int i = 0; i < 24; ++i) check(brasa_cmd_step(context(), commands, 1.0F / 60));
    });

    constexpr uint32_t pixels = 128;
    const Shot shot = draw(pixels);
    float cover = 0, height = 0, densest = 0;
    for (uint32_t y = 0; y < pixels; ++y) {
        for (uint32_t x = 0; x < pixels; ++x) {
            cover += shot.at(x, y).a;
            height += shot.at(x, y).a * (1 - 2 * (static_cast<float>(y) + 0.5F) / pixels);
            densest = std::max(densest, shot.at(x, y).a);
        }
    }
    EXPECT_GT(densest, 0.7F) << "a drop, and not only mist";
    EXPECT_NEAR(height / cover, 0.55 - 9.81 * 0.4 * 0.4 / 2, 0.06);
}

}  // namespace
}  // namespace brasa::test
