// What a single frame's maps hold.
#include <fmt/format.h>

#include <algorithm>
#include <glm/gtc/color_space.hpp>
#include <glm/gtc/packing.hpp>

#include "export/flipbook/focus.hpp"
#include "export/flipbook/plane.hpp"
#include "flipbook/rig.hpp"
#include "flipbook_test_kernels.hpp"
#include "gpu/commands.hpp"
#include "host/catalogue.hpp"
#include "scene/view.hpp"
#include "stage/picture.hpp"
#include "stage/stage.hpp"
#include "support/device.hpp"
#include "support/files.hpp"

namespace brasa::test {
namespace {

using flipbook::Engine, flipbook::Fit, flipbook::Flipbook, flipbook::Format, flipbook::Options;
using testing::HasSubstr;

/// Lopsided along every axis.
float heap(vec3 point, int /*frame*/) {
    return std::max({ball(point, {-0.15, -0.2, 0}, 0.45F), ball(point, {0.35, 0.3, 0.25}, 0.3F),
                     0.4F * ball(point, {-0.3, 0.45, -0.3}, 0.3F)});
}

/// What `brasa render` draws of a scene: linear, or as its PNG file shows it over black.
class Renderer {
public:
    /// Twice as fine, for the four rays that a flipbook's pixel has.
    Renderer(const scene::Scene& scene, int side)
        : runner_(device(), scene), stage_(device(), runner_.context(), 2 * side, 2 * side), side_(side) {}

