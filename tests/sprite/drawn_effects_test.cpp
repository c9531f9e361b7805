// What is done to fire and liquid so that they read as drawn effects.
#include <fmt/format.h>

#include "export/sheet/splash.hpp"
#include "sprite/rig.hpp"

namespace brasa::sheet {
namespace {

using test::dense_frame, test::Frame;

/// How often the values rise and then fall, by `least` or more.
int peaks_in(const std::vector<int>& values, int least) {
    int peaks = 0, extreme = values.front();
    bool rises = false;
    for (const int value : values) {
        if (rises ? value <= extreme - least : value >= extreme + least) {
            peaks += rises ? 1 : 0;
            rises = !rises;
        }
        extreme = rises ? std::max(extreme, value) : std::min(extreme, value);
    }
    return peaks;
}

std::vector<int> skyline_of(const Frame& frame) {
    std::vector<int> heights(static_cast<size_t>(frame.size.x));
    for (int x = 0; x < frame.size.x; ++x) {
        for (int y = frame.size.y; y-- > 0;) {
            if (frame.at(x, y)) heights[static_cast<size_t>(x)] = frame.size.y - y;
        }
    }
    return heights;
}

/// Eight frames of a fire that stands still. `depth` is over 0 inside it, in a cube from -1 to 1.
sprite::Sheet still_fire(const std::function<float(glm::vec3)>& depth, float licks) {
    const sprite::Volume fire{.frames = 8, .load = [&](int /*frame*/, int /*voxels*/) {
                                  return dense_frame(glm::ivec3(40), 0.025F, [&](glm::ivec3 voxel) {
                                      const float inside = depth(glm::vec3(voxel) / 19.5F - 1.F);
                                      return inside > 0 ? glm::vec2(1, 0.6F + inside) : glm::vec2(0);
                                  });
                              }};
    const auto moment = [&](int frame) {
        return sprite::Moment{.volumes = {{.volume = &fire, .frame = frame, .look = {.licks = licks}}}};
    };
    return sprite::draw_sheet(std::array{sprite::Action{.frames = 8, .moment = moment}},
                              {.size = {48, 48}, .pitch = 0});
}

TEST(Licks, GiveABallOfFireTonguesThatMoveAndStayWithinIt) {
    const auto ball = [](glm::vec3 place) { return 0.9F - glm::length(place); };
    const Frame plain(still_fire(ball, 0));
    EXPECT_EQ(peaks_in(skyline_of(plain), 2), 1);
    const sprite::Sheet licked = still_fire(ball, 0.35F);
    for (int index = 0; index < 8; ++index) {
        const Frame frame(licked, index);
        EXPECT_GE(peaks_in(skyline_of(frame), 2), 2) << index;
        EXPECT_THAT(skyline_of(frame), testing::Pointwise(testing::Le(), skyline_of(plain)));
        EXPECT_EQ(frame.box().w, plain.box().w);
        // The last leads into the first as any other does.
        EXPECT_THAT(frame.differences_from(Frame(licked, (index + 1) % 8)),
                    testing::AllOf(testing::Gt(20), testing::Lt(plain.area() / 4)));
    }
}

TEST(Licks, LeaveAFireWithAShapeOfItsOwnAsItIs) {
    const auto cross = [](glm::vec3 place) {
        return 0.25F - std::min(glm::length(glm::vec2(place.x, place.z)), glm::length(glm::vec2(place.y, place.z)));
    };
    EXPECT_EQ(still_fire(cross, 0.35F).image.rgba, still_fire(cross, 0).image.rgba);
}

/// One frame, of voxels of 1 m. `values` are the fullness or smoke, and the heat.
FluidRecording recording_of(const scene::Record& record, const std::function<glm::vec2(glm::ivec3)>& values,
                            float rise = 1) {
    voxels::VoxelFrame frame = dense_frame({81, 40, 81}, 1, values);
    frame.blocks.front().velocity.resize(frame.blocks.front().scalars.size(), glm::packHalf4x16({0, rise, 0, 0}));
    frame.domain = {glm::ivec3(-1000), glm::ivec3(1000)};
    FluidRecording recording(1);
    recording.store(0, std::move(frame), record, 293, {});
    return recording;
}

/// A tube, 20 m high.
bool is_in_crown(const glm::ivec3& voxel, glm::vec2 centre, float radius) {
    return voxel.y < 20 && std::abs(glm::distance(glm::vec2(voxel.x, voxel.z), centre) - radius) < 1.5F;
}

/// The liquid's height in each ten degrees around a point.
std::vector<int> rim_of(const FluidRecording& liquid, glm::vec2 centre, float radius) {
    std::vector<int> heights(36);
    voxels::for_each_filled(liquid.frames.front(), [&](const glm::ivec3& voxel, voxels::Texel /*texel*/) {
        const glm::vec2 offset = glm::vec2(voxel.x, voxel.z) - centre;
        if (glm::length(offset) > radius + 2) return;
        const auto sector = static_cast<size_t>(glm::degrees(std::atan2(offset.x, offset.y)) + 385) % 360 / 10;
        heights[sector] = std::max(heights[sector], voxel.y + 1);
    });
    heights.push_back(heights.front());
    return heights;
}

TEST(Splash, HasACrownWithWhitePointsAndItsLoosePiecesAreDrops) {
    const glm::ivec3 piece(75, 35, 40);
    FluidRecording liquid = recording_of(brasa_liquid_def{}, [&](glm::ivec3 voxel) {
        return glm::vec2(is_in_crown(voxel, {40, 40}, 20) || glm::length(glm::vec3(voxel - piece)) < 2 ? 1 : 0, 0);
    });
    shape_splash(liquid, 0, /*foams=*/true);
    EXPECT_EQ(liquid.bounds, (voxels::Box{{19, 0, 19}, {62, 20, 62}}));
    EXPECT_EQ(peaks_in(rim_of(liquid, {40, 40}, 20), 3), 8);
    voxels::for_each_filled(liquid.frames.front(), [&](const glm::ivec3& voxel, voxels::Texel texel) {
        if (voxel.y > 4 && voxel.y < 16) return;
        EXPECT_EQ(voxels::channel_of(texel, voxels::flame), voxel.y > 4 ? 1 : 0);
    });
    const sprite::Spray drops = liquid.drops.spray({}, scene::Bounds::around({}, glm::dvec3(99)), 32, false);
    ASSERT_EQ(drops.frames.at(0).size(), 1U);
    EXPECT_EQ(drops.frames[0][0].head, glm::vec3(piece) + 0.5F);
}

TEST(Splash, TwoAreNotCutAsIfTheyWereOneCrown) {
    FluidRecording liquid = recording_of(brasa_liquid_def{}, [&](glm::ivec3 voxel) {
        return glm::vec2(is_in_crown(voxel, {20, 40}, 12) || is_in_crown(voxel, {60, 40}, 12) ? 1 : 0, 0);
    });
    shape_splash(liquid, 0, /*foams=*/true);
    EXPECT_THAT(rim_of(liquid, {20, 40}, 12), testing::Each(20));
}

TEST(Splash, WhatFallsInIsLeftAsItIsAndOnlyALiquidThatFoamsGetsWhiteTips) {
    const auto ball = [](glm::ivec3 voxel) {
        return glm::vec2(glm::distance(glm::vec3(voxel), {40, 12, 40}) < 15 ? 1 : 0, 0);
    };
    for (const float rise : {-1.F, 1.F}) {
        FluidRecording liquid = recording_of(brasa_liquid_def{}, ball, rise);
        const voxels::VoxelFrame before = liquid.frames.front();
        shape_splash(liquid, 0, /*foams=*/rise < 0);
        EXPECT_TRUE(liquid.frames.front() == before) << rise;
    }
}

using Held = test::SheetTest;

TEST_F(Held, WhatAHiddenHandHoldsShowsAheadOfTheBody) {
    // In the second direction, a wall of 10 pixels' width stands between the eye and the hand.
    const std::string file = scene(fmt::format(R"(model.hero = {{ source = "{}", clip = "wave" }}
        collider.wall = {{ shape = "box", size = [0.1, 1.8, 0.625] }}
        volume.torch = {{ source = "flame", size = 0.4, attach = "hero", bone = "rig:hand.r" }})",
                                               figure()));
    const sprite::Sheet moved = draw({.subject = file, .directions = 4, .frames = 2});
    const sprite::Sheet hidden = draw({.subject = file, .directions = 4, .frames = 2}, {"torch.in_front=false"});
    EXPECT_LE(Frame(hidden, 0, 1).box(test::is_warm).z, 0);
    EXPECT_NEAR(Frame(moved, 0, 1).box(test::is_warm).x, 21, 1);
    for (const int row : {0, 2, 3}) EXPECT_EQ(Frame(moved, 0, row).differences_from(Frame(hidden, 0, row)), 0);
}

TEST(Burst, IsFramedByItsBodyAndNotByItsTrails) {
    FluidRecording fire = recording_of(brasa_default_gas_def(), [&](glm::ivec3 voxel) {
        const bool is_trail = voxel.y == 15 && voxel.z == 40;
        return is_trail || glm::distance(glm::vec3(voxel), {40, 15, 40}) < 10 ? glm::vec2(1, 1.5) : glm::vec2(0);
    });
    EXPECT_EQ(fire.bounds.size(), glm::ivec3(81, 19, 19));
    fire.trim_trails();
    EXPECT_NEAR(fire.bounds.size().x, 19, 2);
    EXPECT_EQ(fire.bounds.size().y, 19);
}

}  // namespace
}  // namespace brasa::sheet
