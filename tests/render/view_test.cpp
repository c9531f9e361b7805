// Drawing from a host's own matrices and space, with its fog and shadows, and for its temporal filters.
#include <gmock/gmock.h>

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "render/studio.hpp"

namespace brasa::test {
namespace {

using glm::mat4, glm::vec2;
using testing::HasSubstr;

constexpr vec3 smoke(1, 0, 0), eye(0.5F, 0.3F, 4);

void put(float (&matrix)[16], const mat4& value) {
    std::copy_n(glm::value_ptr(value), 16, matrix);
}
using test::put;

/// Depth from 0 to 1 becomes 1 to 0.
mat4 reversed(const mat4& projection) {
    return mat4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 0, 0, 1, 1) * projection;
}

class Views : public Studio {
protected:
    Views() : Studio(BRASA_CONTEXT_GAS_DEPTH) { look(glm::perspectiveRH_ZO(0.6F, 1.0F, 0.1F, 20.0F)); }

    void look(const mat4& projection, uint32_t flags = 0,
              const mat4& from = glm::lookAtRH(eye, vec3(0), vec3(0, 1, 0))) {
        put(view.view, from);
        put(view.projection, projection);
        view.flags = flags;
    }

    /// Where the matrices put a point: in pixels, and as a depth buffer holds it.
    [[nodiscard]] vec3 projected(vec3 point) const {
        const vec4 clip = glm::make_mat4(view.projection) * glm::make_mat4(view.view) * vec4(point, 1);
        vec3 place = vec3(clip) / clip.w;
        if ((view.flags & BRASA_VIEW_TOP_ROW_FIRST) != 0) place.y = -place.y;
        if ((view.flags & BRASA_VIEW_DEPTH_FROM_MINUS_ONE) != 0) place.z = (place.z + 1) / 2;
        return {(vec2(place) + 1.0F) * (side / 2.0F), place.z};
    }

    Shot show() {
        const Picture colour = painted([](uint32_t, uint32_t) { return vec4(0); });
        images.colour = colour.handle();
        check(brasa_set_renderer(context(), &renderer));
        device().run([&](VkCommandBuffer commands) { check(brasa_cmd_draw(context(), commands, &view, &images)); });
        return {side, colour.read()};
    }

    std::string refusal() {
        try {
            show();
        } catch (const Error& error) {
            return error.what();
        }
        return "it was drawn";
    }

    static vec2 centre_of(const Shot& shot) {
        vec3 sum(0);
        for (uint32_t i = 0; i < side * side; ++i) sum += shot.pixels[i].a * vec3(vec2(i % side, i / side) + 0.5F, 1);
        return vec2(sum) / sum.z;
    }

    void add_ball(vec3 position, float extinction = 3) {
        brasa_volume_def def = plain_volume();
        put(def.position, position);
        def.extinction = extinction;
        add(def, ball(0.3F, smoke), 32, 0.025F);
    }

