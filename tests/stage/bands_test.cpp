// Pictures in short submits.
#include <gmock/gmock.h>

#include "stage/theatre.hpp"

namespace brasa::test {
namespace {

struct Covering {
    std::vector<int> times_drawn;  ///< of each row
    int submits = 0;
    double longest = 0;  ///< seconds
};

/// On a made-up card, whose pace depends on the height in the picture, from 0 to 1.
Covering cover(stage::BandedPass& pass, glm::uvec2 size, const std::function<double(double)>& seconds_a_pixel) {
    Covering covering{.times_drawn = std::vector<int>(size.y)};
    pass.cover(size, [&](stage::Rows rows) {
        double seconds = 0;
        for (uint32_t y = rows.first; y < rows.end(); ++y) {
            ++covering.times_drawn.at(y);
            seconds += size.x * seconds_a_pixel(1.0 * y / size.y);
        }
        ++covering.submits;
        covering.longest = std::max(covering.longest, seconds);
        return seconds;
    });
    return covering;
}

TEST(BandedPass, KeepsSubmitsShortOnASlowCardWithAnEffectUnderEmptySky) {
    // The largest takes 6 minutes in all.
    const auto pace = [](double y) { return y > 0.3 && y < 0.75 ? 3e-6 : 1e-8; };
    for (const glm::uvec2 size : {glm::uvec2(1, 1), {5, 13}, {1920, 1081}, {3, 16384}, {16384, 16384}}) {
        stage::BandedPass pass;
        for (int sample = 0; sample < 3; ++sample) {
            const Covering covering = cover(pass, size, pace);
            EXPECT_THAT(covering.times_drawn, testing::Each(1)) << size.y;
            EXPECT_LT(covering.longest, 0.5) << size.y;
        }
    }
}

TEST(BandedPass, SoonTakesAQuickPictureInOneSubmit) {
    stage::BandedPass pass;
    const auto pace = [](double) { return 1e-9; };
    EXPECT_LT(cover(pass, {1920, 1080}, pace).submits, 8);
    EXPECT_EQ(cover(pass, {1920, 1080}, pace).submits, 1);
}

using Bands = Theatre;

TEST_F(Bands, GiveThePixelsOfOneSubmitAndCanBeCancelled) {
    // All that reads other rows than its own: rough reflections, haze, half resolution and bloom.
    settings.floor = settings.half_resolution = settings.renderer.haze = 1;
    settings.floor_roughness = 0.25F;
    settings.bloom = 0.2F;
    settings.samples = 2;
    add_flame({0, 0.5, 0}, ball(0.5F, vec3(1)));
    add_lamp(BRASA_LIGHT_DIRECTIONAL);
    look({0, 2, 4}, {0, 0.2, 0});
    const stage::StageView view{.camera = camera, .settings = settings};

    stage::Stage whole(device(), context(), 24, 37);
    int whole_submits = 0;
    whole.draw(view, [&] { ++whole_submits; });

    stage::Stage banded(device(), context(), 24, 37, /*most_band_pixels=*/1);
    EXPECT_THROW(banded.draw(view, [] { throw std::runtime_error("stop"); }), std::runtime_error);
    int submits = 0;
    banded.draw(view, [&] { ++submits; });
    EXPECT_EQ(submits, 5 * (2 * 3 + 1)) << "five bands, for three passes of each sample and one to develop";
    EXPECT_LT(whole_submits, submits);
    EXPECT_EQ(banded.linear_image().rgba, whole.linear_image().rgba);
    EXPECT_EQ(banded.display_image().rgba, whole.display_image().rgba);
}

}  // namespace
}  // namespace brasa::test
