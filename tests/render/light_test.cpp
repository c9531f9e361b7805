// Lamps, shadows, and fire as a light.
#include <algorithm>
#include <glm/gtc/constants.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "gpu/commands.hpp"
#include "render/black_body.hpp"
#include "render/render_data.h"
#include "render/studio.hpp"
#include "render_test_kernels.hpp"
#include "stage/lit_scene.hpp"
#include "support/device.hpp"

namespace brasa::test {
namespace {

const vec3 smoke(1, 0, 0), flame(0, 1, 1);

class Light : public Studio {
protected:
    static brasa_volume_def white(float extinction) {
        brasa_volume_def def = plain_volume();
        put(def.smoke_colour, vec3(1));
        def.extinction = extinction;
        return def;
    }

    /// The light that white smoke scatters at a pixel, whatever its thickness.
    static float lit(const Shot& shot, uint32_t x, uint32_t y = 16) { return shot.at(x, y).r / shot.at(x, y).a; }

    static vec3 total_of(const std::vector<brasa_fire_light>& lights) {
        vec3 total(0);
        for (const brasa_fire_light& light : lights) total += glm::make_vec3(light.intensity);
        return total;
    }

    /// What brasa_firelight() gives a host's shader.
    vec3 firelight_on(vec3 point, vec3 normal) {
        light();
        const Picture texel(device(), glm::uvec3(1));
        device().run_own([&](const gpu::Commands& commands) {
            stage::bind_lit_scene(commands, context());
            commands.bind({gpu::storage(0, texel.handle())});
            commands.push(std::array{vec4(point, 0), vec4(normal, 0)});
            commands.dispatch(device().gpu().kernel(spirv::lit_surface), {1, 1, 1});
        });
        return texel.read().front();
    }
};

TEST_F(Light, ShadowsDeepenSmoothlyThroughTheWholeVolumeAtEachResolution) {
    add(white(2), block({1.9F, 1.9F, 0.9F}, smoke), 64, 0.03125F);
    // A slice through the middle, since light leaks in along the faces.
    put(camera.position, {0, 0, 0.1});
    const Picture slice = painted([](uint32_t, uint32_t) { return vec4(0.2F); }, 1);
    target.depth = slice.view();
    add_sun({1, 0, 0});
    for (const brasa_resolution resolution : {BRASA_RESOLUTION_FULL, BRASA_RESOLUTION_HALF, BRASA_RESOLUTION_QUARTER}) {
        renderer.shadow_resolution = resolution;
        const Shot shot = draw();
        // White smoke passes 40% of light as a beam, and 60% as though it were 0.16 times as thick.
        for (uint32_t x = 3; x < 30; ++x) {
            const double depth = 2 * ((x + 0.5) / 16 - 1 + 0.9375);
            EXPECT_NEAR(lit(shot, x), 0.4 * std::exp(-depth) + 0.6 * std::exp(-0.16 * depth), 0.015)
                << resolution << ' ' << x;
        }
    }
    renderer.shadows = 0;
    EXPECT_NEAR(lit(draw(), 28), 1, 0.005);
}

TEST_F(Light, OneVolumeShadowsAnotherFromAfarAndTheBlurEvensThatShadow) {
    add(white(1), block({1.5F, 1.5F, 0.1F}, smoke));
    add_sun({0, 0, 1});
    const Picture before_the_screen = painted([](uint32_t, uint32_t) { return vec4(10); }, 1);
    target.depth = before_the_screen.view();
    const float clear = lit(draw(), 16);
    brasa_volume_def screen = plain_volume();
    screen.position[2] = -30;
    screen.extinction = 10;
    add(screen, block({1.6F, 1.6F, 0.2F}, smoke));
    const auto roughness = [&] {
        const Shot shot = draw();
        float total = 0;
        for (uint32_t i = 0; i < 144; ++i)
            total += std::abs(lit(shot, 10 + i % 12, 10 + i / 12) - lit(shot, 11 + i % 12, 10 + i / 12));
        return total;
    };
    EXPECT_NEAR(lit(draw(), 16) / clear, 0.4 * std::exp(-2) + 0.6 * std::exp(-0.32), 0.04);
    const float blurred = roughness();
    renderer.shadow_blur = 0;
    EXPECT_LT(blurred, 0.6F * roughness());
}

TEST_F(Light, APointFallsOffWithTheSquareAndASpotKeepsToItsCone) {
    renderer.quality = BRASA_QUALITY_EXACT;
    add(white(1), block({1.6F, 1.6F, 0.1F}, smoke));
    renderer.shadows = 0;
    brasa_light_def def = brasa_default_light_def();
    def.type = BRASA_LIGHT_POINT;
    put(def.position, {-1.96875, -0.03125, 0});
    const brasa_light lamp = add(def);
    EXPECT_NEAR(lit(draw(), 8), 1 / (1.5 * 1.5), 0.01);
    EXPECT_NEAR(lit(draw(), 24), 1 / (2.5 * 2.5), 0.005);

    def.type = BRASA_LIGHT_SPOT;
    def.angle = 24;
    put(def.direction, {1, 0, 0});
    check(brasa_set_light(context(), lamp, &def));
    EXPECT_NEAR(lit(draw(), 16), 0.25, 0.005);
    EXPECT_EQ(lit(draw(), 16, 4), 0);
}

TEST_F(Light, AmbientLightIsWholeInThinSmokeAndDimUnderThick) {
    brasa_volume_def def = white(0.02F);
    const brasa_volume volume = add(def, block(vec3(1.5F), smoke));
    brasa_light_def sky = brasa_default_light_def();
    sky.type = BRASA_LIGHT_AMBIENT;
    add(sky);
    EXPECT_NEAR(lit(draw(), 16), 1, 0.02);
    def.extinction = 6;
    check(brasa_set_volume(context(), volume, &def));
    EXPECT_LT(lit(draw(), 16, 24), 0.85F * lit(draw(), 16, 4));
}

// Henyey and Greenstein's function straight ahead is (1 + g) / (1 - g)^2. Scattered light has 0.4 of the anisotropy.
TEST_F(Light, AnisotropySendsLightOnward) {
    brasa_volume_def def = white(1);
    def.anisotropy = 0.5F;
    add(def, block(vec3(1), smoke));
    renderer.shadows = 0;
    add_sun({0, 0, 1});
    EXPECT_NEAR(lit(draw(), 16), 0.4 * 1.5 / 0.25 + 0.6 * 1.2 / 0.64, 0.03);
    put(camera.position, {0, 0, -4});
    EXPECT_NEAR(lit(draw(), 16), 0.4 * 0.5 / 2.25 + 0.6 * 0.8 / 1.44, 0.01);
}

TEST_F(Light, FireGlowsThroughTheSmokeAroundIt) {
    add(white(3), [](vec3 at) { return block(vec3(1.6F), smoke)(at) + block(vec3(0.3F), flame)(at); });
    renderer.fire_light = 0;
    const Shot glowing = draw();
    EXPECT_GT(glowing.at(21, 16).r, 0.02F * glowing.middle().r);
    EXPECT_GT(glowing.at(21, 16).r, 2 * glowing.at(26, 16).r);
    renderer.multiple_scattering = 0;
    EXPECT_EQ(draw().at(21, 16).r, 0);
    renderer.fire_light = 1;
    EXPECT_GT(draw().at(26, 16).r, 0);
}

// A clear flame's intensity is its emission times its volume, and a white surface shows irradiance over pi.
TEST_F(Light, AFireLightsSurfacesWithAllItsPowerAndSmokeShadowsThem) {
    brasa_volume_def def = plain_volume();
    def.temperature = 1600;
    add(def, block({0.4F, 1.2F, 0.4F}, flame));
    const vec3 intensity = 30 * 0.4F * 1.2F * 0.4F * render::black_body_glow(1600);
    EXPECT_LT(glm::distance(total_of(fire_lights()), intensity), 0.01F * intensity.r);
    const float shown = intensity.r / (glm::pi<float>() * 100);
    EXPECT_NEAR(light_at({10, 0, 0}).r / shown, 1, 0.02);

    brasa_volume_def screen = plain_volume();
    screen.position[0] = 5;
    add(screen, block({0.8F, 1.6F, 1.6F}, smoke));
    add_sun({0, -1, 0});
    EXPECT_NEAR(light_at({10, 0, 0}).r / shown, std::exp(-0.8), 0.02);
    EXPECT_NEAR(light_at({5, -3, 0}).a, std::exp(-1.6), 0.015);
    renderer.shadows = 0;
    EXPECT_NEAR(light_at({10, 0, 0}).r / shown, 1, 0.02);
    renderer.fire_light = 0;
    EXPECT_EQ(light_at({10, 0, 0}).r, 0);
}

TEST_F(Light, AHostsSurfaceFollowsTheCosineLawThroughTheSmokeBetween) {
    brasa_volume_def def = plain_volume();
    def.temperature = 1600;
    add(def, block(vec3(0.4F), flame));
    const float head_on = 30 * 0.4F * 0.4F * 0.4F * render::black_body_glow(1600).r / (glm::pi<float>() * 100);
    const auto share = [&](float degrees) {
        const float turn = glm::radians(degrees);
        return firelight_on({10, 0, 0}, {-std::cos(turn), std::sin(turn), 0}).r / head_on;
    };
    EXPECT_NEAR(share(0), 1, 0.02);
    EXPECT_NEAR(share(60), 0.5, 0.015);
    EXPECT_EQ(share(120), 0);

    brasa_volume_def screen = plain_volume();
    screen.position[0] = 5;
    add(screen, block({0.8F, 1.6F, 1.6F}, smoke));
    EXPECT_NEAR(share(0), std::exp(-0.8), 0.02);
}

TEST_F(Light, SeparateFiresGetSeparateLights) {
    const std::array centres{vec3(-0.7F, -0.7F, 0.2F), vec3(0.7F, -0.7F, 0.2F), vec3(0.2F, 0.7F, -0.7F)};
    brasa_volume_def def = plain_volume();
    def.fire_lights = 3;
    add(
        def,
        [&](vec3 at) {
            vec3 total(0, 1, 0);
            for (const vec3 centre : centres) total += ball(0.12F, {0, 0, 1})(at - centre);
            return total;
        },
        64, 0.03125F);
    const std::vector<brasa_fire_light> lights = fire_lights();
    ASSERT_EQ(lights.size(), 3);
    for (const vec3 centre : centres) {
        EXPECT_TRUE(std::ranges::any_of(lights, [&](const brasa_fire_light& light) {
            return glm::distance(glm::make_vec3(light.position), centre) < 0.03F && light.radius < 0.2F;
        }));
    }
}

// Its longest side goes from one axis to another, where a choice between them would make the lights jump.
TEST_F(Light, TheLightsOfATurningFireMoveNoFasterThanItDoes) {
    brasa_volume_def def = plain_volume();
    std::vector<brasa_fire_light> before;
    float furthest = 0;
    for (int degrees = 36; degrees <= 54; degrees += 2) {
        const vec3 along(std::cos(glm::radians(static_cast<float>(degrees))),
                         std::sin(glm::radians(static_cast<float>(degrees))), 0);
        const auto rod = [&](vec3 at) {
            return vec3(0, 1, 0) + ball(0.25F, {0, 0, 1})(at - along * std::clamp(glm::dot(at, along), -0.7F, 0.7F));
        };
        const brasa_volume volume = add(def, rod, 64, 0.03125F);
        const std::vector<brasa_fire_light> lights = fire_lights();
        glm::vec2 span(0);
        for (size_t i = 0; i < lights.size(); ++i) {
            const vec3 position = glm::make_vec3(lights[i].position);
            span = {std::min(span.x, glm::dot(position, along)), std::max(span.y, glm::dot(position, along))};
            if (!before.empty())
                furthest = std::max(furthest, glm::distance(position, glm::make_vec3(before[i].position)));
        }
        EXPECT_GT(span.y - span.x, 1.1) << "they must still spread along it";
        before = lights;
        check(brasa_destroy_volume(context(), volume));
    }
    // Its tips go 3.3 cm at a time.
    EXPECT_LT(furthest, 0.05);
}

TEST_F(Light, AFireInThickSmokeShedsLittle) {
    brasa_volume_def def = plain_volume();
    def.extinction = 0;
    const brasa_volume volume = add(def, block(vec3(1), flame + smoke));
    const float clear = total_of(fire_lights()).r;
    def.extinction = 30;
    check(brasa_set_volume(context(), volume, &def));
    EXPECT_LT(total_of(fire_lights()).r, 0.15F * clear);
}

TEST_F(Light, ASolidHasAHardEdgeAndFollowsTheCosineLaw) {
    brasa_volume_def def = white(1);
    def.solid = 1;
    add(
        def,
        [](vec3 at) { return vec3(glm::clamp(0.5F + (0.75F - glm::length(at)) / (6 * 0.03125F), 0.0F, 1.0F), 0, 0); },
        64, 0.03125F);
    add_sun({0, 0, -1});
    const Shot shot = draw();
    for (uint32_t x = 16; x < 32; ++x) {
        const float from_axis = (static_cast<float>(x) - 15.5F) / 16 / 0.75F;
        EXPECT_EQ(shot.at(x, 16).a, from_axis < 1 ? 1 : 0) << x;
        if (from_axis < 0.85F) {
            EXPECT_NEAR(shot.at(x, 16).r, std::sqrt(1 - from_axis * from_axis), 0.1) << x;
        }
    }
}

TEST_F(Light, ThickSmokeIsNoDarkerWhereItEndsAtATilesFace) {
    add_sun({0, 0, -1});
    for (const brasa_resolution resolution : {BRASA_RESOLUTION_HALF, BRASA_RESOLUTION_QUARTER}) {
        renderer.shadow_resolution = resolution;
        const auto face = [&](float voxels) {
            const brasa_volume slab = add(white(100), [&](vec3 at) { return at.z < voxels * 0.05F ? smoke : vec3(0); });
            const float shown = draw().middle().r;
            check(brasa_destroy_volume(context(), slab));
            return shown;
        };
        // In the middle of a tile, it varies with where the face lies between two nodes.
        const float dimmest = std::min({face(5), face(6), face(7), face(8)});
        for (const float voxels : {13.0F, 14.0F, 15.0F}) {
            EXPECT_GT(face(voxels), 0.8F * dimmest) << resolution << ' ' << voxels;
        }
    }
}

TEST_F(Light, AFireLightsOnlyTheSideOfASolidThatFacesIt) {
    brasa_volume_def def = white(1);
    def.solid = 1;
    add(def, [](vec3 at) { return vec3(glm::clamp(0.5F + (0.6F - glm::length(at)) / 0.3F, 0.0F, 1.0F), 0, 0); });
    brasa_volume_def fire = plain_volume();
    fire.position[0] = 3;
    add(fire, block(vec3(0.4F), flame));
    const Shot shot = draw();
    EXPECT_GT(shot.at(23, 16).r, 0.1F);
    EXPECT_LT(shot.at(9, 16).r, 0.02F * shot.at(23, 16).r);
}

TEST_F(Light, LightIsKeptUntilSomethingChanges) {
    brasa_volume_def def = white(1);
    const brasa_volume volume = add(def, block(vec3(1), smoke));
    add_sun({1, -1, 0});
    const Shot first = draw();
    EXPECT_EQ(draw().largest_difference(first), 0);
    EXPECT_EQ(gathers, 1);
    def.enabled = 0;
    check(brasa_set_volume(context(), volume, &def));
    EXPECT_EQ(draw().mean(), vec4(0));
    def.enabled = 1;
    check(brasa_set_volume(context(), volume, &def));
    EXPECT_EQ(draw().largest_difference(first), 0);
}

using Trail = Studio;

TEST_F(Trail, ASmallTorchThatIsCarriedFastKeepsItsLight) {
    const auto light_at_speed = [&](float speed) {
        brasa_gas_def air = brasa_default_gas_def();
        air.voxel_size = 0.015F;
        air.smoke_decay = 20;
        air.faintest = 0.05F;
        brasa_world_def world = brasa_default_world_def();
        world.brick_budget = 48;
        check(brasa_set_world(context(), &world));
        brasa_emitter_def torch = brasa_default_emitter_def();
        check(brasa_create_gas(context(), &air, &torch.target));
        const int steps = speed > 0 ? 20 : 40;  // until the flame has its full length
        torch.radius = 0.03F;
        torch.position[0] = 0.9F - speed * static_cast<float>(steps) / 60;
        brasa_emitter emitter{};
        check(brasa_create_emitter(context(), &torch, &emitter));
        for (int step = 0; step < steps; ++step) {
            torch.position[0] += speed / 60;
            check(brasa_set_emitter(context(), emitter, &torch));
            device().run([&](VkCommandBuffer commands) { check(brasa_cmd_step(context(), commands, 1.0F / 60)); });
        }
        const float red = draw(128).mean().r;
        check(brasa_destroy_gas(context(), torch.target));
        return red;
    };
    // Its flame is as bright as at rest, and longer.
    const float share = light_at_speed(10) / light_at_speed(0);
    std::cout << "the carried torch gives " << share << " times the light\n";
    EXPECT_GT(share, 0.8F);
    EXPECT_LT(share, 6);
}

}  // namespace
}  // namespace brasa::test
