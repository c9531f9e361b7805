#include <cmath>
#include <csignal>
#include <nlohmann/json.hpp>

#include "cli/program.hpp"
#include "formats/image/png.hpp"
#include "support/exr.hpp"

namespace brasa::test {
namespace {

using testing::ElementsAre, testing::HasSubstr, testing::UnorderedElementsAre;
using Words = std::vector<std::string>;

class FlipbookCommand : public Cli {
protected:
    /// A puff that moves right by 0.1 m in each of four frames.
    Words flipbook(const Words& more) const {
        folder().write("puff.toml", R"(format = 1
[scene]
frames = 4
[volume.puff]
source = "puff"
size = 1
voxels = 16
frames = 1
position = { keys = [[0, [0, 1, 0]], [1, [3, 1, 0]]] }
)");
        Words words{"flipbook", "puff.toml"};
        words.insert(words.end(), more.begin(), more.end());
        return words;
    }

    [[nodiscard]] nlohmann::json json(const std::string& name) const {
        return nlohmann::json::parse(read_file(folder() / name));
    }
};

TEST_F(FlipbookCommand, WritesEveryMapAndTheNumbersThatDecodeThem) {
    EXPECT_THAT(succeed(flipbook({"-o", "out/a.png", "--grid", "2x2", "--tile", "48x32", "--all-maps", "--pack",
                                  "mask=alpha,depth,0"})),
                HasSubstr("Wrote out/a.png and 8 more: 4 frames at 30 fps"));
    EXPECT_THAT(folder().files(),
                UnorderedElementsAre("puff.toml", "out/.a.brasa", "out/a.png", "out/a.json", "out/a_motion.png",
                                     "out/a_sixway_a.png", "out/a_sixway_b.png", "out/a_emission.png",
                                     "out/a_normals.png", "out/a_depth.png", "out/a_mask.png"));
    const nlohmann::json facts = json("out/a.json");
    EXPECT_EQ(facts["columns"], 2);
    EXPECT_EQ(facts["rows"], 2);
    EXPECT_EQ(facts["frames"], 4);
    EXPECT_EQ(facts["fps"], 30);
    EXPECT_EQ(facts["motion_y"], "up");
    for (const auto& [name, texture] : facts["textures"].items()) {
        const std::string bytes = read_file(folder() / "out" / texture["file"].get<std::string>());
        EXPECT_EQ(texture["bits"], static_cast<int>(bytes[24])) << name;
        EXPECT_EQ(texture["srgb"], bytes.substr(37, 4) == "sRGB") << name;
        EXPECT_EQ(formats::decode_png(name, bytes).width, 96) << name;
    }
    EXPECT_EQ(facts["textures"]["motion"]["bits"], 16);

    const std::vector<uint8_t> grey = formats::read_png(folder() / "out/a_depth.png").rgba;
    const std::vector<uint8_t> packed = formats::read_png(folder() / "out/a_mask.png").rgba;
    for (size_t i = 0; i < grey.size(); i += 4) ASSERT_NEAR(grey[i + 1], packed[i + 1], 1) << i;

    // Another program reads the 16 bits.
    const Outcome raw = Process(folder().path(), {.arguments = {"ffmpeg", "-v", "error", "-i", "out/a_motion.png", "-f",
                                                                "rawvideo", "-pix_fmt", "rgba64be", "-"},
                                                  .program = "/usr/bin/env"})
                            .wait();
    if (raw.status == 127) GTEST_SKIP() << "no ffmpeg";
    ASSERT_EQ(raw.out.size(), 96 * 64 * 8);
    const auto metres = [&](int axis) {
        const size_t at = 8 * (16 * 96 + 72) + 2 * axis;
        const double level = 256 * static_cast<uint8_t>(raw.out[at]) + static_cast<uint8_t>(raw.out[at + 1]);
        return (level / 65535 * 2 - 1) * facts["motion_scale"].get<double>() * facts["size"][axis].get<double>();
    };
    EXPECT_NEAR(metres(0), 0.1, 0.01);
    EXPECT_NEAR(metres(1), 0, 0.01);
}

TEST_F(FlipbookCommand, SixteenBitLightIsLinearForUnrealAlone) {
    std::vector<std::vector<uint8_t>> levels;
    for (const std::string engine : {"unity", "unreal"}) {
        succeed(flipbook({"-o", engine + ".png", "--tile", "16", "--grid", "1", "--bits", "16", "--engine", engine}));
        EXPECT_EQ(json(engine + ".json")["textures"]["colour"]["srgb"], engine == "unity");
        EXPECT_EQ(read_file(folder() / (engine + ".png")).substr(37, 4) == "sRGB", engine == "unity");
        levels.push_back(formats::read_png(folder() / (engine + ".png")).rgba);
    }
    const size_t middle = size_t{4} * (8 * 16 + 8);
    ASSERT_GT(levels[1][middle], 10);
    EXPECT_NEAR(levels[1][middle], 255 * std::pow((levels[0][middle] / 255.0 + 0.055) / 1.055, 2.4), 1.5);
}

TEST_F(FlipbookCommand, WritesExrAPreviewAndAGodotSceneUnderAnyName) {
    const std::string name = "año \"1\"";
    succeed(flipbook({"-o", name + ".EXR", "--tile", "32", "--engine", "Godot", "--motion", "--preview", "p.gif",
                      "--preview-speed", "1"}));
    EXPECT_EQ(read_exr(folder() / (name + "_motion.EXR")).height, 64);
    EXPECT_EQ(json(name + ".json")["textures"]["colour"]["file"], name + ".EXR");
    EXPECT_EQ(json(name + ".json")["motion_y"], "down");
    EXPECT_THAT(read_file(folder() / (name + ".tscn")), HasSubstr(R"(path="año \"1\"_motion.EXR" id="motion"])"));
    EXPECT_EQ(read_file(folder() / (name + ".gdshader")), read_file(source_dir() / "shaders/flipbook.gdshader"));
    EXPECT_THAT(read_file(folder() / "p.gif"), testing::StartsWith("GIF89a"));
}

TEST_F(FlipbookCommand, BakesEachVariationAndAContactSheet) {
    succeed(flipbook({"-o", "v.png", "--tile", "16", "--grid", "1", "--vary", "puff.size=[1,1,1],[2,2,2]", "--vary",
                      "puff.extinction=4..5"}));
    const nlohmann::json takes = json("v_contact.json")["variations"];
    ASSERT_EQ(takes.size(), 4);
    EXPECT_THAT(takes[2]["set"].get<Words>(), ElementsAre("puff.size=[2,2,2]", "puff.extinction=4"));
    EXPECT_NEAR(json(takes[2]["file"])["size"][0].get<double>() / json(takes[0]["file"])["size"][0].get<double>(), 2,
                0.2);
    EXPECT_NE(read_file(folder() / "v_01.png"), read_file(folder() / "v_02.png"));
    EXPECT_GT(formats::read_png(folder() / "v_contact.png").height, 4 * 160);
}

TEST_F(FlipbookCommand, WarnsOfVariationsThatChangeNothing) {
    const Outcome outcome =
        run(flipbook({"-o", "v.png", "--tile", "16", "--grid", "1", "--vary", "render.width=64,128"}));
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr("v_02.png is the same as v_01.png"));
}

TEST_F(FlipbookCommand, SeedsGiveOtherTakesOfASimulation) {
    write_tiny_scene();
    succeed({"flipbook", "tiny.toml", "-o", "s.png", "--tile", "16", "--grid", "2x1", "--seeds", "2"});
    EXPECT_THAT(json("s_contact.json")["variations"][1]["set"].get<Words>(), ElementsAre("scene.seed=2"));
    EXPECT_NE(read_file(folder() / "s_01.png"), read_file(folder() / "s_02.png"));
}

TEST_F(FlipbookCommand, RefusesBadInputBeforeAnyWork) {
    folder().write("taken/a_motion.png/x", "");
    const std::vector<std::pair<Words, const char*>> cases{
        {{"--tile", "4"}, "--tile is 4, not from 8"},
        {{"--grid", "0x8"}, "--grid is 0"},
        {{"--grid", "64", "--tile", "2048"}, "131072x131072"},
        {{"--grid", "64x1", "--tile", "257x8"}, "16448x8"},
        {{"--fps", "nan"}, "--fps is nan"},
        {{"--cutoff", "0"}, "--cutoff is 0"},
        {{"--border", "65"}, "--border is 65, not from 0 to 64"},
        {{"--supersample", "9"}, "--supersample is 9"},
        {{"--supersample", "010"}, "--supersample is 10,"},
        {{"--fade-out", "009"}, "--fade-out is 9,"},
        {{"--loop", "-1"}, "--loop is -1"},
        {{"--loop", "3"}, "more than half of the 4 frames"},
        {{"--loop", "1", "--fade-out", "1"}, "no end to --fade-out"},
        {{"--fade-out", "5"}, "more than the flipbook's 4 frames"},
        {{"--pack", "a=alpha"}, "expected NAME=R,G,B"},
        {{"--pack", "a=alpha,dept,0"}, "did you mean \"depth\"?"},
        {{"--pack", "../a=0,0,0"}, "only letters"},
        {{"--pack", "Motion=0,0,0"}, "is taken"},
        {{"--preview", "p.png"}, "must end in .gif or .mp4"},
        {{"--preview", "p.gif", "--preview-speed", "0"}, "--preview-speed is 0"},
        {{"--vary", "puff"}, "expected NODE.KEY=A,B,C"},
        {{"--vary", "puff.size=[1,2"}, "do not match"},
        {{"--vary", "puff.size=1,,2"}, "is empty"},
        {{"--vary", "scene.seed=5..1"}, "runs backward"},
        {{"--vary", "scene.seed=0..2147483647"}, "more than 99"},
        {{"--vary", "scene.seed=1,2", "--seeds", "2"}, "varied already"},
        {{"--vary", "puff.extinction=1,-1"}, "puff.extinction=-1"}};
    for (auto [flags, cause] : cases) {
        flags.insert(flags.end(), {"-o", "a.png"});
        EXPECT_THAT(refuse_early(flipbook(flags)), HasSubstr(cause));
    }
    EXPECT_THAT(refuse_early(flipbook({"-o", "a.gif"})), HasSubstr("must end in .png or .exr"));
    EXPECT_THAT(refuse_early(flipbook({"-o", "a_##.png"})), HasSubstr("holds every frame"));
    EXPECT_THAT(refuse_early(flipbook({"-o", "taken/a.png", "--motion"})), HasSubstr("a_motion.png"));
    for (const Words& flags : {Words{"--grid", "8by8"}, {"--engine", "source"}, {"--bits", "12"}, {"--seeds", "0"}}) {
        EXPECT_EQ(run(flipbook({"-o", "a.png", flags[0], flags[1]})).status, 2) << flags[0];
    }
    EXPECT_THAT(folder().files(), UnorderedElementsAre("puff.toml", "taken/a_motion.png/x"));
}

TEST_F(FlipbookCommand, AnInterruptLeavesTheOlderFiles) {
    write_tiny_scene();
    folder().write("a.png", "older");
    Process process(folder().path(),
                    {.arguments = {"flipbook", "tiny.toml", "-o", "a.png", "--set", "scene.warm_up=3000"}});
    process.wait_until([&] { return process.output_so_far().starts_with("Device"); });
    process.send(SIGINT);
    EXPECT_EQ(process.wait().status, 128 + SIGINT);
    EXPECT_THAT(folder().files(), UnorderedElementsAre("tiny.toml", "a.png"));
    EXPECT_EQ(read_file(folder() / "a.png"), "older");
}

}  // namespace
}  // namespace brasa::test
