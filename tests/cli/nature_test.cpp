// Sheets that know a burst from a steady effect, and exports whose flags are in the scene.
#include <glm/glm.hpp>
#include <nlohmann/json.hpp>
#include <set>

#include "cli/program.hpp"
#include "formats/image/png.hpp"

namespace brasa::test {
namespace {

using nlohmann::json;
using testing::AllOf, testing::Each, testing::Gt, testing::HasSubstr, testing::Not;
using Words = std::vector<std::string>;

constexpr std::string_view open_air = R"(format = 1
scene = { fps = 20, frames = 20, warm_up = 0.3 }
camera = { position = [0, 1, 3], target = [0, 1, 0] }
gas.air = { voxel_size = 0.0625, walls = [], smoke_decay = 8, buoyancy = 0, smoke_weight = 0, turbulence = 0, extinction = 30 }
emitter.ball = { position = [0, 1, 0], radius = 0.2, smoke = 1, fuel = 0, temperature = 293, noise = 0 }
)";

class EffectSheets : public Cli {
protected:
    void SetUp() override { folder().write("s.toml", open_air); }

    std::string flipbook(const Words& more) const {
        Words words{"flipbook", "s.toml", "--grid", "8x1", "--tile", "32", "-o", "a.png"};
        words.insert(words.end(), more.begin(), more.end());
        return succeed(words);
    }

    [[nodiscard]] json facts() const { return json::parse(read_file(folder() / "a.json")); }

    /// The pixels that show in each frame of a row of square ones.
    [[nodiscard]] std::vector<int> cover(const std::string& name = "a.png") const {
        const formats::Image8 image = formats::read_png(folder() / name);
        std::vector<int> counts(image.width / image.height);
        for (size_t i = 0; i < image.rgba.size() / 4; ++i)
            counts[i % image.width / image.height] += image.rgba[4 * i + 3] > 8 ? 1 : 0;
        return counts;
    }

