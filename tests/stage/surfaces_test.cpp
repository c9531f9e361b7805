// The stage's reflections, patterns and background.
#include "stage/theatre.hpp"

namespace brasa::test {
namespace {

using Reflections = Theatre;
using Patterns = Theatre;
using Backdrop = Theatre;

const vec3 flame(0, 1, 1);

Shot upside_down(const Shot& shot) {
    Shot flipped = shot;
    for (uint32_t i = 0; i < shot.pixels.size(); ++i)
        flipped.pixels[i] = shot.at(i % shot.side, shot.side - 1 - i / shot.side);
    return flipped;
}

// Any firelight counted a second time, as a highlight, would show as a difference.
TEST_F(Reflections, AMirrorShowsTheSameFlameAsTheMirroredCamera) {
    camera.projection = BRASA_PROJECTION_PERSPECTIVE;
    add_flame({0.3, 1.6, -1.2},
              [](vec3 place) { return ball(0.4F, flame)(place) + ball(0.2F, flame)(place - vec3(0.45, 0.45, 0)); });
    look({0, -2, 2}, {});
    const Shot direct = upside_down(shoot());
    ASSERT_GT(direct.mean().r, 0.01);

    look({0, 2, 2}, {});
    place_mirror({}, 20);
    const Shot mirrored = shoot();
    EXPECT_NEAR(mirrored.mean().r / direct.mean().r, 1, 0.01);
    EXPECT_LT(mean_difference(mirrored, direct), 0.03 * direct.mean().r);
}

TEST_F(Reflections, AMetalFloorMirrorsFireInItsOwnColour) {
    add_flame({0, 2, -2}, ball(0.5F, flame));
    look({0, -2, 2}, {});
    const vec4 direct = shoot().middle();
    look({0, 2, 2}, {});
    place(BRASA_SHAPE_SPHERE, {9, 0, 0}, vec3(0.1F));
    settings.floor = 1;
    settings.floor_colour = {0.8F, 0.3F, 0};
    settings.floor_roughness = 0;
    settings.floor_metallic = 1;
    const vec4 mirrored = shoot().middle();
    EXPECT_NEAR(mirrored.r / direct.r, 0.8, 0.02);
    EXPECT_NEAR(mirrored.g / direct.g, 0.3, 0.02);
}

TEST_F(Reflections, AMirrorShowsWhatIsBehindWaterInItsTint) {
    add_lamp(BRASA_LIGHT_AMBIENT);
    // Seen from between the two, the mirror shows the wall, and the water is behind the eye.
    look({0, 0, -1}, {0, 0, -2});
    place_mirror({0, 0, -2}, 3, {90, 0, 0});
    place(BRASA_SHAPE_BOX, {0, 0, 2}, {3, 3, 1});
    const vec4 dry = shoot().middle();
    ASSERT_GT(dry.b, 0.3);
    add_water({1.6, 1.6, 0.8}, 0.6F);
    const vec4 wet = shoot().middle();
    // The surface itself mirrors 2% of the ambient light, in every colour.
    EXPECT_NEAR(wet.r - wet.b, 0.98 * dry.r * (1 - 1.0 / 16), 0.01);
    EXPECT_NEAR(wet.g - wet.b, 0.98 * dry.g * (1.0 / 4 - 1.0 / 16), 0.01);
}

TEST_F(Reflections, APeriscopeNeedsTwoBounces) {
    add_sun({0, 0, -1});
    settings.surface_shadows = 0;
    place_mirror({}, 1, {45, 0, 0});
    place_mirror({0, 3, 0}, 1, {45, 0, 0});
    place(BRASA_SHAPE_BOX, {0, 3, -3}, vec3(1)).colour = {0.5F, 0.25F, 0};
    EXPECT_LT(glm::distance(shoot().middle(), vec4(0.5, 0.25, 0, 1)), 0.01);
    settings.reflections = 1;
    EXPECT_LT(shoot().middle().r, 0.001);

    place(BRASA_SHAPE_SPHERE, {0, 1.5, 0}, vec3(0.3F)).colour = {0, 0, 1};
    add_sun({0, 1, 0});
    EXPECT_GT(shoot().middle().b, 0.9);
    settings.reflections = 0;
    EXPECT_LT(shoot().middle().b, 0.9);
}

// Glass of index 1.5, by Fresnel's equations.
TEST_F(Reflections, PolishedStoneMirrorsMoreAtAGlance) {
    settings.background = {0.5F, 0.5F, 0.5F};
    const auto seen = [&](float degrees, float metallic) {
        props.clear();
        scene::Prop& slab = place_mirror({}, 20, {90 - degrees, 0, 0});
        slab.metallic = metallic;
        slab.colour.fill(metallic);
        return shoot().middle().r;
    };
    const float all = seen(0, 1);
    EXPECT_NEAR(seen(0, 0) / all, 0.04, 0.002);
    EXPECT_NEAR(seen(75, 0) / all, 0.253, 0.02);
}

TEST_F(Reflections, RoughnessSpreadsAFlameKeepsItsLightAndSettlesWithSamples) {
    add_flame({0, 2, 0}, ball(0.3F, flame));
    camera.height = 2.4F;
    scene::Prop& mirror = place_mirror({}, 3, {45, 0, 0});
    const Shot sharp = shoot();
    mirror.roughness = 0.2F;
    const Shot rough = shoot();
    settings.samples = 8;
    const Shot better = shoot();
    settings.samples = 48;
    const Shot settled = shoot();
    EXPECT_NEAR(settled.mean().r / sharp.mean().r, 1, 0.05);
    EXPECT_LT(settled.middle().r, 0.9 * sharp.middle().r);
    EXPECT_LT(mean_difference(better, settled), 0.5 * mean_difference(rough, settled));
}

// At its peak GGX gives F / (4 alpha^2) of what a white surface shows.
TEST_F(Reflections, ALampMakesAHighlightWhereItIsMirrored) {
    add_sun({0, 0, -1});
    scene::Prop& slab = place_mirror({}, 1, {90, 0, 0});
    slab.roughness = 0.4F;
    EXPECT_NEAR(shoot().middle().r * 4 * std::pow(0.4, 4), 1, 0.02);
    slab.collider.rotation[0] = 50;
    EXPECT_LT(shoot().middle().r, 0.1);
}

TEST_F(Patterns, GrainMottlesABodyAndMovesWithIt) {
    add_sun({0, 0, -1});
    for (const brasa_shape shape : {BRASA_SHAPE_SPHERE, BRASA_SHAPE_BOX, BRASA_SHAPE_CAPSULE}) {
        props.clear();
        look({0, 0, 4}, {});
        camera.height = 2;
        scene::Prop& body = place(shape, {}, {0.8, 0.8, 0.8});
        body.colour.fill(0.3F);
        const Shot plain = shoot();
        body.grain = 1;
        const Shot grainy = shoot();
        EXPECT_GT(mean_difference(grainy, plain), 0.05 * plain.mean().r) << shape;

        // Three times the size, elsewhere, and on its side.
        props.clear();
        scene::Prop& twin = place(shape, {5, 1, 0}, vec3(2.4F), {0, 0, 90});
        twin.colour.fill(0.3F);
        twin.grain = 1;
        look({5, 1, 4}, {5, 1, 0}, {-1, 0, 0});
        camera.height = 6;
        EXPECT_LT(mean_difference(shoot(), grainy), 0.005 * plain.mean().r) << shape;
    }
}

TEST_F(Patterns, EmbersGlowOrangeAndCharOnlyNearFire) {
    add_sun({0, 0, -1});
    settings.renderer.fire_light = 0;
    scene::Prop& log = place(BRASA_SHAPE_CAPSULE, {}, {0.6, 0.6, 0});
    const Shot cold = shoot();
    log.embers = 1;
    EXPECT_LT(shoot().largest_difference(cold), 0.002);

    settings.renderer.fire_light = 1;
    brasa_volume_def fire = plain_volume();
    fire.position[2] = 1.2F;
    fire.brightness = 10;
    add(fire, ball(0.5F, flame));
    look({0, 0, 0.61}, {});
    const vec4 burning = shoot().mean();
    EXPECT_LT(burning.b, 0.2 * cold.mean().b);
    log.embers = 2;
    const vec4 glow = shoot().mean() - burning;
    EXPECT_GT(glow.r, 0.02);
    EXPECT_GT(glow.r, 2 * glow.g);
    EXPECT_GT(glow.g, 2 * glow.b);
}

TEST_F(Patterns, TheFloorsPatternsShowNearByAndFadeToTheirMeanFarOff) {
    add_sun({0, -1, 0});
    place(BRASA_SHAPE_SPHERE, {0, -9, 0}, vec3(0.1F));
    settings.floor = 1;
    settings.floor_colour.fill(0.3F);
    look({0, 4, 0}, {}, {0, 0, -1});
    const auto contrast = [&](float metres, float grain, float tiles) {
        camera.height = metres;
        settings.floor_grain = settings.floor_tiles = 0;
        const Shot plain = shoot();
        settings.floor_grain = grain;
        settings.floor_tiles = tiles;
        return shoot().largest_difference(plain) / 0.3F;
    };
    EXPECT_GT(contrast(0.5F, 0, 0.3F), 0.2);
    EXPECT_LT(contrast(40, 0, 0.3F), 0.05);
    EXPECT_GT(contrast(10, 1, 0), 0.2);
    EXPECT_LT(contrast(1000, 1, 0), 0.01);
}

TEST_F(Backdrop, APlainBackgroundIsExactAndFlatAtAnyExposure) {
    // sRGB 8, 128 and 255; and then a grey between two steps.
    settings.background = {0.0024282F, 0.2158605F, 1};
    settings.exposure = 3;
    settings.bloom = 0.3F;
    shoot();
    for (const vec4 pixel : displayed().pixels) ASSERT_EQ(pixel, vec4(8, 128, 255, 255));
    settings.background.fill(0.2173F);
    shoot();
    for (const vec4 pixel : displayed().pixels) ASSERT_EQ(pixel, vec4(128, 128, 128, 255));
    settings.transparent = 1;
    settings.sky = 1;
    shoot();
    for (const vec4 pixel : displayed().pixels) ASSERT_EQ(pixel, vec4(0));
}

TEST_F(Backdrop, DitherCarriesLevelsBetweenTwoSteps) {
    add_sun({0, 0, -1});
    scene::Prop& wall = place(BRASA_SHAPE_BOX, {}, vec3(3));
    for (const float level : {5.0F, 5.3F, 5.7F}) {
        wall.colour.fill(level / 255 / 12.92F);
        shoot();
        EXPECT_NEAR(displayed().mean().r, level, 0.05);
    }
}

TEST_F(Backdrop, ASkyIsPalerAtTheHorizonAndBendsInHotAir) {
    camera.projection = BRASA_PROJECTION_PERSPECTIVE;
    settings.background = {0.1F, 0.2F, 0.4F};
    settings.sky = 1;
    look({0, 0, 4}, {0, 0.8, 0});
    const Shot calm = shoot();
    EXPECT_GT(calm.at(16, 31).r, 1.5 * calm.at(16, 0).r);
    brasa_volume_def air = plain_volume();
    air.position[1] = 0.8F;
    air.haze = 100;
    add(air, ball(0.6F, {0, 1, 0}));
    EXPECT_LT(shoot().largest_difference(calm), 1e-3);
    settings.renderer.haze = 1;
    EXPECT_GT(shoot().largest_difference(calm), 0.01);
}

TEST_F(Backdrop, TheFloorFadesAwayWithNoRim) {
    add_sun({0, -1, 0});
    settings.floor = settings.transparent = 1;
    for (const brasa_projection projection : {BRASA_PROJECTION_PERSPECTIVE, BRASA_PROJECTION_ORTHOGRAPHIC}) {
        camera.projection = projection;
        // The orthographic camera's lower rays start under the floor.
        look({0, projection == BRASA_PROJECTION_PERSPECTIVE ? 1.2 : 0.5, 4}, {});
        const Shot shot = shoot();
        EXPECT_GT(shot.middle().a, 0.95);
        EXPECT_LT(shot.at(0, 0).a, 0.001);
        for (uint32_t y = 1; y < side; ++y) EXPECT_NEAR(shot.at(16, y).a, shot.at(16, y - 1).a, 0.35) << y;
    }
}

}  // namespace
}  // namespace brasa::test
