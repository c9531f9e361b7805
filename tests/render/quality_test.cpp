// The adaptive march against the exact one, and what a level adds to a picture: copies, sleepers and gas between steps.
#include <gmock/gmock.h>

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "brasa/brasa_level.h"
#include "render/studio.hpp"
#include "support/device.hpp"

namespace brasa::test {
namespace {

class Quality : public Studio {
protected:
    Shot drawn_at(brasa_quality quality, uint32_t pixels = side) {
        renderer.quality = quality;
        return draw(pixels);
    }
};

double decibels_between(const Shot& one, const Shot& other) {
    const auto shown = [](vec4 pixel) { return vec4(glm::sqrt(1.0F - glm::exp(-vec3(pixel))), pixel.a); };
    double total = 0;
    for (size_t i = 0; i < one.pixels.size(); ++i) {
        const vec4 error = shown(one.pixels[i]) - shown(other.pixels[i]);
        total += glm::dot(error, error) / 4;
    }
    return -10 * std::log10(total / static_cast<double>(one.pixels.size()));
}

TEST_F(Quality, EachIsCloserToTheExactMarchThanTheOneBelow) {
    brasa_volume_def def = plain_volume();
    put(def.smoke_colour, vec3(0.6F));
    def.extinction = 3;
    const auto wisps = [](vec3 place) {
        const float waves = std::sin(11 * place.x + 5 * place.z) * std::sin(9 * place.y - 7 * place.z);
        return ball(0.8F, {0.6F + 0.4F * waves, 0.8F, std::max(waves - 0.6F, 0.0F)})(place);
    };
    add(def, wisps, 128, 0.013F);
    add_sun({1, -1, 0});
    constexpr uint32_t pixels = 224;
    const Shot exact = drawn_at(BRASA_QUALITY_EXACT, pixels);
    const double low = decibels_between(drawn_at(BRASA_QUALITY_LOW, pixels), exact);
    const Shot medium = drawn_at(BRASA_QUALITY_MEDIUM, pixels);
    EXPECT_GT(low, 33);
    EXPECT_GT(decibels_between(medium, exact), std::max(low, 40.0));

    target.first_row = 101;
    target.row_count = 21;
    const Shot band = draw(pixels);
    for (uint32_t i = 101 * pixels; i < 122 * pixels; ++i) ASSERT_EQ(band.pixels[i], medium.pixels[i]) << i;

    target.first_row = target.row_count = 0;
    EXPECT_GT(decibels_between(drawn_at(BRASA_QUALITY_HIGH, pixels), exact), decibels_between(medium, exact));
}

TEST_F(Quality, ThickSmokeShowsNoContoursOfTheSteps) {
    brasa_volume_def def = plain_volume();
    put(def.smoke_colour, vec3(0.8F));
    def.extinction = 60;
    const auto billows = [](vec3 place) {
        const float waves = std::sin(9 * place.x + 4 * place.z) * std::sin(8 * place.y - 5 * place.z);
        return ball(0.65F + 0.12F * waves, {1, 0, 0})(place);
    };
    add(def, billows, 128, 0.013F);
    add_sun({1, -1, 0});
    renderer.shadow_resolution = BRASA_RESOLUTION_QUARTER;
    const Shot exact = drawn_at(BRASA_QUALITY_EXACT, 224);
    EXPECT_GT(decibels_between(drawn_at(BRASA_QUALITY_MEDIUM, 224), exact), 48);
}

TEST_F(Quality, APictureTooLargeForTheLevelsHasNoSeams) {
    add(plain_volume(), ball(0.7F, {1, 0, 0}));
    camera.height = 1.6F;
    constexpr uint32_t width = 8192, height = 1300;
    const Picture colour(device(), {width, height, 0});
    target.width = width;
    target.height = height;
    target.colour = colour.view();
    target.first_row = 610;
    target.row_count = 300;
    device().run([&](VkCommandBuffer commands) { check(brasa_cmd_render(context(), commands, &camera, &target)); });
    const std::vector<vec4> pixels = colour.read();
    for (uint32_t row = target.first_row; row < target.first_row + target.row_count; ++row) {
        const double y = (row + 0.5 - height / 2.0) * camera.height / height;
        ASSERT_NEAR(pixels[row * width + width / 2 + 1].a, 1 - std::exp(-2 * std::sqrt(0.49 - y * y)), 0.005) << row;
    }
}

TEST_F(Quality, NoSpeckIsMissedWhereverItLies) {
    camera.projection = BRASA_PROJECTION_PERSPECTIVE;
    constexpr int specks = 40;
    brasa_volume_def def = plain_volume();
    def.extinction = 20;
    for (int i = 0; i < specks; ++i) {
        const auto turn = static_cast<float>(i);
        put(def.position, {1.2F * std::sin(2.4F * turn), 1.2F * std::cos(1.7F * turn), std::sin(turn)});
        add(def, ball(0.03F, {1, 0, 0}), 32, 0.005F);
    }
    const Shot exact = drawn_at(BRASA_QUALITY_EXACT, 64);
    EXPECT_GT(exact.mean().a, 1e-3);
    EXPECT_LT(drawn_at(BRASA_QUALITY_LOW, 64).largest_difference(exact), 0.02);
}

TEST_F(Quality, AWireOrAGapOnePixelWideHasNoHalo) {
    add(plain_volume(), block(vec3(9), {1, 0, 0}), 32, 0.15F);
    renderer.ray_step = 0.1F;
    for (const bool is_gap : {false, true}) {
        const auto is_near = [&](uint32_t x, uint32_t y) { return (x == 7 || x == 20 || x == y) != is_gap; };
        const Picture depth = painted([&](uint32_t x, uint32_t y) { return vec4(is_near(x, y) ? 1.7F : 2.6F); }, 1);
        target.depth = depth.view();
        const Shot exact = drawn_at(BRASA_QUALITY_EXACT);
        EXPECT_GT(std::abs(exact.at(7, 2).a - exact.at(8, 2).a), 0.5);
        EXPECT_LT(drawn_at(BRASA_QUALITY_LOW).largest_difference(exact), 0.01);
    }
}

TEST_F(Quality, SmokeCatchesUpWithAFireThatHasChangedAndStopped) {
    brasa_volume_def smoke = plain_volume(), fire = plain_volume();
    put(smoke.smoke_colour, vec3(0.8F));
    add(smoke, ball(0.6F, {1, 0, 0}));
    put(fire.position, {3, 0, 0});
    const brasa_volume flame = add(fire, ball(0.5F, {0, 1, 1}));
    const float before = draw().middle().r;
    fire.brightness *= 3;
    check(brasa_set_volume(context(), flame, &fire));
    static_cast<void>(draw());
    EXPECT_NEAR(draw().middle().r / before, 3, 0.02);
}

/// Pale smoke of many tiles, whose light is kept from draw to draw while something small keeps changing.
class Turns : public Quality {
protected:
    Turns() {
        put(smoke_def.smoke_colour, vec3(0.8F));
        smoke_def.anisotropy = 0.6F;
        smoke_volume = add(smoke_def, ball(0.8F, {1, 0, 0}), 64, 0.03F);
        camera.projection = BRASA_PROJECTION_PERSPECTIVE;
    }