    [[nodiscard]] std::set<uint32_t> colours() const {
        const formats::Image8 image = formats::read_png(folder() / "a.png");
        std::set<uint32_t> all;
        for (auto pixel = image.rgba.begin(); pixel != image.rgba.end(); pixel += 4) {
            if (pixel[3] != 0) all.insert(uint32_t{pixel[0]} << 16U | uint32_t{pixel[1]} << 8U | pixel[2]);
        }
        return all;
    }
};

TEST_F(EffectSheets, ABurstSpansItsLifeAndEndsEmpty) {
    const Words burst{"--set", "ball.start=0.7", "--set", "ball.stop=0.8", "--set", "scene.frames=40"};
    EXPECT_THAT(flipbook(burst), HasSubstr("is a burst, seen from 0.3"));
    EXPECT_EQ(facts()["loops"], false);
    // Its optical depth of 12 falls to 0.1 in ln(120) / 8 = 0.6 s, after 0.1 s of emitting.
    EXPECT_NEAR(facts()["seconds"].get<double>(), 0.7, 0.2);
    const std::vector<int> counts = cover();
    EXPECT_THAT(std::span(counts).first(5), Each(Gt(100)));
    EXPECT_EQ(counts.back(), 0);

    Words whole = burst;
    whole.insert(whole.end(), {"--set", "scene.kind=whole"});
    EXPECT_THAT(flipbook(whole), Not(HasSubstr("burst")));
    EXPECT_NEAR(facts()["seconds"].get<double>(), 2, 1e-6);
    EXPECT_EQ(cover().front(), 0);
}

TEST_F(EffectSheets, AFlashOfAFewMillisecondsGivesASpriteOfEightFrames) {
    succeed({"sprite", "s.toml", "--size", "16", "--set", "scene.fps=2000", "--set", "scene.warm_up=0", "--set",
             "ball.rate=5000", "--set", "ball.stop=0.005", "-o", "a.png"});
    const std::vector<int> counts = cover();
    ASSERT_EQ(counts.size(), 8U);
    EXPECT_LT(counts.back(), counts[2] / 4);
    EXPECT_EQ(facts()["frames"][0]["duration"], 33);
}

TEST_F(EffectSheets, AFlashOfAFewMillisecondsGivesAFlipbookThatAGameCanShow) {
    EXPECT_THAT(flipbook({"--set", "scene.fps=2000", "--set", "scene.warm_up=0", "--set", "ball.rate=5000", "--set",
                          "ball.stop=0.005"}),
                HasSubstr("slowed 20 times"));
    EXPECT_NEAR(facts()["seconds"].get<double>(), 0.2, 1e-6);
}

TEST_F(EffectSheets, ABoxThatCutsTheEffectIsNamedWithItsFace) {
    // The ball reaches from 0.8 to 1.2 m.
    for (const char* command : {"flipbook", "sprite"}) {
        const auto warnings = [&](const std::string& position, const std::string& walls, int rise = 0) {
            Words words{command, "s.toml", "-o", std::string(command) + ".png"};
            if (rise != 0) words.insert(words.end(), {"--set", "ball.velocity=0," + std::to_string(rise) + ",0"});
            for (const std::string& key : Words{"air.size=1,1,1", "air.position=" + position, "air.walls=" + walls})
                words.insert(words.end(), {"--set", key});
            if (words[0] == "flipbook") words.insert(words.end(), {"--grid", "8x1", "--tile", "16"});
            return run(words).err;
        };
        EXPECT_THAT(warnings("0,0.6,0", ""), HasSubstr("gas \"air\": its box cuts it off at +y. ")) << command;
        EXPECT_EQ(warnings("0,0.6,0", "+y"), "") << command;
        EXPECT_EQ(warnings("0,1,0", ""), "") << command;
        EXPECT_THAT(warnings("0,1.3,0", "", -1), HasSubstr("at -y")) << command;
        EXPECT_THAT(warnings("0,1.3,0", "", 1), Not(HasSubstr("-y"))) << command;
    }
}

TEST_F(EffectSheets, ASteadyEffectLoopsUnlessItIsToldNotTo) {
    EXPECT_THAT(flipbook({}), HasSubstr("is steady"));
    EXPECT_EQ(facts()["loops"], true);
    flipbook({"--set", "ball.start=0.5", "--set", "ball.stop=1.4"});  // late, and just past the end
    EXPECT_GT(std::ranges::min(cover()), 0.9 * std::ranges::max(cover()));
    EXPECT_GT(cover().front(), 100);
    flipbook({"--loop", "0"});
    EXPECT_EQ(facts()["loops"], false);
}

TEST_F(EffectSheets, AnEffectThatTravelsIsHeldAndTrailsBehind) {
    const std::string flies = "ball.position={keys=[[0, [-2, 1, 0]], [2, [2, 1, 0]]]}";
    EXPECT_THAT(flipbook({"--set", flies}), HasSubstr("held in place in a wind of 2 m/s"));
    const std::vector<int> counts = cover();
    EXPECT_GT(std::ranges::min(counts), 0.8 * std::ranges::max(counts));
    // An optical depth of 12 falls to the cutoff in ln(3000) / 8 = 1 s, which is 2 m behind a ball of 0.4 m.
    EXPECT_NEAR(facts()["size"][0].get<double>(), 2.4, 0.4);
}

TEST_F(EffectSheets, EmittersThatRepeatTheirMotionLoopInStepWithIt) {
    const auto two_balls = [&](const std::string& loops) {
        folder().write("s.toml", std::string(open_air) + R"(
emitter.other = { radius = 0.2, smoke = 1, fuel = 0, position = { keys = [[0, [0.5, 1, 0]], [0.35, [0.5, 1.6, 0]], [0.7, [0.5, 1, 0]]], loop = )" +
                                     loops + " } }");
    };
    two_balls("true");
    EXPECT_THAT(flipbook({}), HasSubstr("repeat every 0.7 s"));
    EXPECT_EQ(facts()["loops"], true);
    EXPECT_NEAR(facts()["fps"].get<double>(), 8 / 0.7, 1e-3);
    succeed({"sprite", "s.toml", "--size", "16", "--frames", "7", "-o", "b.png"});
    EXPECT_EQ(json::parse(read_file(folder() / "b.json"))["frames"][0]["duration"], 100);
    EXPECT_THAT(flipbook({"--set", "scene.speed=2"}), HasSubstr("repeat every 0.35 s"));
    EXPECT_THAT(flipbook({"--fps", "20"}), Not(HasSubstr("steady")));
    two_balls("false, wave = { amount = 0.01, period = 0.02 }");
    EXPECT_THAT(flipbook({}), Not(HasSubstr("steady")));
}

TEST_F(EffectSheets, WhatIsBelowACutIsLeftOut) {
    const auto pixels_of = [&](const std::string& key) {
        succeed({"sprite", "s.toml", "--frames", "1", "--set", "sprite.pixels_per_metre=40", "--set", "sprite.pitch=0",
                 "--set", "sprite.outline=false", "--set", key, "-o", "a.png"});
        return cover().front();
    };
    const double whole = pixels_of("scene.seed=1");
    EXPECT_NEAR(pixels_of("scene.clip_below=1") / whole, 0.5, 0.1);
}

TEST_F(EffectSheets, ASplashStartsWithItsBlowAndLeavesItsPoolOut) {
    // The stone meets the water at 0.2 s, and nothing reaches the cut until later.
    folder().write("s.toml", R"(format = 1
scene = { fps = 40, frames = 24, clip_below = 0.27 }
camera = { position = [0, 0.3, 1.2], target = [0, 0.3, 0] }
liquid.water = { size = [0.5, 0.75, 0.25], position = [0, 0.375, 0], voxel_size = 0.03125 }
emitter.pool = { shape = "box", size = [1, 0.4, 1], position = [0, 0, 0], once = true }
collider.stone = { radius = 0.1, position = { keys = [[0.15, [0, 0.4, 0]], [0.3, [0, 0.1, 0]]] } })");
    const std::string said = succeed({"sprite", "s.toml", "--size", "16", "--frames", "8", "-o", "a.png"});
    const std::string from = "a burst, seen from ";
    ASSERT_THAT(said, HasSubstr(from));
    EXPECT_NEAR(std::stod(said.substr(said.find(from) + from.size())), 0.22, 0.025);
    const std::vector<int> counts = cover();
    EXPECT_EQ(counts.front(), 0);
    EXPECT_GT(std::ranges::max(counts), 10);
}

TEST_F(EffectSheets, APuffThatThinsQuicklyLastsUntilItsSpriteEnds) {
    succeed({"sprite", "s.toml", "--frames", "8", "--set", "scene.warm_up=0", "--set", "ball.stop=0.1", "-o", "a.png"});
    EXPECT_GT(cover()[4], cover()[0] / 5);
    EXPECT_LT(cover()[7], cover()[0] / 5);
}

TEST_F(EffectSheets, ASteadyEffectOnABoneBurnsInEveryFrameOfTheClipAndCanBeALayer) {
    const std::string hero = source_dir() / "tests/formats/character/character.glb";
    const json model = json::parse(succeed({"inspect", hero, "--json"}));
    EXPECT_FALSE(model["parts"].empty());
    succeed({"sprite", hero, "--clip", "Bow", "--frames", "4", "--effect",
             "s.toml@" + model["bones"].back().get<std::string>(), "--set", "s.in_front=true", "--split", "-o",
             "a.png"});
    EXPECT_EQ(facts()["meta"]["frameTags"].size(), 1U);
    EXPECT_THAT(cover("a_effects.png"), AllOf(testing::SizeIs(4), Each(Gt(4))));
    EXPECT_THAT(cover(), Each(Gt(20)));
}

TEST_F(EffectSheets, TheBuiltInFlameFlickersAndIsWiderBelow) {
    succeed({"sprite", "--volume", "flame", "-o", "a.png"});
    const std::vector<int> counts = cover();
    ASSERT_EQ(counts.size(), 12U);
    EXPECT_GT(std::set(counts.begin(), counts.end()).size(), 6U);
    const formats::Image8 image = formats::read_png(folder() / "a.png");
    std::array<int, 2> halves{};
    for (size_t i = 3; i < image.rgba.size(); i += 4) halves.at(2 * i / image.rgba.size()) += image.rgba[i] / 255;
    EXPECT_GT(halves[1], 1.3 * halves[0]);
}

TEST_F(EffectSheets, BuiltInBurstsPlayOnceAndDwindle) {
    for (const char* name : {"blast", "hit", "dust", "splash"}) {
        succeed({"sprite", "--volume", name, "-o", "a.png"});
        EXPECT_TRUE(facts()["meta"]["frameTags"][0].contains("repeat")) << name;
        EXPECT_LT(cover().back(), std::ranges::max(cover()) / 4) << name;
    }
}

TEST_F(EffectSheets, FireTakesAPalettesRedOrTheColoursThatItIsGiven) {
    constexpr uint32_t red = 0xff004d, brown = 0xab5236;
    folder().write("p.hex", "000000\n1d2b53\n7e2553\nab5236\n5f574f\nfff1e8\nff004d\nffa300\nffec27\n");
    succeed({"sprite", "--volume", "flame:::1", "--palette", "p.hex", "-o", "a.png"});
    EXPECT_THAT(colours(), AllOf(testing::Contains(red), Not(testing::Contains(brown))));
    succeed({"sprite", "--volume", "flame:::1", "--set", R"(flame.hot_ramp=["#000010", "#000020", "#000030"])", "-o",
             "a.png"});
    EXPECT_THAT(colours(), testing::ElementsAre(0x10, 0x20, 0x30));
}

TEST_F(EffectSheets, ANodeThatDrawsNoPixelIsNamed) {
    const Outcome outcome = run({"sprite", "--volume", "cloud", "--volume", "puff:0.001:3,0,0", "-o", "a.png"});
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("\"puff\" draws no pixel"), Not(HasSubstr("cloud"))));
}

