// `brasa render`, and how a run ends early.
#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <glm/gtc/packing.hpp>

#include "cli/program.hpp"
#include "formats/image/png.hpp"
#include "support/exr.hpp"

namespace brasa::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

// The mean column of the light in a picture, from 0 at the left to 1.
double centre_of_light(const formats::ImageHalf& image) {
    double sum = 0;
    double weighted = 0;
    for (size_t pixel = 0; pixel < image.rgba.size() / 4; ++pixel) {
        const double red = glm::unpackHalf1x16(image.rgba[4 * pixel]);
        sum += red;
        weighted += red * (static_cast<double>(pixel % image.width) + 0.5) / image.width;
    }
    return weighted / sum;
}

TEST_F(Cli, RenderWritesFramesAndWarmUpOnlySkipsSome) {
    write_tiny_scene();
    EXPECT_THAT(succeed({"render", "tiny.toml", "-o", "new/fogón_##.png"}),
                AllOf(testing::ContainsRegex("^Device: .+"), HasSubstr("Wrote new/fogón_##.png: 3 frames")));
    succeed({"render", "--set", "scene.warm_up=0.5", "tiny.toml", "--set", "scene.frames=2", "-o", "warm.PNG"});
    succeed({"render", "tiny.toml", "--set", "scene.frames=12", "-o", "cold.png"});
    ASSERT_THAT(folder().files(), ElementsAre("cold.png", "new/.fogón_##.png.brasa", "new/fogón_01.png",
                                              "new/fogón_02.png", "new/fogón_03.png", "tiny.toml", "warm.PNG"));

    const formats::Image8 third = formats::read_png(folder() / "new/fogón_03.png");
    ASSERT_EQ(third.width, 48);
    ASSERT_EQ(third.height, 32);
    const size_t in_flame = size_t{4} * (20 * 48 + 24);
    EXPECT_GT(third.rgba[in_flame], third.rgba[0] + 60);
    EXPECT_GT(third.rgba[in_flame], third.rgba[in_flame + 2]);
    const formats::Image8 warm = formats::read_png(folder() / "warm.PNG");
    EXPECT_NE(warm.rgba, third.rgba);
    EXPECT_EQ(warm.rgba, formats::read_png(folder() / "cold.png").rgba);
}

TEST_F(Cli, RenderFollowsAKeyedCameraInExr) {
    write_tiny_scene(R"([camera]
projection = "orthographic"
height = 2
position = { keys = [[0, [0, 0.5, 5]], [0.15, [0.9, 0.5, 5]]] }
target = { keys = [[0, [0, 0.5, 0]], [0.15, [0.9, 0.5, 0]]] })");
    succeed({"render", "tiny.toml", "-o", "#.exr", "--set", "render.background=transparent", "--set",
             "render.floor=false"});
    for (int frame = 1; frame <= 3; ++frame) {
        const formats::ImageHalf image = read_exr(folder() / (std::to_string(frame) + ".exr"));
        EXPECT_NEAR(centre_of_light(image), 0.5 - 0.1 * frame, 0.03);  // the picture is 3 m wide
        EXPECT_LT(glm::unpackHalf1x16(image.rgba[3]), 0.01);
    }
}

TEST_F(Cli, RenderWritesAGifWithProgressOnATerminal) {
    write_tiny_scene();
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK);
    std::array<char, 4096> text{};
    ASSERT_TRUE(grantpt(terminal) == 0 && unlockpt(terminal) == 0 &&
                ptsname_r(terminal, text.data(), text.size()) == 0);
    Process render(folder().path(), {.arguments = {"render", "tiny.toml", "-o", "a.gif"}, .stderr_path = text.data()});
    EXPECT_EQ(render.wait().status, 0);
    text = {};
    EXPECT_GT(read(terminal, text.data(), text.size() - 1), 0);
    close(terminal);
    EXPECT_THAT(text.data(),
                testing::MatchesRegex("Rendering(\r.\\[KRendering +[0-9]+%(, about [0-9a-z ]+ left)?)+\r.\\[K"));
    EXPECT_THAT(read_file(folder() / "a.gif"),
                AllOf(testing::StartsWith(std::string("GIF89a\x30\0\x20\0", 10)), testing::EndsWith(";")));
}

TEST_F(Cli, RenderWritesAnMp4ThatFfprobeReads) {
    if (!has_program("ffmpeg") || !has_program("ffprobe")) GTEST_SKIP() << "needs ffmpeg";
    write_tiny_scene();
    succeed({"render", "tiny.toml", "-o", "a.mp4"});
    Process probe(folder().path(), {.arguments = {"-v", "error", "-count_frames", "-of", "csv", "-show_entries",
                                                  "stream=width,height,r_frame_rate,nb_read_frames", "a.mp4"},
                                    .program = "ffprobe"});
    EXPECT_THAT(probe.wait().out, HasSubstr("48,32,20/1,3"));
}

TEST_F(Cli, CtrlCLeavesTheOldFileAndNoOther) {
    write_tiny_scene();
    folder().write("a.gif", "old");
    Process render(folder().path(),
                   {.arguments = {"render", "tiny.toml", "-o", "a.gif", "--set", "scene.frames=1000000"}});
    render.wait_until([&] { return !render.output_so_far().empty(); });
    render.send(SIGINT);
    const Outcome outcome = render.wait();
    EXPECT_EQ(outcome.status, 128 + SIGINT);
    EXPECT_EQ(outcome.err, "brasa: interrupted\n");
    EXPECT_THAT(folder().files(), ElementsAre("a.gif", "tiny.toml"));
    EXPECT_EQ(read_file(folder() / "a.gif"), "old");
}

TEST_F(Cli, ADiskThatFillsStopsTheRun) {
    write_tiny_scene();
    Process render(folder().path(),
                   {.arguments = {"render", "tiny.toml", "-o", "#.png", "--set", "scene.frames=9999"}});
    render.wait_until([&] { return std::filesystem::exists(folder() / "1.png"); });
    render.send(SIGSTOP);
    const size_t doomed = folder().files().size() + 10;
    std::filesystem::create_symlink("/dev/full", folder() / (std::to_string(doomed) + ".png"));
    render.send(SIGCONT);
    const Outcome outcome = render.wait();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("cannot write " + std::to_string(doomed) + ".png: No space left"));
    EXPECT_EQ(formats::read_png(folder() / (std::to_string(doomed - 1) + ".png")).width, 48);
    EXPECT_LT(folder().files().size(), doomed + 10);
}

TEST_F(Cli, AGridTooLargeNamesItsNode) {
    write_tiny_scene();
    const Outcome outcome = run({"render", "tiny.toml", "-o", "a.gif", "--set", "fire.voxel_size=0.0001"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr(R"(tiny.toml:4: gas "fire": )"));
    EXPECT_THAT(folder().files(), ElementsAre("tiny.toml"));
}

}  // namespace
}  // namespace brasa::test