    /// The next draw, as a share of the same with fresh light. The second draw of a scene at rest has that.
    float error_of_next_draw() {
        const Shot kept = draw(), fresh = draw();
        return kept.largest_difference(fresh) / fresh.middle().r;
    }

    brasa_volume_def smoke_def = plain_volume();
    brasa_volume smoke_volume{};
};

TEST_F(Turns, ASlowCameraKeepsMostLightAndNoneIsOlderThanFourDraws) {
    add_sun({1, -1, 1});
    static_cast<void>(draw());
    const auto circle = [&](float degrees) {
        put(camera.position, 3.0F * vec3(std::sin(glm::radians(degrees)), 0, std::cos(glm::radians(degrees))));
    };
    circle(0);
    static_cast<void>(error_of_next_draw());
    circle(3);
    const float after_one = error_of_next_draw();
    EXPECT_GT(after_one, 0.005F);
    EXPECT_LT(after_one, 0.1F);

    for (int i = 0; i < 3; ++i) {
        circle(1e-3F * static_cast<float>(i));
        static_cast<void>(draw());
    }
    circle(3e-3F);
    EXPECT_LT(error_of_next_draw(), 0.002F);
}

TEST_F(Turns, ACutALampOrThickerSmokeRelightsAtOnce) {
    brasa_light_def sun = brasa_default_light_def();
    put(sun.direction, {1, -1, 1});
    const brasa_light lamp = add(sun);
    static_cast<void>(draw());
    put(camera.position, {3, 0, 0});
    EXPECT_EQ(error_of_next_draw(), 0);
    put(sun.direction, {1, -1, 0.8F});
    check(brasa_set_light(context(), lamp, &sun));
    EXPECT_EQ(error_of_next_draw(), 0);
    smoke_def.extinction *= 3;
    check(brasa_set_volume(context(), smoke_volume, &smoke_def));
    EXPECT_EQ(error_of_next_draw(), 0);
}

class Level : public Studio {
protected:
    /// A hot ball of fuel that does not burn away, in a box 0.8 m wide.
    brasa_gas add_fire(const std::function<void(brasa_gas_def&, brasa_emitter_def&)>& change = {}) {
        brasa_gas_def gas = brasa_default_gas_def();
        put(gas.size, vec3(0.8F));
        put(gas.position, vec3(0));
        gas.voxel_size = 0.05F;
        gas.buoyancy = gas.turbulence = gas.vorticity = gas.expansion = gas.edge_fade = 0;
        gas.fire_lights = 1;
        brasa_emitter_def source = brasa_default_emitter_def();
        put(source.position, {0.1F, 0, 0});
        source.radius = 0.15F;
        source.smoke = 1;
        source.noise = 0;
        if (change) change(gas, source);
        brasa_emitter emitter{};
        check(brasa_create_gas(context(), &gas, &source.target));
        check(brasa_create_emitter(context(), &source, &emitter));
        return source.target;
    }

