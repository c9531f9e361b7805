// What `brasa bench` reports. The times themselves are not judged here.
#include <nlohmann/json.hpp>

#include "cli/program.hpp"
#include "formats/image/png.hpp"

namespace brasa::test {
namespace {

using nlohmann::json;

TEST_F(Cli, BenchReportsEveryFigure) {
    write_tiny_scene();
    // Nothing moves in this one, and its emitter fills a quarter of the box, with an edge of a voxel at most.
    folder().write("slab \"1\".toml", R"(format = 1
scene.frames = 1
gas.fire = { size = [1, 2, 1], voxel_size = 0.0625, buoyancy = 0, turbulence = 0 }
emitter.burner = { shape = "box", size = [2, 1, 2], position = [0, -1, 0], fuel = 0, smoke = 1, noise = 0 })");
    const json report = json::parse(succeed({"bench", "tiny.toml", "slab \"1\".toml", "--steps", "3", "--json"}));
    EXPECT_NE(report.at("device"), "");
    ASSERT_EQ(report.at("cases").size(), 2);
    const json& fire = report.at("cases").at(0);
    EXPECT_EQ(fire.at("name"), "tiny.toml");
    EXPECT_EQ(fire.at("voxels"), 16 * 16 * 16);
    EXPECT_GT(fire.at("bytes"), 16 * 16 * 16 * 16);
    EXPECT_GT(fire.at("ms"), 0);
    EXPECT_GT(fire.at("wall_ms"), 0);
    EXPECT_GE(fire.at("passes").size(), 3);
    // With the fire's expansion left on, the leak would be many times this.
    EXPECT_THAT(fire.at("leak").get<double>(), testing::AllOf(testing::Gt(0), testing::Lt(0.03)));
    const json& slab = report.at("cases").at(1);
    EXPECT_EQ(slab.at("name"), "slab \"1\".toml");
    EXPECT_NEAR(slab.at("occupancy").get<double>(), 0.25, 1.01 / 32);
}

TEST_F(Cli, BenchTimesPicturesWithTheirLighting) {
    folder().write("slab.toml", R"(format = 1
scene.frames = 1
render = { width = 32, height = 32 }
camera = { projection = "orthographic", position = [0, 0, 4], target = [0, 0, 0], height = 2 }
gas.fire = { size = [1, 1, 1], voxel_size = 0.0625, walls = ["-x", "+x", "-y", "+y"] }
emitter.all = { shape = "box", size = [2, 2, 2], fuel = 0, smoke = 1, temperature = 293, noise = 0 })");
    const json timed = json::parse(
        succeed({"bench", "slab.toml", "--time", "picture", "--steps", "3", "--no-leak", "--json"}))["cases"][0];
    EXPECT_EQ(timed.at("coverage"), 0.25);
    EXPECT_GT(timed.at("passes").at("shadows"), 0);
    EXPECT_FALSE(timed.at("passes").contains("divergence"));
}

TEST_F(Cli, BenchWritesEachPictureBesideTheExactMarch) {
    folder().write("slab.toml", R"(format = 1
scene.frames = 1
render = { width = 32, height = 16, half_resolution = true }
camera = { projection = "orthographic", position = [0, 0, 4], target = [0, 0, 0], height = 2 }
gas.fire = { size = [1, 1, 1], voxel_size = 0.0625, walls = ["-x", "+x", "-y", "+y"], extinction = 100 }
emitter.all = { shape = "box", size = [2, 2, 2], fuel = 0, smoke = 1, temperature = 293, noise = 0 })");
    succeed({"bench", "slab.toml", "--time", "both", "--steps", "2", "--no-leak", "-o", "seen/a_#.png"});
    const formats::Image8 both = formats::read_png(folder().path() / "seen/a_2.png");
    ASSERT_EQ(both.width, 64);
    ASSERT_EQ(both.height, 16);
    const auto red_at = [&](size_t x) { return both.rgba[4 * (size_t{8} * both.width + x)]; };
    EXPECT_EQ(red_at(1), red_at(33));
    EXPECT_NEAR(red_at(16), red_at(48), 4);
    EXPECT_GT(std::abs(red_at(16) - red_at(1)), 10);

    EXPECT_THAT(run({"bench", "slab.toml", "-o", "a_#.png"}).err, testing::HasSubstr("--time both"));
    EXPECT_THAT(run({"bench", "slab.toml", "--time", "both", "-o", "a.png"}).err, testing::HasSubstr("sequence"));
    EXPECT_THAT(run({"bench", "slab.toml", "slab.toml", "-o", "a_#.png"}).err, testing::HasSubstr("one case"));
}

TEST_F(Cli, BenchPrintsTextAndCanSkipTheLeak) {
    write_tiny_scene();
    EXPECT_THAT(succeed({"bench", "--set", "fire.detail=2", "tiny.toml", "--steps", "1", "--no-leak"}),
                testing::AllOf(testing::StartsWith("Device: "), testing::HasSubstr("32768 voxels"),
                               testing::Not(testing::HasSubstr("leak"))));
}

TEST_F(Cli, BenchOnACpuRunsOnlySmallCasesAndSaysSo) {
    const json devices = json::parse(succeed({"devices", "--json"})).at("devices");
    const auto cpu = std::ranges::find_if(devices, [](const json& device) { return device.at("type") == "cpu"; });
    if (cpu == devices.end()) GTEST_SKIP() << "needs a CPU device";
    const Outcome outcome = run({"bench", "--device", cpu->at("index").dump(), "--steps", "1", "--no-leak", "--set",
                                 "scene.warm_up=0", "--set", "scene.frames=1", "--set", "scene.fps=60"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out,
                testing::AllOf(testing::HasSubstr("fire-64: "), testing::Not(testing::HasSubstr("fire-128"))));
    EXPECT_THAT(outcome.err, testing::ContainsRegex("only when named: .*fire-128, fire-256"));
}

}  // namespace
}  // namespace brasa::test
