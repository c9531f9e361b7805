// Smoke under an environment map.
#include <gmock/gmock.h>

#include <cmath>

#include "render/studio.hpp"
#include "support/panorama.hpp"

namespace brasa::test {
namespace {

const vec3 smoke(1, 0, 0), red(1, 0, 0), blue(0, 0, 1);

class Environment : public Studio {
protected:
    Environment() {
        def.type = BRASA_LIGHT_ENVIRONMENT;
        lamp = add(def);
    }

    void add_white(float extinction, const Filling& filling = ball(0.7F, smoke)) {
        brasa_volume_def volume = plain_volume();
        put(volume.smoke_colour, vec3(1));
        volume.extinction = extinction;
        volume.anisotropy = 0;
        add(volume, filling);
    }

    void add_wall(vec3 position, vec3 size) {
        brasa_collider_def wall = brasa_default_collider_def();
        wall.shape = BRASA_SHAPE_BOX;
        put(wall.position, position);
        put(wall.size, size);
        brasa_collider made{};
        check(brasa_create_collider(context(), &wall, &made));
    }

    void show(const Sky& sky, uint32_t width = 256, bool omits_sun = false) {
        const scene::Panorama picture = panorama_of(sky, width);
        brasa_environment_map map = picture.as_map();
        map.omits_sun = omits_sun ? 1 : 0;
        check(brasa_set_environment_map(context(), lamp, &map));
    }

    /// With the light as `def` has it.
    Shot shoot() {
        check(brasa_set_light(context(), lamp, &def));
        return draw();
    }

    static vec3 lit(const Shot& shot, uint32_t x = 16, uint32_t y = 16) {
        return vec3(shot.at(x, y)) / shot.at(x, y).a;
    }

