// What happens between frames: motion vectors, timing and loops.
#include <algorithm>
#include <glm/gtc/color_space.hpp>
#include <numeric>

#include "flipbook/rig.hpp"
#include "support/device.hpp"
#include "support/files.hpp"

namespace brasa::test {
namespace {

using flipbook::Engine, flipbook::Fit, flipbook::Flipbook, flipbook::Options;
using testing::HasSubstr;

/// In tiles a frame, right and down. Unity's V points up, and the others' down.
vec2 motion_at(const Flipbook& book, Engine engine, int frame, vec2 uv) {
    const vec2 along_uv = (vec2(sample(book, "motion", frame, uv)) * 2.F - 1.F) * book.motion_scale;
    return engine == Engine::unity ? along_uv * vec2(1, -1) : along_uv;
}

/// Half way to the next frame, as that engine blends; with none, a cross-fade.
std::vector<vec4> rebuilt(const Flipbook& book, std::optional<Engine> engine, int frame) {
    const int next = (frame + 1) % book.frames;
    return displayed(pixels_of(book.options.tile, [&](vec2 uv) {
        const vec2 back = engine ? motion_at(book, *engine, frame, uv) / 2.F : vec2(0);
        const vec2 on = engine ? motion_at(book, *engine, next, uv) / 2.F : vec2(0);
        return (sample(book, "colour", frame, uv - back) + sample(book, "colour", next, uv + on)) / 2.F;
    }));
}

/// The rebuilt frames' error over the cross-fades'. `twice` has every frame of the book and those between, from
/// `first`.
float error_share(const Flipbook& book, Engine engine, const Flipbook& twice, int first) {
    float moved = 0, faded = 0;
    for (int frame = 0; frame + 1 < book.frames; ++frame) {
        const std::vector<vec4> truth = displayed(tile_of(twice, first + 2 * frame + 1));
        moved += difference(rebuilt(book, engine, frame), truth);
        faded += difference(rebuilt(book, std::nullopt, frame), truth);
    }
    return moved / faded;
}

/// A lumpy ball that goes this far in a frame.
Field gliding(vec3 step, float thickness = 1) {
    return [=](vec3 point, int frame) {
        const vec3 own = point - vec3(-0.2, -0.3, 0) - step * static_cast<float>(frame);
        return thickness * ball(own, {}, 0.45F) * (0.05F + 0.5F * lumps(own));
    };
}

TEST(FlipbookMotion, IsTheTrueMotionAndHalvesTheErrorInEachEngine) {
    const vec3 step(0.1, 0.16, 0);
    Options options{.tile = {64, 48}, .fit = Fit::camera};
    const Flipbook twice = book_of(scene_of(7, gliding(step / 2.F)), options);
    options.motion = true;
    for (const Engine engine : {Engine::unity, Engine::unreal, Engine::godot}) {
        SCOPED_TRACE(flipbook::engine_names[static_cast<size_t>(engine)]);
        options.engine = engine;
        const Flipbook book = book_of(scene_of(4, gliding(step)), options);
        EXPECT_EQ(book.find("motion")->encoding,
                  engine == Engine::godot ? flipbook::Encoding::half : flipbook::Encoding::linear16);
        // On the ball, and in the clear air beside it.
        for (const vec2 place : {vec2(-0.1, -0.14), vec2(0.6, -0.14), vec2(-0.1, 0.55)}) {
            const vec2 metres = motion_at(book, engine, 1, uv_of(book, place)) * book.size;
            EXPECT_NEAR(metres.x, step.x, 0.01);
            EXPECT_NEAR(-metres.y, step.y, 0.01);
        }
        EXPECT_LT(error_share(book, engine, twice, 0), 0.5);
        EXPECT_GT(error_share(book, engine == Engine::unity ? Engine::unreal : Engine::unity, twice, 0), 1);

        const auto played = flipbook::play(book, {.frame = 1.5F, .background = vec3(0)}, options.tile).rgba;
        const std::vector<vec4> expected = rebuilt(book, engine, 1);
        float furthest = 0;
        for (size_t i = 0; i < expected.size(); ++i)
            furthest = std::max(furthest, std::abs(255 * expected[i].g - played[4 * i + 1]));
        EXPECT_LT(furthest, 1);
    }
}

TEST(FlipbookMotion, IsNeverWorseThanACrossFade) {
    // Pixels in a frame. A metre is 24.
    for (const vec2 pixels : {vec2(0.6, 0.5), vec2(0.2, 0.9), vec2(0.5, 2)}) {
        SCOPED_TRACE(testing::Message() << pixels.x << ", " << pixels.y);
        const vec3 step(pixels / 24.F, 0);
        Options options{.tile = {48, 48}, .fit = Fit::camera};
        const Flipbook twice = book_of(scene_of(5, gliding(step / 2.F)), options);
        options.motion = true;
        const float share = error_share(book_of(scene_of(3, gliding(step)), options), Engine::unity, twice, 0);
        EXPECT_LT(share, pixels.y < 2 ? 1.001 : 0.5);
    }
}

TEST(FlipbookMotion, StillAirStaysStillInEightBits) {
    Flipbook book = book_of(scene_of(2, gliding({0.01, 0, 0})), {.tile = {32, 32}, .motion = true});
    EXPECT_THAT(book.warnings, testing::ElementsAre(HasSubstr("nothing moves a pixel in a frame")));
    // As an engine may keep it, in a sheet where something else moves fast.
    flipbook::Texture& motion = book.textures.back();
    motion.encoding = flipbook::Encoding::linear8;
    for (uint16_t& level : motion.image.rgba) level >>= 8U;
    book.motion_scale = 0.5F;
    EXPECT_EQ(flipbook::play(book, {.frame = 0.5F}, {32, 32}).rgba,
              flipbook::play(book, {.frame = 0.5F, .blends_motion = false}, {32, 32}).rgba);
}

TEST(FlipbookMotion, FollowsThinMist) {
    const Flipbook book = book_of(scene_of(3, gliding({0.1, 0, 0}, 0.02F)), {.tile = {48, 48}, .motion = true});
    EXPECT_NEAR(motion_at(book, Engine::unity, 1, uv_of(book, {-0.1, -0.3})).x * book.size.x, 0.1, 0.01);
}

TEST(FlipbookMotion, IsNotMisledByEmptyFrames) {
    const Field glide = gliding({0.05, 0, 0});
    const auto brief = [&](vec3 point, int frame) { return frame == 0 || frame == 4 ? 0 : glide(point, frame); };
    const Flipbook book = book_of(scene_of(5, brief), {.tile = {48, 48}, .motion = true});
    // A larger scale would waste the 8 bits that some engines keep.
    EXPECT_NEAR(book.motion_scale * book.size.x, 0.05, 0.015);
    for (const int frame : {1, 3}) {
        const vec2 metres = motion_at(book, Engine::unity, frame, uv_of(book, {0.15, -0.1})) * book.size;
        EXPECT_LT(glm::distance(metres, vec2(0.05, 0)), 0.008) << frame;
    }
}

TEST(FlipbookMotion, NeverReachesIntoAnotherTile) {
    const Flipbook book = book_of(scene_of(4, gliding({0.3, 0.3, 0})), {.tile = {32, 32}, .motion = true});
    ASSERT_GT(book.motion_scale * 32, 2 * book.border);
    const float free = (static_cast<float>(book.border) - 0.49F) / 32;
    for (int frame = 0; frame < book.frames; ++frame) {
        for (const vec4& reach : pixels_of({32, 32}, [&](vec2 uv) {
                 return vec4(glm::abs(uv - 0.5F) + glm::abs(motion_at(book, Engine::unity, frame, uv)), 0, 0);
             })) {
            ASSERT_LE(std::max(reach.x, reach.y), 0.5F + free);
        }
    }
}

float error_share_of(const scene::Scene& scene, Options options, Engine engine) {
    options.fit = Fit::camera;
    Options fast = options;
    fast.grid->y *= 2;
    fast.fps = 2 * *options.fps;
    options.motion = true;
    options.engine = engine;
    return error_share(book_of(scene, options), engine, book_of(scene, fast), 1);
}

const std::vector<std::string> small_flame{"fire.voxel_size=0.0625", "fire.size=1,1.5,1",
                                           "fire.position=0,0.75,0", "scene.warm_up=0.6",
                                           "scene.max_step=0.03334", "camera.projection=orthographic"};

TEST(FlipbookMotion, HalvesTheErrorOfASimulatedFire) {
    EXPECT_LT(
        error_share_of(preset("flame", small_flame), {.grid = {{5, 1}}, .tile = {48, 72}, .fps = 15}, Engine::unity),
        0.5);
}

TEST(LongFlipbookMotion, CutsTheErrorOfThePresetsInEachEngine) {
    struct Case {
        const char* name;
        Engine engine;
        float fps, bound;
    };
    // At 30 fps some, and at 60 fps most of the chimney's smoke moves under a pixel, where vectors can only do no harm.
    // An explosion boils more than it moves.
    constexpr std::array cases{Case{"flame", Engine::unity, 30, 0.5F}, Case{"explosion", Engine::unreal, 30, 0.9F},
                               Case{"chimney", Engine::godot, 15, 0.5F}, Case{"chimney", Engine::godot, 30, 0.7F},
                               Case{"chimney", Engine::godot, 60, 1.001F}};
    const bool is_slow = device().info().type == "cpu";
    for (const auto& [name, engine, fps, bound] : std::span(cases).first(is_slow ? 2 : cases.size())) {
        const Options options{.grid = {{is_slow ? 2 : 8, 8}}, .tile = glm::ivec2(is_slow ? 128 : 256), .fps = fps};
        std::vector<std::string> changes;
        if (name == cases[0].name) changes.emplace_back("scene.warm_up=1");
        // Both rates must take the same steps, or they are two different explosions.
        if (name == cases[1].name)
            changes = {"scene.max_step=0.00834", "fire.voxel_size=0.2", "scene.warm_up=0.3", "camera.fov=20",
                       "camera.target=0,3,0"};
        const float share = error_share_of(preset(name, changes), options, engine);
        std::cout << name << " at " << fps << " fps: " << share << " of a cross-fade's error\n";
        EXPECT_LT(share, bound) << name;
    }
}

TEST(FlipbookTiming, TilesSpanASequenceEvenlyThoughTheyFallBetweenItsFiles) {
    const Flipbook book = book_of(scene_of(6, gliding({0.12, 0, 0})), {.grid = {{2, 2}}, .tile = {64, 64}});
    ASSERT_EQ(book.frames, 4);
    EXPECT_NEAR(book.fps, 30 * 3 / 5.0, 1e-4);
    const auto peak = [&](int frame) { return std::ranges::max(tile_of(book, frame), {}, &vec4::a).a; };
    for (int frame = 1; frame < 4; ++frame) {
        EXPECT_NEAR(centre_of(book, frame).x - centre_of(book, frame - 1).x, 0.2, 0.01);
        EXPECT_NEAR(peak(frame), peak(0), 0.05);
    }
}

TEST(FlipbookTiming, AShortSequenceLeavesTilesClearAndSaysSo) {
    const Flipbook book =
        book_of(scene_of(3, gliding({})), {.grid = {{2, 2}}, .tile = {16, 16}, .fade_out = 2, .motion = true});
    EXPECT_EQ(book.frames, 3);
    EXPECT_THAT(book.warnings, testing::Contains(HasSubstr("only 3 of the 4 tiles")));
    const auto alpha = [&](int frame) { return sample(book, "colour", frame, vec2(0.5)).a; };
    EXPECT_GT(alpha(0), 0.2);
    EXPECT_NEAR(alpha(1), alpha(0) / 2, 0.01);
    EXPECT_EQ(alpha(2), 0);
    EXPECT_EQ(alpha(3), 0);
    EXPECT_NEAR(sample(book, "motion", 3, vec2(0.5)).x, 0.5, 1e-4);
}

TEST(FlipbookTiming, ProgressRisesToOneAndCanCancel) {
    const scene::Scene scene = scene_of(3, gliding({}));
    std::vector<double> shares;
    flipbook::make_flipbook(device(), scene, {.tile = {16, 16}, .motion = true},
                            [&](double share) { shares.push_back(share); });
    EXPECT_TRUE(std::ranges::is_sorted(shares));
    EXPECT_EQ(shares.back(), 1);
    for (const double limit : {0.2, 0.99}) {
        const auto cancel = [&](double share) {
            if (share > limit) throw Error(BRASA_ERROR_ARGUMENT, "cancelled");
        };
        EXPECT_EQ(error_of([&] { flipbook::make_flipbook(device(), scene, {.tile = {16, 16}}, cancel); }), "cancelled");
    }
}

struct LoopFigures {
    float seam = 0;      ///< the step from the last frame to the first, over the largest step outside the fade
    float contrast = 0;  ///< about the loop's mean picture, in the middle of the fade, over that outside it
    float detail = 0;    ///< the same for differences between neighbouring pixels
    float light = 0;     ///< and for their sum
    float roughest = 0;  ///< the largest step within the fade, over the largest outside it
};

LoopFigures measure_loop(const Flipbook& book, int fade) {
    std::vector<std::vector<vec4>> frames;
    std::vector<vec4> mean(static_cast<size_t>(book.options.tile.x) * book.options.tile.y, vec4(0));
    for (int frame = 0; frame < book.frames; ++frame) {
        frames.push_back(displayed(tile_of(book, frame)));
        for (size_t i = 0; i < mean.size(); ++i) mean[i] += frames.back()[i] / static_cast<float>(book.frames);
    }
    const auto mean_over = [&](int first, int end) {
        vec3 total(0);
        for (const std::vector<vec4>& frame : std::span(frames).subspan(first, end - first)) {
            std::vector<vec4> shifted = frame;
            std::ranges::rotate(shifted, shifted.begin() + 1);
            total += vec3(difference(frame, mean), difference(frame, shifted),
                          std::accumulate(frame.begin(), frame.end(), vec4(0)).r);
        }
        return total / static_cast<float>(end - first);
    };
    float ordinary = 0, fading = 0;
    for (int frame = 1; frame < book.frames; ++frame) {
        float& largest = frame > fade ? ordinary : fading;
        largest = std::max(largest, difference(frames[frame - 1], frames[frame]));
    }
    const vec3 middle = mean_over(fade / 2 - 1, fade / 2 + 1) / mean_over(fade, book.frames);
    return {difference(frames.back(), frames.front()) / ordinary, middle.x, middle.y, middle.z, fading / ordinary};
}

TEST(FlipbookLoop, HasNoSeamAndKeepsItsContrast) {
    const Field rising = [](vec3 point, int frame) {
        return 0.4F * lumps(point - vec3(0, 0.045 * frame, 0)) * ball(point * vec3(1, 1, 3), {}, 0.9F);
    };
    const scene::Scene scene = scene_of(24, rising);
    const Flipbook book = book_of(scene, {.tile = {80, 80}, .loop = 8, .motion = true});
    ASSERT_EQ(book.frames, 16);
    const LoopFigures figures = measure_loop(book, 8);
    EXPECT_LE(figures.seam, 1);
    EXPECT_NEAR(figures.contrast, 1, 0.1);
    EXPECT_NEAR(figures.detail, 1, 0.1);
    EXPECT_NEAR(figures.light, 1, 0.1);
    EXPECT_LT(figures.roughest, 1.25);
    for (const int frame : {15, 0})
        EXPECT_NEAR(motion_at(book, Engine::unity, frame, vec2(0.5)).y * book.size.y, -0.045, 0.01);

    // Without the fade the same figure shows a seam.
    EXPECT_GT(measure_loop(book_of(scene, {.grid = {{4, 4}}, .tile = {48, 48}, .fps = 30}), 8).seam, 1.5);
}

TEST(FlipbookLoop, MakesNoHueThatItsFramesLack) {
    const Field flames = [](vec3 point, int frame) {
        const float lump = lumps(point + vec3(0.37, 0.61, 0) * static_cast<float>(frame));
        return ball(point * vec3(1, 1, 3), {}, 0.9F) * (lump > 0.3F ? 0.3F - lump : 0.1F);
    };
    const Flipbook book = book_of(scene_of(6, flames, "brightness = 8\n[light.sun]\n"), {.tile = {32, 32}, .loop = 3});
    EXPECT_GT(std::ranges::max(tile_of(book, 1), {}, &vec4::r).r, 0.9);
    for (int frame = 0; frame < 3; ++frame) {
        for (const vec4& pixel : tile_of(book, frame)) ASSERT_LE(pixel.g, pixel.r);
    }
}

TEST(LongFlipbookLoop, AFireIsWarmedUpAndHasNoSeamOrDip) {
    const bool is_slow = device().info().type == "cpu";
    const std::array names{"flame", "campfire", "chimney"};
    for (const char* name : std::span(names).first(is_slow ? 1 : 3)) {
        const Flipbook book = book_of(preset(name, {}), {.tile = glm::ivec2(is_slow ? 64 : 256), .loop = 16});
        const LoopFigures figures = measure_loop(book, 16);
        std::cout << name << ": seam " << figures.seam << ", contrast " << figures.contrast << ", detail "
                  << figures.detail << ", light " << figures.light << ", roughest " << figures.roughest << '\n';
        // These differ by a tenth or so from take to take.
        EXPECT_LE(figures.seam, 1.1) << name;
        EXPECT_NEAR(figures.contrast, 1, 0.2) << name;
        EXPECT_NEAR(figures.detail, 1, 0.2) << name;
    }
}

}  // namespace
}  // namespace brasa::test