    void play(int frames, float seconds) {
        for (int i = 0; i < frames; ++i) {
            check(brasa_begin_frame(context()));
            device().run(
                [&](VkCommandBuffer commands) { check(brasa_cmd_step_frame(context(), commands, seconds, 9)); });
        }
    }
};

TEST_F(Level, AFlashReachesAllTheSmokeWithinTwoFrames) {
    brasa_volume_def smoke = plain_volume();
    put(smoke.smoke_colour, vec3(0.8F));
    add(smoke, ball(0.8F, {1, 0, 0}), 64, 0.03F);
    add_fire([](brasa_gas_def& gas, brasa_emitter_def& source) {
        gas.position[0] = source.position[0] = 3;
        gas.burn_rate = gas.cooling = gas.smoke_decay = 0;
        source.once = 1;
        source.start = 0.04F;
    });
    const auto step_and_draw = [&] {
        device().run([&](VkCommandBuffer commands) { check(brasa_cmd_step(context(), commands, 1.0F / 60)); });
        return draw();
    };
    for (int frame = 0; frame < 2; ++frame) ASSERT_EQ(step_and_draw().middle().r, 0);
    static_cast<void>(step_and_draw());
    const Shot kept = step_and_draw(), fresh = draw();
    EXPECT_GT(fresh.middle().r, 0);
    EXPECT_LT(kept.largest_difference(fresh), 0.05 * fresh.middle().r);
}

TEST_F(Level, ACopyLooksAndShinesAsTheGasWouldInItsPlace) {
    const brasa_gas gas = add_fire();
    play(4, 1.0F / 60);
    const glm::dmat4 away = glm::translate(glm::dmat4(1), {50, 0, 0});
    const glm::dmat4 place =
        glm::scale(glm::rotate(glm::translate(glm::dmat4(1), {0.2, -0.1, 0}), 1.0, {0, 0, 1}), glm::dvec3(2));
    check(brasa_set_gas_transform(context(), gas, glm::value_ptr(place)));
    const Shot itself = draw();
    const brasa_fire_light own = fire_lights().at(0);
    ASSERT_GT(itself.mean().r, 0.01);

    check(brasa_set_gas_transform(context(), gas, glm::value_ptr(away)));
    brasa_copy copy{};
    check(brasa_create_copy(context(), gas, glm::value_ptr(place), &copy));
    EXPECT_GT(decibels_between(draw(), itself), 45);
    const brasa_fire_light copied = fire_lights().at(1);
    EXPECT_LT(glm::distance(glm::make_vec3(copied.position), glm::make_vec3(own.position)), 1e-3);
    EXPECT_NEAR(copied.intensity[0] / own.intensity[0], 1, 0.01);
    EXPECT_NEAR(copied.radius / own.radius, 1, 0.01);

    check(brasa_destroy_gas(context(), gas));
    EXPECT_EQ(draw().mean(), vec4(0));
}

TEST_F(Level, SmokeMovesEvenlyBetweenItsSteps) {
    constexpr float wind = 2, frame = 1.0F / 120;
    const brasa_gas gas = add_fire([](brasa_gas_def& air, brasa_emitter_def& puff) {
        put(air.size, {2, 0.8F, 0.8F});
        put(air.wind, {wind, 0, 0});
        air.step_rate = 30;
        air.smoke_decay = 0;
        put(puff.position, {-0.65F, 0, 0});
        puff.fuel = puff.inherit_velocity = 0;
        puff.temperature = 293;
        puff.once = 1;
    });
    int steps = 0;
    const auto centre = [&] {
        const Shot shot = draw();
        glm::vec2 total(0);
        for (uint32_t i = 0; i < side * side; ++i)
            total -= std::log(1 - shot.pixels[i].a) * glm::vec2(static_cast<float>(i % side), 1);
        return total.x / total.y * 2 / side;
    };
    play(34, frame);
    float before = centre();
    for (int i = 0; i < 9; ++i) {
        play(1, frame);
        brasa_gas_status status{.struct_size = sizeof status};
        check(brasa_get_gas_status(context(), gas, &status));
        steps += status.seconds_behind == 0 ? 1 : 0;
        const float now = centre();
        EXPECT_NEAR((now - std::exchange(before, now)) / frame, wind, 0.25 * wind) << i;
    }
    EXPECT_LE(steps, 3);
}

TEST_F(Level, ASleeperKeepsItsLightAndShowsToAViewThatIsNoViewer) {
    const brasa_gas gas = add_fire();
    brasa_camera_def elsewhere = camera;
    elsewhere.position[0] = elsewhere.target[0] = 30;
    const brasa_view view{.struct_size = sizeof view, .camera = &elsewhere};
    const brasa_viewer viewer{sizeof viewer, side, side, &view};
    check(brasa_set_viewers(context(), &viewer, 1));
    play(30, 0.1F);
    brasa_gas_status status{.struct_size = sizeof status};
    check(brasa_get_gas_status(context(), gas, &status));
    ASSERT_EQ(status.sleeps, 1);

    const Shot seen = draw();
    ASSERT_GT(seen.mean().r, 0.001);
    const vec3 beside(0, 0, 2);
    const vec4 light = light_at(beside);
    std::swap(camera, elsewhere);
    EXPECT_EQ(draw().mean(), vec4(0));
    const Picture texel(device(), glm::uvec3(1));
    brasa_light_volume volume{.struct_size = sizeof volume, .size = {1, 1, 1}, .image = texel.view()};
    put(volume.low, beside - 0.5F);
    put(volume.high, beside + 0.5F);
    device().run([&](VkCommandBuffer commands) { check(brasa_cmd_fill_light_volume(context(), commands, &volume)); });
    EXPECT_NEAR(texel.read().front().r / light.r, 1, 0.05);
    std::swap(camera, elsewhere);
    EXPECT_LT(draw().largest_difference(seen), 0.01);
}

}  // namespace
}  // namespace brasa::test