    std::vector<vec4> draw(int frame, bool linear = true) {
        runner_.run_to_frame(frame, [](double) {});
        runner_.player().update_volumes();
        const scene::View view = scene::view_at(runner_.scene(), runner_.scene().frame_time(frame));
        stage_.draw({.camera = view.camera, .settings = view.settings});
        const std::vector<uint16_t> halves = stage_.linear_image().rgba;
        const std::vector<uint8_t> levels = stage_.display_image().rgba;
        std::vector pixels(halves.size() / 16, vec4(0));
        for (int i = 0; i < std::ssize(halves); ++i) {
            const float shown = static_cast<float>(levels[i] * levels[i | 3]) / (255 * 255);
            pixels[i / (16 * side_) * side_ + i / 8 % side_][i % 4] +=
                (linear || i % 4 == 3 ? glm::unpackHalf1x16(halves[i]) : shown) / 4;
        }
        return pixels;
    }

private:
    host::Runner runner_;
    stage::Stage stage_;
    int side_;
};

/// Of the light alone, over the light that `truth` has.
float relative_error(std::vector<vec4> pixels, std::vector<vec4> truth) {
    for (size_t i = 0; i < truth.size(); ++i) pixels[i].a = truth[i].a = 0;
    return difference(pixels, truth) / difference(std::vector(truth.size(), vec4(0)), truth);
}

float burning_heap(vec3 point, int frame) {
    const float flame = ball(point, {0.45, -0.5, 0.4}, 0.25F);
    return flame > 0 ? -flame : heap(point, frame);
}

TEST(FlipbookSixWay, RelitMatchesADirectRenderFromEachSide) {
    // Seen from +X, so that the maps must follow the camera and not the world.
    const std::array<std::tuple<const char*, int, vec3>, 6> sides{{{"sixway_a", 0, {0, 0, -1}},
                                                                   {"sixway_a", 1, {0, 1, 0}},
                                                                   {"sixway_a", 2, {-1, 0, 0}},
                                                                   {"sixway_b", 0, {0, 0, 1}},
                                                                   {"sixway_b", 1, {0, -1, 0}},
                                                                   {"sixway_b", 2, {1, 0, 0}}}};
    std::string keys;
    for (int frame = 0; const auto& [texture, channel, side] : sides) {
        keys += fmt::format("[{}, [{}, {}, {}]], ", ++frame / 30.0, -side.x, -side.y, -side.z);
    }
    const scene::Scene scene =
        scene_of(6, heap, "smoke_colour = \"#d0a080\"\n[light.sun]\ndirection = { keys = [" + keys + "] }\n",
                 {"camera.position=4,0,0"});
    const Flipbook book = book_of(scene, {.grid = {{1, 1}}, .tile = {32, 32}, .fit = Fit::camera, .six_way = true});
    Renderer renderer(scene, 32);
    const auto relit = [&](size_t side) {
        return pixels_of({32, 32}, [&](vec2 uv) {
            const float light = sample(book, std::get<0>(sides[side]), 0, uv)[std::get<1>(sides[side])];
            return vec4(book.six_way_colour * light, 1) * sample(book, "sixway_a", 0, uv).a;
        });
    };
    for (size_t side = 0; side < sides.size(); ++side) {
        const std::vector<vec4> truth = renderer.draw(static_cast<int>(side) + 1);
        EXPECT_LT(relative_error(relit(side), truth), 0.01) << side;
        for (size_t other = 1; other < 6; ++other)
            EXPECT_GT(relative_error(relit((side + other) % 6), truth), 0.25) << side;
    }
    // Whatever the renderer does, smoke is brighter on the side that faces the light.
    const auto across = [&](int channel, vec2 toward) {
        const vec2 centre(0, -0.2);
        return sample(book, "sixway_a", 0, uv_of(book, centre + toward))[channel] /
               sample(book, "sixway_a", 0, uv_of(book, centre - toward))[channel];
    };
    EXPECT_GT(across(0, {0.35, 0}), 2);
    EXPECT_GT(across(1, {0, 0.3}), 1.3);
}

TEST(FlipbookSixWay, WithTheEmissionItRebuildsAFireInSmoke) {
    const std::string sun = "[light.sun]\ndirection = [0, -1, 0]\nintensity = 2\n";
    const scene::Scene scene = scene_of(1, burning_heap, sun);
    const Flipbook book =
        book_of(scene, {.tile = {32, 32}, .fit = Fit::camera, .format = Format::exr, .six_way = true});
    const auto relit = [&](float sunlight, float firelight) {
        return pixels_of({32, 32}, [&](vec2 uv) {
            const vec4 a = sample(book, "sixway_a", 0, uv);
            return vec4(sunlight * book.six_way_colour * a.g * a.a + firelight * vec3(sample(book, "emission", 0, uv)),
                        a.a);
        });
    };
    const std::vector<vec4> baked = displayed(tile_of(book, 0));
    EXPECT_LT(relative_error(displayed(relit(2, 1)), baked), 0.01);
    EXPECT_GT(relative_error(displayed(relit(2, 0)), baked), 0.1);
    EXPECT_GT(relative_error(displayed(relit(0, 1)), baked), 0.1);
    const vec4 fire = sample(book, "emission", 0, uv_of(book, {0.45, -0.5}));
    EXPECT_GT(fire.r, 0.2);
    EXPECT_NEAR(sample(book, "sixway_b", 0, uv_of(book, {0.45, -0.5})).a, fire.r, 0.01 * fire.r);
}

TEST(FlipbookSixWay, WarnsOfAHueThatItCannotHold) {
    const auto warnings_for = [](const std::string& last_colour) {
        const std::string keys = R"(smoke_colour = { keys = [[0.04, "#c04040"], [0.06, ")" + last_colour + "\"]] }\n";
        return book_of(scene_of(2, heap, keys), {.tile = {8, 8}, .six_way = true}).warnings;
    };
    EXPECT_THAT(warnings_for("#4040c0"), testing::ElementsAre(HasSubstr("six-way maps hold one colour")));
    EXPECT_THAT(warnings_for("#a03434"), testing::IsEmpty());
}

TEST(FlipbookColour, IsWhatRenderShowsWithPerspectiveAndExposure) {
    const scene::Scene scene =
        scene_of(1, burning_heap, "", {"camera.projection=perspective", "camera.position=1,1,4", "render.exposure=1"});
    const Flipbook book = book_of(scene, {.tile = {48, 48}, .fit = Fit::camera});
    EXPECT_LT(difference(displayed(tile_of(book, 0)), Renderer(scene, 48).draw(1, /*linear=*/false)), 0.015);
    EXPECT_NEAR(book.pivot.x, 0.5, 1e-4);
    EXPECT_NEAR(book.size.y, 2 * std::sqrt(18) * std::tan(glm::radians(17.5)), 1e-3);

    // Straight alpha must not lose the thin flame.
    const Flipbook straight = book_of(scene, {.tile = {48, 48}, .fit = Fit::camera, .straight_alpha = true});
    std::vector<vec4> multiplied = tile_of(straight, 0);
    for (vec4& pixel : multiplied) pixel *= pixel.a;
    EXPECT_LT(relative_error(multiplied, tile_of(book, 0)), 0.01);
}

TEST(FlipbookColour, ASlabFollowsBeerAndLambert) {
    const Field slab = [](vec3 point, int) {
        return std::abs(point.z) < 0.25F && std::abs(point.x) < 0.5F ? 0.5F : 0.F;
    };
    const Flipbook book = book_of(scene_of(1, slab), {.tile = {16, 16}, .format = Format::png16});
    EXPECT_NEAR(sample(book, "colour", 0, vec2(0.5)).a, 1 - std::exp(-6 * 0.5 * 0.5), 0.005);
}

/// Over black and over white, the furthest that a scaled sheet strays from a mix of that and the smoke's one colour.
float rim_of(const Flipbook& book, int side) {
    const vec3 smoke = sample(book, "colour", 0, uv_of(book, {0, 0}));
    // A smaller picture is drawn from a mipmap, which is the mean of the texels, whatever their alpha.
    const int taps = std::max(book.options.tile.x / side, 1);
    float rim = 0;
    pixels_of(glm::ivec2(side), [&](vec2 uv) {
        vec4 texel(0);
        for (const vec4& tap : pixels_of(glm::ivec2(taps), [&](vec2 part) {
                 return sample(book, "colour", 0, uv + (part - 0.5F) / static_cast<float>(side));
             })) {
            texel += tap / static_cast<float>(taps * taps);
        }
        for (const vec3 behind : {vec3(0), vec3(1)}) {
            const vec3 seen = vec3(texel) * (book.options.straight_alpha ? texel.a : 1) + behind * (1 - texel.a);
            const vec3 apart =
                glm::abs(glm::convertLinearToSRGB(seen) - glm::convertLinearToSRGB(glm::mix(behind, smoke, texel.a)));
            rim = std::max({rim, apart.r, apart.g, apart.b});
        }
        return texel;
    });
    return 255 * rim;
}

TEST(FlipbookColour, ScaledOverBlackAndWhiteItHasNoRim) {
    const Field disc = [](vec3 point, int frame) { return frame == 0 && glm::length(point) < 0.8F ? 1.F : 0.F; };
    const scene::Scene scene = scene_of(2, disc, "smoke_colour = \"#e0a060\"\n[light.sun]\nintensity = 0.3\n",
                                        {"render.shadows=false", "smoke.extinction=60"});
    for (const bool straight : {false, true}) {
        Flipbook book = book_of(scene, {.tile = {16, 16}, .straight_alpha = straight});
        for (const int side : {8, 23, 100}) EXPECT_LT(rim_of(book, side), 5) << side << (straight ? " straight" : "");
        if (!straight) continue;
        // With black in the clear air, there is one.
        std::vector<uint16_t>& levels = book.textures.front().image.rgba;
        for (size_t i = 0; i < levels.size(); ++i) levels[i] = levels[i | 3U] == 0 ? 0 : levels[i];
        EXPECT_GT(rim_of(book, 100), 10);
    }
}

TEST(FlipbookColour, FaintMistOfAnotherColourGivesAnEdgeNoRim) {
    const vec4 water = vec4(0, 0.2, 0.2, 1) * 0.6F, mist = vec4(1) * 0.003F;
    for (const int edge : {16, 17, 18, 19}) {
        flipbook::Plane picture({64, 8});
        for (int i = 0; i < 64 * 8; ++i) picture.pixels[i] = i % 64 < edge ? water : mist;
        const flipbook::Plane straight = flipbook::dilated(picture, 1e-4F);
        const vec4 filtered = straight.sample({edge, 4});
        EXPECT_NEAR(filtered.r * filtered.a, (water.r + mist.r) / 2, 0.02) << edge;
        EXPECT_NEAR(straight.at(edge - 1, 4).g, 0.2, 0.001) << edge;
        EXPECT_NEAR(straight.at(edge + 4, 4).r, 1, 0.04) << edge;
    }
}

TEST(FlipbookFit, HoldsTheWholeAnimationTightlyInsideAClearBorder) {
    // It grows as it goes, so that each frame is drawn through another window and at another scale.
    const auto centre = [](int frame) { return vec3(-0.6 + 0.4 * frame, 0.3 - 0.1 * frame, 0); };
    const Field growing = [&](vec3 point, int frame) {
        return ball(point, centre(frame), 0.15F + 0.1F * static_cast<float>(frame));
    };
    const Flipbook book = book_of(scene_of(3, growing, "position = [10, 20, 0]\n"), {.tile = {96, 64}, .border = 3});
    glm::ivec2 low(100), high(0);
    for (int frame = 0; frame < 3; ++frame) {
        EXPECT_LT(glm::distance(centre_of(book, frame), vec2(centre(frame)) + vec2(10, 20)), 0.005) << frame;
        const std::vector<vec4> pixels = tile_of(book, frame);
        for (int i = 0; i < 96 * 64; ++i) {
            if (pixels[i] == vec4(0)) continue;
            low = glm::min(low, {i % 96, i / 96});
            high = glm::max(high, {i % 96, i / 96});
        }
    }
    EXPECT_THAT(low.x, testing::AllOf(testing::Ge(3), testing::Le(4)));
    EXPECT_THAT(high.x, testing::AllOf(testing::Ge(91), testing::Le(92)));
    EXPECT_NEAR(low.y, 63 - high.y, 2);
    EXPECT_NEAR(book.size.x / book.size.y, 1.5, 1e-5);

    const Flipbook filled =
        book_of(scene_of(1, [](vec3, int) { return 1.F; }), {.tile = {16, 16}, .fit = Fit::camera, .six_way = true});
    for (const char* texture : {"colour", "sixway_a"}) {
        EXPECT_EQ(sample(filled, texture, 0, {1.5 / 16, 0.5}).a, 0);
        EXPECT_EQ(sample(filled, texture, 0, {0.5, 14.5 / 16}).a, 0);
        EXPECT_EQ(sample(filled, texture, 0, {3.5 / 16, 0.5}).a, 1);
    }
}

TEST(FlipbookFit, FollowsACameraThatRidesAlong) {
    const scene::Scene scene =
        scene_of(3, [](vec3 point, int) { return ball(point, {}, 0.5F); },
                 "position = { keys = [[0, [0, 0, 0]], [0.1, [30, 0, 0]]] }\n", {"camera.attach=smoke"});
    const Flipbook book = book_of(scene, {.tile = {16, 16}});
    EXPECT_LT(book.size.x, 2);
    for (const int frame : {0, 2}) EXPECT_LT(glm::length(centre_of(book, frame)), 0.01);
}

TEST(FlipbookFit, NothingToSeeIsAWarning) {
    const Flipbook book = book_of(scene_of(2, [](vec3, int) { return 0.F; }),
                                  {.tile = {8, 8}, .loop = 1, .normals = true, .motion = true, .six_way = true});
    EXPECT_THAT(book.warnings, testing::ElementsAre(HasSubstr("every frame is empty")));
    EXPECT_THAT(tile_of(book, 0), testing::Each(vec4(0)));
    EXPECT_NEAR(sample(book, "normals", 0, vec2(0.5)).z, 1, 1e-6);
    EXPECT_NEAR(sample(book, "motion", 0, vec2(0.5)).x, 0.5, 1e-4);
}

TEST(FlipbookFit, ADomeKeepsATallJetAndFadesAllRoundItsEdge) {
    const flipbook::Crop dome = flipbook::as_dome({.sharp = {{-0.8, 0.1}, {0.8, 3}}, .whole = {{-1, 0}, {1, 3.2}}});
    for (const double height : {0.1, 1.5, 3.0}) EXPECT_NEAR(dome.kept_at({0, height}), 1, 1e-6);
    EXPECT_EQ(dome.kept_at({0, 0}), 0);
    for (int degrees = 0; degrees <= 180; degrees += 15) {
        const double angle = glm::radians(static_cast<double>(degrees));
        EXPECT_NEAR(dome.kept_at({std::cos(angle), dome.whole.high.y * std::sin(angle)}), 0, 1e-6) << degrees;
    }
}

TEST(LongFlipbookFit, MoreRaysComeNearerToEachPixelsTrueCover) {
    const Field wedge = [](vec3 point, int) { return ball(point, {}, 0.7F); };
    const scene::Scene scene = scene_of(1, wedge, "", {"smoke.extinction=2000"});
    const auto alpha = [&](int side, int supersample) {
        const Flipbook book =
            book_of(scene, {.tile = {side, side}, .fit = Fit::camera, .border = 0, .supersample = supersample});
        return pixels_of({12, 12}, [&](vec2 uv) {
            float total = 0;
            for (const vec4& tap : pixels_of(glm::ivec2(side / 12), [&](vec2 part) {
                     return sample(book, "colour", 0, uv + (part - 0.5F) / 12.F);
                 }))
                total += tap.a;
            return vec4(total * 144 / static_cast<float>(side * side));
        });
    };
    const std::vector<vec4> truth = alpha(96, 2);
    const std::array errors{difference(alpha(12, 1), truth), difference(alpha(12, 2), truth),
                            difference(alpha(12, 6), truth)};
    EXPECT_LT(errors[1], 0.6 * errors[0]);
    EXPECT_LT(errors[2], 0.6 * errors[1]);
}

TEST(FlipbookSurface, ABallHasItsNormalsAndDepthAndTheyGoOnPastIt) {
    const vec3 centre(0.1, 0.2, -0.3);
    const scene::Scene scene =
        scene_of(1, [&](vec3 point, int) { return ball(point, centre, 0.5F); }, "", {"smoke.extinction=100"});
    for (const Engine engine : {Engine::unity, Engine::unreal}) {
        const Flipbook book = book_of(scene, {.tile = {48, 48}, .engine = engine, .normals = true, .depth = true});
        const auto normal_at = [&](vec2 offset) {
            const vec3 stored = vec3(sample(book, "normals", 0, uv_of(book, vec2(centre) + offset))) * 2.F - 1.F;
            return engine == Engine::unreal ? stored * vec3(1, -1, 1) : stored;
        };
        const float radius = 0.52F;  // where the ball's soft skin has become opaque
        for (const vec2 offset : {vec2(0), vec2(0.3, 0), vec2(0, 0.3), vec2(-0.25, -0.25)}) {
            const vec3 outward(offset, std::sqrt(radius * radius - glm::dot(offset, offset)));
            EXPECT_LT(glm::distance(normal_at(offset), outward / radius), 0.08);
            const float depth = sample(book, "depth", 0, uv_of(book, vec2(centre) + offset)).r;
            EXPECT_NEAR(glm::mix(book.depth_range.x, book.depth_range.y, depth), -(centre + outward).z, 0.02);
        }
        ASSERT_EQ(sample(book, "colour", 0, uv_of(book, vec2(centre) + 0.47F)).a, 0);
        EXPECT_GT(glm::dot(normal_at({0.47, 0.47}), glm::normalize(vec3(1, 1, 0))), 0.7);
    }
}

TEST(LongFlipbookSources, AClearLiquidFromAFileHasItsSurfacesNormalsAndDepth) {
    constexpr float radius = 0.6F;
    const auto drop = [](vec3 point, int) {
        return glm::clamp(0.5F + (radius - glm::length(point)) * 16 / 6, 0.F, 1.F);
    };
    const Flipbook book = book_of(scene_of(1, drop, "liquid = true\ncloudiness = 0\n"),
                                  {.tile = {48, 48}, .normals = true, .depth = true});
    ASSERT_THAT(book.warnings, testing::IsEmpty());
    EXPECT_NEAR(book.size.y * 42 / 48, 2 * radius, 0.08);
    for (const vec2 place : {vec2(0), vec2(0.2, 0), vec2(0, 0.4), vec2(-0.3, -0.3)}) {
        const vec3 outward(place, std::sqrt(radius * radius - glm::dot(place, place)));
        const vec3 normal = vec3(sample(book, "normals", 0, uv_of(book, place))) * 2.F - 1.F;
        EXPECT_LT(glm::distance(normal, outward / radius), 0.04);
        const float depth = sample(book, "depth", 0, uv_of(book, place)).r;
        EXPECT_NEAR(glm::mix(book.depth_range.x, book.depth_range.y, depth), -outward.z, 0.02);
    }
}

TEST(FlipbookSources, ADropsThicknessIsItsChord) {
    constexpr float radius = 0.6F;
    const auto drop = [](vec3 point, int) {
        return glm::clamp(0.5F + (radius - glm::length(point)) * 16 / 6, 0.F, 1.F);
    };
    const Flipbook book = book_of(scene_of(1, drop, "liquid = true\n"), {.tile = {32, 32}, .thickness = true});
    for (const vec2 place : {vec2(0), vec2(0.2, 0), vec2(-0.3, -0.3)}) {
        EXPECT_NEAR(sample(book, "thickness", 0, uv_of(book, place)).r * book.thickness_range,
                    2 * std::sqrt(radius * radius - glm::dot(place, place)), 0.04);
    }
}

TEST(LongFlipbookSources, AFallingDropOfLiquidHasEveryMap) {
    const Flipbook book =
        book_of(host::open_scene({.label = "drop", .text = R"(format = 1
[scene]
frames = 6
[liquid.water]
size = [0.5, 1, 0.5]
voxel_size = 0.03125
substeps = 2
cloudiness = 0.5
colour = "#2060f0"
[emitter.drop]
position = [0, 0.8, 0]
radius = 0.14
once = true
)"},
                                 {}),
                {.grid = {{3, 2}}, .tile = {48, 64}, .normals = true, .motion = true, .six_way = true});
    const float speed = 9.81F * 5 / 30;
    const vec2 middle = centre_of(book, 4);
    EXPECT_NEAR(centre_of(book, 3).y - centre_of(book, 5).y, 2 * speed / 30, 0.015);
    EXPECT_NEAR((sample(book, "motion", 4, uv_of(book, middle)).g * 2 - 1) * book.motion_scale * book.size.y,
                -speed / 30, 0.008);
    const vec4 colour = sample(book, "colour", 4, uv_of(book, middle));
    EXPECT_GT(colour.a, 0.8);
    EXPECT_GT(colour.b, 2 * colour.r);
    EXPECT_GT(sample(book, "normals", 4, uv_of(book, middle + vec2(0.1, 0))).r, 0.75);
    EXPECT_GT(sample(book, "sixway_a", 4, uv_of(book, middle + vec2(0.09, 0))).r,
              1.5 * sample(book, "sixway_a", 4, uv_of(book, middle - vec2(0.09, 0))).r);
}

TEST(FlipbookSources, ASimulationSpansTheTilesAndOtherMapsLeaveItsColourAlone) {
    const scene::Scene scene = preset("flame", {"fire.voxel_size=0.0625", "fire.size=1,1,1", "fire.position=0,0.5,0",
                                                "scene.frames=6", "fire.smoke_colour=#ff8040"});
    const Flipbook plain = book_of(scene, {.grid = {{3, 1}}, .tile = {16, 16}});
    const Flipbook full =
        book_of(scene, {.grid = {{3, 1}}, .tile = {16, 16}, .normals = true, .motion = true, .six_way = true});
    EXPECT_EQ(plain.fps, 15);
    EXPECT_GT(sample(plain, "colour", 2, vec2(0.5)).r, 0.1);
    EXPECT_EQ(plain.textures.front().image.rgba, full.textures.front().image.rgba);
}

TEST(FlipbookPacking, AnyChannelGoesAnywhere) {
    const scene::Scene scene = scene_of(1, burning_heap);
    const Options options{.tile = {16, 16},
                          .normals = true,
                          .six_way = true,
                          .packs = {"mix=top, 1-Alpha ,normal.x,emission", "tinted=color.r,left,0"}};
    const Flipbook book = book_of(scene, options);
    EXPECT_EQ(book.find("mix")->encoding, flipbook::Encoding::linear8);
    EXPECT_EQ(book.find("tinted")->encoding, flipbook::Encoding::srgb8);
    const auto from = [&](const char* texture, vec2 uv) { return sample(book, texture, 0, uv); };
    const auto mix = [&](vec2 uv) {
        return vec4(from("sixway_a", uv).g, 1 - from("colour", uv).a, from("normals", uv).r, from("sixway_b", uv).a);
    };
    EXPECT_LT(difference(tile_of(book, 0, "mix"), pixels_of({16, 16}, mix)), 1e-3);
    const auto tinted = [&](vec2 uv) { return vec4(from("colour", uv).r, from("sixway_b", uv).r, 0, 1); };
    EXPECT_LT(difference(tile_of(book, 0, "tinted"), pixels_of({16, 16}, tinted)), 2e-3);
    // A channel brings its own layer.
    EXPECT_EQ(book_of(scene, {.tile = {16, 16}, .packs = options.packs}).find("mix")->image.rgba,
              book.find("mix")->image.rgba);
}

TEST(FlipbookShader, OnADeviceItDrawsWhatThePreviewDoes) {
    const Field moving = [](vec3 point, int frame) {
        return burning_heap(point - vec3(0.08, 0.05, 0) * static_cast<float>(frame), 0);
    };
    const Flipbook book = book_of(
        scene_of(4, moving), {.tile = {24, 24}, .loop = 1, .straight_alpha = true, .motion = true, .six_way = true});
    gpu::Device& gpu = device().gpu();
    std::vector<stage::Picture> maps;
    for (const char* name : {"colour", "emission", "motion", "sixway_a", "sixway_b"}) {
        const glm::ivec2 size = book.grid * book.options.tile;
        maps.emplace_back(device(), glm::uvec3(size, 0)).write(pixels_of(size, [&](vec2 uv) {
            return sample(book, name, 0, uv * vec2(book.grid));
        }));
    }
    const stage::Picture picture(device(), {40, 40, 0});
    for (const uint32_t relights : {0, 1}) {
        const vec3 toward = glm::normalize(vec3(-1, 2, -1));
        const struct {
            vec4 colour_and_frames, toward_and_frame, grid_and_scale;
            glm::uvec3 switches;
        } uniforms{{book.six_way_colour, book.frames},
                   {toward, 5.3},
                   {book.grid, book.motion_scale, -book.motion_scale},
                   {1, 0, relights}};
        device().run([&](VkCommandBuffer raw) {
            const gpu::Commands commands(gpu, raw);
            commands.full_barrier();
            for (uint32_t i = 0; i < maps.size(); ++i) commands.bind({gpu::sampled(i, maps[i].handle())});
            commands.bind({gpu::storage(0, picture.handle())});
            commands.push(uniforms);
            commands.dispatch(gpu.kernel(spirv::play_flipbook), {5, 5, 1});
        });
        const std::vector<vec4> drawn = displayed(picture.read());
        const auto played =
            flipbook::play(book, {5.3F, true, relights != 0, toward, vec3(1), vec3(0.25), vec3(0)}, {40, 40}).rgba;
        float furthest = 0;
        for (size_t i = 0; i < drawn.size(); ++i)
            furthest = std::max(furthest, std::abs(255 * drawn[i].r - played[4 * i]));
        EXPECT_LT(furthest, 2);
        EXPECT_GT(std::ranges::max(drawn, {}, &vec4::r).r, 0.5);
    }
}

TEST(FlipbookShader, GodotsHasTheSameFunctionsAndUniforms) {
    const std::string plain = read_file(source_dir() / "shaders/flipbook.glsl");
    const std::string godot = read_file(source_dir() / "shaders/flipbook.gdshader");
    EXPECT_THAT(godot, HasSubstr(plain.substr(plain.find("\n\n"))));
    for (const char* uniform :
         {"sampler2D colour_map", "sampler2D emission_map", "sampler2D motion_map", "sampler2D sixway_a_map",
          "sampler2D sixway_b_map", "vec2 grid", "float frames", "bool loops", "bool premultiplied",
          "vec2 motion_scale", "bool relights", "vec3 sixway_colour"}) {
        EXPECT_THAT(godot, HasSubstr(fmt::format("\nuniform {} ", uniform)));
    }
}

}  // namespace
}  // namespace brasa::test
