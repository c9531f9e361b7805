// src/sprite on its own.
#include <hwy/targets.h>

#include <random>

#include "bench/scalar_march.hpp"
#include "sprite/anti_flicker.hpp"
#include "sprite/dissolve.hpp"
#include "sprite/ramp.hpp"
#include "sprite/rig.hpp"
#include "sprite/touch_up.hpp"

namespace brasa::sprite {
namespace {

TEST(Oklab, MatchesThePublishedPrimariesAndComesBack) {
    // As CSS Color 4 gives them.
    EXPECT_LT(glm::distance(to_oklab({255, 0, 0}), {0.62796F, 0.22486F, 0.12585F}), 1e-4);
    EXPECT_LT(glm::distance(to_oklab({0, 0, 255}), {0.45201F, -0.03246F, -0.31153F}), 1e-4);
    std::mt19937 random(1);
    for (int i = 0; i < 2000; ++i) {
        const Rgb colour{uint8_t(random()), uint8_t(random()), uint8_t(random())};
        ASSERT_EQ(from_oklab(to_oklab(colour)), colour);
    }
}

TEST(Ramps, HoldTheirColourAndGrowLighter) {
    for (const Rgb colour : {Rgb{255, 138, 30}, {60, 120, 255}, {40, 200, 80}, {128, 128, 128}}) {
        for (int bands = 1; bands <= 8; ++bands) {
            for (const Ramp& ramp : {lit_ramp(colour, bands, true), glowing_ramp(colour, bands)}) {
                ASSERT_EQ(ramp.size(), bands + 2);
                EXPECT_THAT(ramp, testing::Contains(colour));
                for (size_t i = 1; i < ramp.size(); ++i) EXPECT_GT(to_oklab(ramp[i]).x, to_oklab(ramp[i - 1]).x);
            }
        }
    }
}

TEST(Ramps, TakeTheirOwnColoursFromAPaletteThatHasThem) {
    const Ramp ramp = lit_ramp({200, 60, 60}, 3, false);
    std::vector<Rgb> palette = glowing_ramp({60, 120, 255}, 3);
    palette.insert(palette.end(), ramp.rbegin(), ramp.rend());
    EXPECT_EQ(fit_to_palette(ramp, palette), ramp);
    const Rgb only{1, 2, 3};
    EXPECT_THAT(fit_to_palette(ramp, {&only, 1}), testing::Each(only));
}

Field field_of(glm::ivec3 size, const std::function<glm::vec2(glm::ivec3)>& matter_and_heat) {
    return make_field(test::dense_frame(size, 1, matter_and_heat), {.full_smoke = 1, .top_heat = 1});
}

TEST(March, PassesThroughASlabAsGeometrySays) {
    const Field slab = field_of({40, 4, 10}, [](glm::ivec3) { return glm::vec2(0.05, 0.5); });
    Rays rays{.step = glm::vec3(0.6, 0, 0.8) / 2.F, .step_metres = 0.5, .threshold = 0.25};
    rays.add({15, 2.5, 0.5});  // on the slab's face
    rays.add({15, 9, 0.5});
    const RayResults seen = march(slab, rays);
    EXPECT_NEAR(seen.amount[0], 0.05 * 10 / 0.8, 0.002);
    EXPECT_NEAR(seen.crossing[0], 0.25 / 0.05 * 2, 0.05);
    EXPECT_NEAR(seen.peak[0], 0.5, 0.02);
    EXPECT_EQ(seen.amount[1], 0);
}

void expect_same_as_one_ray_at_a_time() {
    std::mt19937 random(2);
    const auto draw = [&](float low, float high) { return std::uniform_real_distribution<float>(low, high)(random); };
    const Field field = field_of({9, 13, 7}, [&](glm::ivec3) { return glm::vec2(draw(0, 0.1), draw(0, 0.7)); });
    for (int trial = 0; trial < 20; ++trial) {
        Rays rays{.step = glm::normalize(glm::vec3(draw(-1, 1), trial % 2 * draw(-1, 1), draw(-1, 1))) / 2.F,
                  .step_metres = 0.5,
                  .threshold = 0.2};
        if (trial % 3 == 0) rays.first_step = 1;
        for (int i = 0; i < 37 + trial; ++i) rays.add({draw(-4, 14), draw(-4, 18), draw(-4, 12)});
        const RayResults fast = march(field, rays);
        const RayResults plain = bench::scalar_march(field, rays);
        for (const auto values : {&RayResults::amount, &RayResults::crossing, &RayResults::peak, &RayResults::glow}) {
            EXPECT_THAT(fast.*values, testing::Pointwise(testing::FloatNear(2e-3), plain.*values));
        }
        for (size_t i = 0; i < rays.x.size(); ++i)
            EXPECT_NEAR(fast.surface[i], plain.surface[i], 1e-3 / (plain.amount[i] + 1e-9));
    }
}

TEST(March, AgreesWithOneRayAtATimeOnEveryInstructionSetHere) {
    expect_same_as_one_ray_at_a_time();
    const int64_t supported = hwy::SupportedTargets();
    for (const int64_t target : {HWY_AVX2, HWY_SSE4, HWY_STATIC_TARGET}) {
        if ((supported & target) == 0) continue;
        hwy::SetSupportedTargetsForTest(target);
        EXPECT_STREQ(vector_instructions(), hwy::TargetName(target));
        expect_same_as_one_ray_at_a_time();
    }
    hwy::SetSupportedTargetsForTest(0);
}

/// A dot is empty, and a digit is a shade of one ramp. Letters have shade 2, and lie 10 pixels further back each.
Canvas canvas_of(const std::vector<std::string>& rows) {
    Canvas canvas({0, 0}, {rows[0].size(), rows.size()});
    canvas.for_each_place([&](glm::ivec2 place) {
        const char mark = rows[place.y][place.x];
        const float depth = mark >= 'a' ? 10.F * static_cast<float>(mark - 'a') : 0;
        if (mark != '.')
            canvas[place] = {
                .depth = depth, .ramp = 0, .shade = uint8_t(mark >= 'a' ? 2 : mark - '0'), .relief = depth};
    });
    return canvas;
}

std::vector<std::string> text_of(const Canvas& canvas) {
    std::vector<std::string> rows(canvas.size().y);
    canvas.for_each_place([&](glm::ivec2 place) {
        rows[place.y] += canvas.at(place).drawn() ? char('0' + canvas.at(place).shade) : '.';
    });
    return rows;
}

using Picture = std::vector<std::string>;

TEST(TouchUp, RemovesLonePixelsAndBumpsAndFillsHolesAndNotches) {
    Canvas canvas = canvas_of({"...2....2", ".22222...", ".2.222...", ".2222....", ".22222..."});
    tidy_silhouette(canvas);
    EXPECT_EQ(text_of(canvas), (Picture{".........", ".22222...", ".22222...", ".22222...", ".22222..."}));
}

TEST(TouchUp, RemovesStrayShadesButKeepsAnEye) {
    Canvas canvas = canvas_of({"2222222", "2322222", "2222122", "1111111"});
    canvas[{3, 0}].ramp = 1;
    remove_stray_shades(canvas, 1, /*across_ramps=*/false);
    EXPECT_EQ(text_of(canvas), (Picture{"2222222", "2222222", "2222222", "1111111"}));
    EXPECT_EQ(canvas.at({3, 0}).ramp, 1);
}

TEST(TouchUp, OutlinesHaveNoDoubledCorners) {
    Canvas canvas = canvas_of({".....", ".22..", ".222.", "....."});
    draw_outline(canvas);
    EXPECT_EQ(text_of(canvas), (Picture{".00..", "0220.", "02220", ".000."}));
}

TEST(TouchUp, LinesLieBehindAStepAndLoseTheirJaggedCorners) {
    const Canvas step = canvas_of({"aaaaaaa", "aaaaaaa", "aabbbbb", "aabbbbb", "aabbbbb", "aabbbbb"});
    Canvas rough = step;
    draw_inner_lines(rough, 2, /*tidy=*/false);
    EXPECT_EQ(text_of(rough), (Picture{"2222222", "2222222", "2200000", "2202222", "2202222", "2202222"}));
    Canvas tidy = step;
    draw_inner_lines(tidy, 2, /*tidy=*/true);
    EXPECT_EQ(text_of(tidy), (Picture{"2222222", "2222222", "2220000", "2202222", "2202222", "2202222"}));

    Canvas slope = canvas_of({"abcdef", "abcdef", "abcdef", "abcdef"});
    slope.for_each_place([&](glm::ivec2 place) { slope[place].relief *= 0.15F; });
    draw_inner_lines(slope, 2, /*tidy=*/false);
    EXPECT_THAT(text_of(slope), testing::Each("222222"));

    Canvas edge = canvas_of({"aaabcd", "aaabcd", "aaabcd", "aaabcd"});
    draw_inner_lines(edge, 2, /*tidy=*/false);
    EXPECT_THAT(text_of(edge), testing::Each("222222"));
}

/// A bar three pixels wide.
Layer bar_at(int left, float amount, float flow) {
    Layer layer{.pixels = {{0, 0}, {24, 4}}};
    layer.pixels.for_each_place([&](glm::ivec2 place) {
        if (place.x >= left && place.x < left + 3) layer.pixels[place] = {.amount = amount, .flow = {flow, 0}};
    });
    return layer;
}

TEST(AntiFlicker, HoldsAPixelThatWaversAndFollowsTheFlowInAnyUnit) {
    EXPECT_NEAR(steadied(bar_at(8, 0.15, 0), bar_at(8, 0.25, 0), bar_at(8, 0.15, 0)).pixels.at({9, 1}).amount, 0.15,
                1e-6);
    const auto moving = [](float flow) {
        return steadied(bar_at(4, 1, flow), bar_at(8, 1, flow), bar_at(12, 1, flow)).pixels.at({9, 1}).amount;
    };
    EXPECT_NEAR(moving(0.01), moving(300), 1e-3);
    EXPECT_GT(moving(0.01), moving(0) + 0.1);
}

TEST(Dissolve, LeavesTheStartAloneAndNearlyNothingAtTheEnd) {
    const auto block = [](int, int) {
        return test::dense_frame(glm::ivec3(24), 1, [](glm::ivec3) { return glm::vec2(1, 0); });
    };
    const Volume volume = dissolving({.frames = 20, .load = block, .longest_side = 24});
    std::vector<double> shares(20);
    for (int frame = 0; frame < 20; ++frame) shares[frame] = test::amount_of(volume.load(frame, 24)) / (24 * 24 * 24);
    EXPECT_GT(shares.front(), 0.85);
    EXPECT_LT(shares.back(), 0.08);
    EXPECT_TRUE(std::ranges::is_sorted(shares, std::greater()));
}

}  // namespace
}  // namespace brasa::sprite