    brasa_view view{.struct_size = sizeof view};
    brasa_draw_target images{.struct_size = sizeof images, .width = side, .height = side};
};

TEST_F(Views, EveryKindOfProjectionPutsSmokeWhereItPutsAPointAndCutsItAtItsDepth) {
    constexpr vec3 place(0.35F, 0.4F, -0.2F);
    add_ball(place, 1);
    mat4 jittered = glm::perspectiveRH_ZO(0.6F, 1.0F, 0.1F, 20.0F);
    jittered[2] += vec4(0.03F, -0.02F, 0, 0);
    const mat4 endless(3, 0, 0, 0, 0, -3, 0, 0, 0, 0, 0, -1, 0, 0, 0.1F, 0);
    const std::vector<std::pair<mat4, uint32_t>> kinds{
        {jittered, 0},
        {reversed(jittered), BRASA_VIEW_TOP_ROW_FIRST},
        {endless, 0},
        {glm::frustumRH_NO(-0.01F, 0.04F, -0.02F, 0.04F, 0.1F, 30.0F), BRASA_VIEW_DEPTH_FROM_MINUS_ONE},
        {glm::orthoRH_NO(-0.5F, 1.5F, -1.0F, 1.2F, -1.0F, 9.0F), BRASA_VIEW_DEPTH_FROM_MINUS_ONE},
        {reversed(glm::orthoRH_ZO(-1.0F, 1.0F, -1.0F, 1.0F, 1.0F, 9.0F)),
         BRASA_VIEW_REVERSED_DEPTH | BRASA_VIEW_TOP_ROW_FIRST}};
    for (size_t kind = 0; kind < kinds.size(); ++kind) {
        look(kinds[kind].first, kinds[kind].second);
        images.depth = 0;
        const Shot whole = show();
        const vec3 wanted = projected(place);
        EXPECT_LT(glm::distance(centre_of(whole), vec2(wanted)), 0.15) << kind;
        const Picture wall = painted([&](uint32_t, uint32_t) { return vec4(wanted.z); }, 1);
        images.depth = wall.handle();
        const auto thickness = [&](const Shot& shot) {
            return -std::log(1 - shot.at(uint32_t(wanted.x), uint32_t(wanted.y)).a);
        };
        EXPECT_NEAR(thickness(show()) / thickness(whole), 0.5, 0.03) << kind;
    }
}

TEST_F(Views, AViewportLeavesTheRestOfTheImageAlone) {
    add_ball(vec3(0), 1);
    const Picture wall = painted([&](uint32_t x, uint32_t) { return vec4(x < 16 ? 0 : 1); }, 1);
    const Picture behind = painted([](uint32_t x, uint32_t y) { return vec4(x, y, 0, 1); });
    renderer.haze = 0;
    images.width = images.height = 16;
    const Shot first = show();
    images.x = 16;
    images.y = 8;
    images.depth = wall.handle();
    images.background = behind.handle();
    const Shot moved = show();
    EXPECT_NEAR(moved.at(24, 16).r, 24 * (1 - first.at(8, 8).a), 0.05);
    EXPECT_NEAR(moved.at(24, 16).g, 16 * (1 - first.at(8, 8).a), 0.05);
    EXPECT_GT(first.at(8, 8).a, 0.3);
    EXPECT_EQ(moved.at(16, 8), vec4(16, 8, 0, 1));
    for (const auto& [x, y] : {std::pair(15, 16), {24, 7}, {24, 24}}) EXPECT_EQ(moved.at(x, y), vec4(0));
}

TEST_F(Views, TheViewsOfAFrameShareItsLighting) {
    add_ball(vec3(0));
    const auto from = [&](float x, uint32_t flags) {
        look(glm::make_mat4(view.projection), flags, glm::lookAtRH(vec3(x, 0, 4), vec3(0), vec3(0, 1, 0)));
        show();
        return gathers;
    };
    check(brasa_begin_frame(context()));
    EXPECT_EQ(from(0, 0), 1);
    EXPECT_EQ(from(0.065F, 0), 1);
    EXPECT_EQ(from(3, BRASA_VIEW_OWN_LIGHT), 2);
    check(brasa_begin_frame(context()));
    EXPECT_EQ(from(0.065F, 0), 3);
}

TEST_F(Views, AZUpLeftHandedWorldInCentimetresAHundredKilometresOutGivesTheSamePicture) {
    brasa_volume_def def = plain_volume();
    put(def.position, {0.3F, 0.1F, -0.2F});
    const brasa_volume bar = add(def, block({1.2F, 0.3F, 0.5F}, smoke));
    def.rotation[2] = 30;
    def.scale = 0.8F;
    check(brasa_set_volume(context(), bar, &def));
    const Shot plain = show();

    const glm::dvec3 far(1e7, -2e6, 500);
    const brasa_space space{sizeof space, BRASA_AXES_Z_UP_LEFT_HANDED, 0.01, {far.x, far.y, far.z}};
    check(brasa_set_space(context(), &space));
    // Swapping y and z mirrors a turn about Brasa's z into the opposite one about the host's y.
    const glm::dmat4 entity = glm::scale(
        glm::rotate(glm::translate(glm::dmat4(1), far + glm::dvec3(30, -20, 10)), glm::radians(-30.0), {0, 1, 0}),
        glm::dvec3(0.8));
    def = plain_volume();
    put(def.position, vec3(0));
    check(brasa_place_def(context(), BRASA_KIND_VOLUME, &def, glm::value_ptr(entity)));
    check(brasa_set_volume(context(), bar, &def));
    look(glm::perspectiveLH_ZO(0.6F, 1.0F, 10.0F, 2000.0F), 0,
         glm::lookAtLH(100.0F * vec3(eye.x, eye.z, eye.y), vec3(0), vec3(0, 0, 1)));
    std::copy_n(&far.x, 3, view.origin);
    EXPECT_GT(plain.middle().a, 0.2);
    EXPECT_LT(show().largest_difference(plain), 0.005);
}

TEST_F(Views, AGasInItsOwnSpaceIsDrawnTurnedAndScaled) {
    add_gas_slab(BRASA_STORAGE_DENSE, 1, 1);
    look(glm::orthoRH_ZO(-1.0F, 1.0F, -1.0F, 1.0F, 0.0F, 9.0F), 0, glm::translate(mat4(1), {0, 0, -4}));
    const glm::dmat4 turned = glm::scale(
        glm::rotate(glm::translate(glm::dmat4(1), {0.25, 0, 0}), glm::radians(90.0), {0, 1, 0}), glm::dvec3(0.5));
    check(brasa_set_gas_transform(context(), {0, 1}, glm::value_ptr(turned)));
    const Shot shot = show();
    EXPECT_NEAR(1 - shot.at(20, 16).a, std::exp(-1.6), 0.005);
    EXPECT_NEAR(shot.mean().a / shot.at(20, 16).a, 0.4 * 0.8 / 4, 0.015);
    EXPECT_LT(glm::distance(centre_of(shot), vec2(20, 16)), 0.1);
}

TEST_F(Views, FogDimsSmokeByItsDistanceAndHeight) {
    add_ball(vec3(0, 0.5F, 0), 200);
    look(glm::perspectiveRH_ZO(0.2F, 1.0F, 0.1F, 20.0F), 0, glm::lookAtRH(vec3(0, 4.5F, 0), vec3(0), vec3(0, 0, 1)));
    brasa_fog fog{.struct_size = sizeof fog, .colour = {1, 2, 0}, .density = 0.2F};
    check(brasa_set_fog(context(), &fog));
    EXPECT_NEAR(show().middle().g, 2 * (1 - std::exp(-0.2 * 3.7)), 0.01);
    fog.falloff = 0.5F;
    fog.height = 1;
    check(brasa_set_fog(context(), &fog));
    const Picture half = picture(4, side / 2);
    images.half_colour = half.handle();
    EXPECT_NEAR(show().middle().r, 1 - std::exp(-0.2 / 0.5 * (std::exp(0.1) - std::exp(-1.75))), 0.01);
    EXPECT_EQ(show().at(0, 0), vec4(0));
    check(brasa_set_fog(context(), nullptr));
    EXPECT_EQ(show().middle().r, 0);
}

TEST_F(Views, AHostsShadowMapShadesTheSmokeBehindItsOccluders) {
    renderer.quality = BRASA_QUALITY_HIGH;  // so that the light is as fine with no map
    brasa_volume_def white = plain_volume();
    put(white.smoke_colour, vec3(1));
    white.extinction = 0.2F;
    add(white, block({1.5F, 1.5F, 0.5F}, smoke));
    add_sun({1, 0, 0});
    const brasa_light sun = add_sun({0, -1, 0});
    look(glm::orthoRH_ZO(-1.0F, 1.0F, -1.0F, 1.0F, 0.0F, 9.0F), 0, glm::translate(mat4(1), {0, 0, -4}));
    const Shot open = show();
    for (const bool falls : {false, true}) {
        // The first cascade holds the left, where a roof stands at y = 0. The second is the image's clear right half.
        const Picture depths = painted([&](uint32_t x, uint32_t) { return vec4(x < 16 ? 0.5F : falls ? 0 : 1); }, 1);
        brasa_shadow_map map{.struct_size = sizeof map,
                             .cascade_count = 2,
                             .light = sun,
                             .image = depths.handle(),
                             .reversed = falls ? 1 : 0,
                             .part = {{0, 0, 0.5F, 1}, {0.5F, 0, 1, 1}}};
        const float down = falls ? 0.25F : -0.25F;
        put(map.to_image[0], mat4(0.5F, 0, 0, 0, 0, 0, down, 0, 0, 0.5F, 0, 0, 0.5F, 0.5F, 0.5F, 1));
        put(map.to_image[1], mat4(0.1F, 0, 0, 0, 0, 0, down, 0, 0, 0.5F, 0, 0, 0.75F, 0.5F, 0.5F, 1));
        check(brasa_set_shadow_map(context(), &map));
        const Shot shaded = show();
        EXPECT_NEAR(shaded.at(9, 9).r / open.at(9, 9).r, 0.55, 0.07) << "the other sun still lights it";
        for (const auto& [x, y] : {std::pair(9, 23), {23, 9}, {23, 23}})
            EXPECT_NEAR(shaded.at(x, y).r / open.at(x, y).r, 1, 0.01);
        check(brasa_set_shadow_map(context(), nullptr));
    }
    EXPECT_EQ(show().largest_difference(open), 0);
}

TEST_F(Views, DepthAndMotionFollowTheGasAndTheCamera) {
    constexpr vec3 wind(2, 0.5F, 0);
    add_gas_slab(BRASA_STORAGE_BRICKS, 1, 10, [&](brasa_gas_def& gas) {
        gas.walls = 0;
        gas.edge_fade = 0;
        put(gas.wind, wind);
    });
    const mat4 now = glm::translate(mat4(1), {0, 0, -4});
    look(reversed(glm::perspectiveRH_ZO(0.8F, 1.0F, 0.1F, 20.0F)), BRASA_VIEW_TOP_ROW_FIRST, now);
    put(view.previous_view, glm::translate(now, {0, 0.1F, 0}));
    view.seconds = 0.05F;
    // Light comes back from one mean free path in, on average.
    const vec3 seen(0, 0, 0.4F - 0.1F);
    const vec2 shift = vec2(projected(seen - view.seconds * wind + vec3(0, 0.1F, 0)) - projected(seen)) / float{side};
    const Picture depth = picture(1), motion = picture(), half = picture(4, side / 2);
    images.gas_depth = depth.handle();
    images.motion = motion.handle();
    for (const bool halves : {false, true}) {
        images.half_colour = halves ? half.handle() : 0;
        show();
        const Shot depths{side, depth.read()}, vectors{side, motion.read()};
        EXPECT_NEAR(depths.middle().x, projected(seen).z, projected(seen + vec3(0, 0, 0.05F)).z - projected(seen).z);
        EXPECT_NEAR(depths.at(0, 0).x, 0, 1e-6);
        EXPECT_LT(glm::distance(vec2(vectors.middle()), shift), 0.04 * glm::length(shift));
        EXPECT_EQ(vectors.middle().a, 1);
        EXPECT_EQ(vectors.at(0, 0), vec4(0));
    }
}

TEST_F(Views, DepthAtHalfResolutionKeepsToEdgesAndIsTheSameInBands) {
    add_ball(vec3(0), 20);
    const float near = projected({0, 0, 2}).z;
    const Picture pillar = painted([&](uint32_t x, uint32_t) { return vec4(x >= 15 && x <= 16 ? near : 1); }, 1);
    const Picture depth = picture(1), half = picture(4, side / 2);
    images.depth = pillar.handle();
    images.gas_depth = depth.handle();
    images.half_colour = half.handle();
    show();
    const Shot whole{side, depth.read()};
    for (const uint32_t x : {15, 16}) EXPECT_EQ(whole.at(x, 16).x, near);
    for (const uint32_t x : {14, 17}) EXPECT_LT(whole.at(x, 16).x, projected(vec3(0)).z);
    images.row_count = 16;
    show();
    images.first_row = 16;
    show();
    EXPECT_EQ(depth.read(), whole.pixels);
}

TEST_F(Views, WaterDoesNotFogTheHostsPictureAgain) {
    add_water({1.6F, 1.6F, 0.4F}, 0.8F);
    const brasa_fog fog{.struct_size = sizeof fog, .colour = {0, 0, 0}, .density = 0.3F};
    const Picture behind = painted([](uint32_t, uint32_t) { return vec4(1); });
    images.background = behind.handle();
    const float clear = show().middle().r;
    check(brasa_set_fog(context(), &fog));
    EXPECT_GT(clear, 0.8);
    EXPECT_NEAR(show().middle().r, clear, 0.02);
}

TEST_F(Views, BadViewsAreRefusedByName) {
    const Picture motion = picture();
    images.motion = motion.handle();
    EXPECT_THAT(refusal(), HasSubstr("motion needs gas_depth"));
    images.motion = 0;
    view.projection[2] = 0.3F;
    EXPECT_THAT(refusal(), HasSubstr("oblique"));
    view.view[5] = NAN;
    EXPECT_THAT(refusal(), HasSubstr("not finite"));
    look(mat4(0));
    EXPECT_THAT(refusal(), HasSubstr("no inverse"));
    images.x = UINT32_MAX;
    EXPECT_THAT(refusal(), HasSubstr("viewport"));
}

}  // namespace
}  // namespace brasa::test