TEST_F(Cli, AScenesTablesStandForFlagsThatAreNotGiven) {
    write_tiny_scene(
        "flipbook = { output = 'a.png', grid = [2, 1], tile = 16, normals = true }\n"
        "bake = { grids = ['flame', 'density'], up = 'z' }\n");
    folder().write("in/tables.toml", read_file(folder() / "tiny.toml"));
    write_tiny_scene();
    succeed({"flipbook", "in/tables.toml"});
    succeed({"flipbook", "tiny.toml", "--grid", "2x1", "--tile", "16", "--normals", "-o", "a.png"});
    succeed({"bake", "in/tables.toml", "-o", "in/a.vdb"});
    succeed({"bake", "tiny.toml", "--grids", "flame,density", "--up", "z", "-o", "a.vdb"});
    for (const std::string name : {"a.png", "a_normals.png", "a.vdb"})
        EXPECT_TRUE(read_file(folder() / "in" / name) == read_file(folder() / name)) << name;

    succeed({"flipbook", "in/tables.toml", "--tile", "8", "--normals=false", "-o", "b.png"});
    EXPECT_EQ(formats::read_png(folder() / "b.png").width, 16U);
    EXPECT_THAT(folder().files(), Not(testing::Contains("b_normals.png")));

    write_tiny_scene("flipbook.nromals = true\n");
    EXPECT_THAT(refuse_early({"flipbook", "tiny.toml", "-o", "c.png"}),
                AllOf(HasSubstr("tiny.toml:6"), HasSubstr("did you mean \"normals\"")));
    write_tiny_scene("flipbook.engine = 'doom'\n");
    EXPECT_THAT(refuse_early({"flipbook", "tiny.toml", "-o", "c.png"}),
                AllOf(HasSubstr("tiny.toml:6"), HasSubstr("doom")));
}

}  // namespace
}  // namespace brasa::test