    brasa_light_def def = brasa_default_light_def();
    brasa_light lamp{};
};

TEST_F(Environment, AnEvenMapIsAnAmbientLightOfThatRadiance) {
    add_white(6);
    add_wall({0.5F, 0.9F, 0}, {1, 0.1F, 2});
    show([](vec3) { return vec3(0.5F, 1, 2); }, 2);
    put(def.colour, {1, 0.5F, 0.5F});
    def.intensity = 0.5F;
    const Shot mapped = shoot();
    def.type = BRASA_LIGHT_AMBIENT;
    put(def.colour, {0.5F, 0.5F, 1});
    const Shot ambient = shoot();
    EXPECT_GT(ambient.middle().b, 0.1);
    EXPECT_LT(mapped.largest_difference(ambient), 1e-3);
    def.type = BRASA_LIGHT_ENVIRONMENT;
    check(brasa_set_environment_map(context(), lamp, nullptr));
    EXPECT_EQ(shoot().largest_difference(ambient), 0);
}

TEST_F(Environment, ASmallDiscIsADirectionalLightOfItsIrradiance) {
    add_white(6);
    add_wall({0.5F, 0.9F, 0}, {0.4F, 0.1F, 2});
    // The second lies across the picture's seam, and the third on its pole.
    for (const vec3 toward : {vec3(0.6F, 0.7F, 0.4F), vec3(-1, 0.3F, 0), vec3(0, 1, 0)}) {
        def = brasa_default_light_def();
        put(def.direction, -toward);
        put(def.colour, {1, 0.8F, 0.5F});
        const Shot direct = shoot();
        def = brasa_default_light_def();
        def.type = BRASA_LIGHT_ENVIRONMENT;
        show(sun_disc(toward, {1, 0.8F, 0.5F}), 2048);
        const Shot mapped = shoot();
        EXPECT_GT(direct.middle().r, 0.1);
        EXPECT_NEAR(mapped.mean().r / direct.mean().r, 1, 0.01) << toward.x;
        EXPECT_LT(mapped.largest_difference(direct), 0.04) << toward.x;
    }
}

TEST_F(Environment, AHostWithItsOwnSunCanLeaveTheMapsOut) {
    add_white(0.02F);
    const Sky sun = sun_disc({1, 1, 0}, vec3(3));
    const Sky day = [&](vec3 way) { return sun(way) + 0.2F; };
    show(day, 1024);
    EXPECT_NEAR(lit(shoot()).r, 3.2, 0.08);
    show(day, 1024, /*omits_sun=*/true);
    EXPECT_NEAR(lit(shoot()).r, 0.2, 0.005);
}

TEST_F(Environment, ThinSmokeShowsTheMeanOverTheSphere) {
    add_white(0.02F);
    // A cap holds (1 - cos) / 2 of the sphere, and x^2 averages a third.
    show([](vec3 way) { return vec3(way.y > 0.5F ? 2 : 0, way.y < 0 ? 0.6F : 0.2F, way.x * way.x); });
    EXPECT_LT(glm::distance(lit(shoot()), vec3(0.5F, 0.4F, 1.0F / 3)), 0.015);
}

TEST_F(Environment, EachSideOfThickSmokeHasTheColourThatItFacesAndTurnsWithTheMap) {
    add_white(12);
    show([](vec3 way) { return way.x > 0 ? red : blue; });
    const Shot before = shoot();
    EXPECT_GT(lit(before, 25).r, 1.5F * lit(before, 25).b);
    EXPECT_GT(lit(before, 6).b, 1.5F * lit(before, 6).r);
    // A quarter turn about Y takes +X to -Z, behind the smoke.
    def.rotation[1] = 90;
    const Shot turned = shoot();
    EXPECT_GT(lit(turned).b, 1.5F * lit(turned).r);
    def.rotation[1] = 0;
    show([](vec3 way) { return way.z < 0 ? red : blue; });
    EXPECT_LT(shoot().largest_difference(turned), 0.03);
}

TEST_F(Environment, ItsSunTurnsWithIt) {
    add_white(6);
    show(sun_disc({1, 1, 0}, vec3(1)), 2048);
    def.rotation[1] = 270;
    const Shot turned = shoot();
    def = brasa_default_light_def();
    put(def.direction, {0, -1, -1});
    EXPECT_LT(shoot().largest_difference(turned), 0.02);
}

TEST_F(Environment, AWallStopsOnlyTheLightFromBeyondIt) {
    add_white(0.02F);
    show([](vec3 way) { return way.x > 0.5F ? red : way.x < -0.5F ? blue : vec3(0); });
    EXPECT_LT(glm::distance(lit(shoot()), vec3(0.25F, 0, 0.25F)), 0.01);
    add_wall({1, 0, 0}, {0.1F, 200, 200});
    // Smoke keeps 12% of the light that it does not see.
    EXPECT_LT(glm::distance(lit(shoot()), vec3(0.12F * 0.25F, 0, 0.25F)), 0.02);
}

TEST_F(Environment, AFaultyMapIsRefusedAndTheOldOneStays) {
    add_white(0.02F);
    show([](vec3) { return red; }, 2);
    scene::Panorama picture = panorama_of([](vec3) { return blue; }, 8);
    const auto refusal = [&](const brasa_environment_map& map) {
        EXPECT_EQ(brasa_set_environment_map(context(), lamp, &map), BRASA_ERROR_ARGUMENT);
        return brasa_last_error();
    };
    using testing::HasSubstr;
    EXPECT_THAT(refusal({sizeof(brasa_environment_map), 0, 4}), HasSubstr("0 x 4"));
    EXPECT_THAT(refusal({sizeof(brasa_environment_map), 8, 16385}), HasSubstr("1 to 16384"));
    EXPECT_THAT(refusal({sizeof(brasa_environment_map), 8, 4}), HasSubstr("null"));
    for (const float bad : {NAN, INFINITY}) {
        picture.rgb[3 * (2 * 8 + 5) + 1] = bad;
        EXPECT_THAT(refusal(picture.as_map()), HasSubstr("column 5 of row 2"));
    }
    EXPECT_LT(glm::distance(lit(shoot()), red), 0.02);
    show([](vec3) { return vec3(-1, 0, 1); }, 2);
    EXPECT_LT(glm::distance(lit(shoot()), blue), 0.02);
}

}  // namespace
}  // namespace brasa::test
