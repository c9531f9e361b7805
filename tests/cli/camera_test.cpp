// Motion blur, slow motion, EXR passes and drafts, from the command line.
#include <fmt/format.h>

#include <glm/gtc/matrix_transform.hpp>

#include "cli/program.hpp"
#include "formats/image/png.hpp"
#include "support/exr.hpp"
#include "support/vdb_writer.hpp"

namespace brasa::test {
namespace {

using testing::HasSubstr;
using Words = std::vector<std::string>;

constexpr size_t side = 64, middle = side * (side + 1) / 2;

/// The camera sees a square of 2 m along -Z, without perspective, at 10 frames a second.
class Camera : public Cli {
protected:
    void write_scene(std::string_view nodes) const {
        folder().write("s.toml", R"(format = 1
scene = { fps = 10, frames = 1 }
camera = { projection = "orthographic", height = 2, position = [0, 0, 4], target = [0, 0, 0] }
render = { width = 64, height = 64, floor = false, bloom = 0, background = "transparent" }
)" + std::string(nodes));
    }

    /// A faint ball, which a wind of 2 m/s carries along X.
    void write_puff(std::string_view more = "") const {
        write_scene(R"(
emitter.puff = { position = [-0.2, 0, 0], radius = 0.25, velocity = [2, 0, 0], smoke = 1, fuel = 0, noise = 0, temperature = 293.15, once = true }
[gas.air]
size = [2, 1, 1]
position = [0, 0, 0]
voxel_size = 0.0625
detail = 1
walls = []
wind = [2, 0, 0]
smoke_decay = 0
smoke_weight = 0
turbulence = 0
vorticity = 0
edge_fade = 0
extinction = 0.5
)" + std::string(more));
    }

    /// Two files of a faint cube that goes 0.4 m along X from one to the next.
    void write_cubes() const {
        const glm::dmat4 to_world = glm::scale(glm::dmat4(1), glm::dvec3(0.025));
        for (const int file : {1, 2}) {
            const glm::ivec3 first(16 * file - 28, -4, -4), end = first + 8;
            const auto flow = vdb_block(first, end, [](glm::vec3 /*voxel*/) { return glm::vec3(4, 0, 0); });
            folder().write(
                fmt::format("cube_{}.vdb", file),
                encode_vdb({{{.cubes = even_vdb_block(first, end, 1), .index_to_world = to_world},
                             {.name = "velocity", .cubes = flow, .type = "vec3s", .index_to_world = to_world}}}));
        }
        write_scene(R"(volume.cube = { source = "cube_#.vdb", up = "y", extinction = 0.5 })");
    }

    void render(const char* output, const Words& changes = {}, const Words& flags = {}) const {
        Words words{"render", "s.toml", "-o", output};
        for (const std::string& change : changes) words.insert(words.end(), {"--set", change});
        words.insert(words.end(), flags.begin(), flags.end());
        succeed(words);
    }

    [[nodiscard]] std::vector<float> channel(const std::string& name, const char* file = "a.exr") const {
        return read_exr_channel(folder() / file, name);
    }

    /// The smoke's amount, and its mean and variance along X.
    [[nodiscard]] glm::dvec3 moments(const char* file) const {
        const std::vector<float> alpha = channel("A", file);
        glm::dvec3 sums(0);
        for (size_t i = 0; i < alpha.size(); ++i) {
            const double x = (static_cast<double>(i % side) - 31.5) / 32;
            sums += -std::log1p(-double{alpha[i]}) * glm::dvec3(1, x, x * x);
        }
        const double mean = sums.y / sums.x;
        return {sums.x, mean, sums.z / sums.x - mean * mean};
    }

    /// An even streak of length L adds L^2 / 12 to the variance.
    void expect_streak(double metres, Words changes) const {
        changes.emplace_back("render.samples=8");
        render("sharp.exr", changes);
        changes.emplace_back("render.motion_blur=1");
        render("blurred.exr", changes);
        const glm::dvec3 sharp = moments("sharp.exr"), blurred = moments("blurred.exr");
        EXPECT_NEAR(blurred.x / sharp.x, 1, 0.03);
        EXPECT_NEAR(blurred.y, sharp.y, 0.005);
        // Filtering between voxels adds a little.
        EXPECT_NEAR(blurred.z - sharp.z, metres * metres / 12, 0.001);
    }
};

TEST_F(Camera, AGasIsBlurredOverItsWayInOneFrameOfTheResult) {
    write_puff();
    expect_streak(0.4, {"scene.speed=2"});
    expect_streak(0.1, {"scene.scale=4"});
    render("sharp.exr", {"scene.warm_up=0.1", "scene.speed=0"});
    render("frozen.exr", {"scene.warm_up=0.1", "scene.speed=0", "render.motion_blur=1"});
    EXPECT_GT(moments("sharp.exr").x, 1);
    EXPECT_EQ(channel("A", "frozen.exr"), channel("A", "sharp.exr"));
}

TEST_F(Camera, AVolumeIsBlurredAlongItsVelocity) {
    write_cubes();
    expect_streak(0.4, {});
}

// A fade would show two cubes, with 0.03 more variance.
TEST_F(Camera, SlowMotionCarriesAVolumeFromOneFileToTheNext) {
    write_cubes();
    render("a_#.exr", {"scene.speed=0.25", "scene.frames=5"});
    const glm::dvec3 first = moments("a_1.exr");
    for (int frame = 2; frame <= 5; ++frame) {
        const glm::dvec3 now = moments(fmt::format("a_{}.exr", frame).c_str());
        EXPECT_NEAR(now.x / first.x, 1, 0.03) << frame;
        EXPECT_NEAR(now.y - first.y, 0.1 * (frame - 1), 0.005) << frame;
        EXPECT_NEAR(now.z, first.z, 0.001) << frame;
    }
}

// Half way between two files, each voxel of this thin flame is shared between two.
TEST_F(Camera, AFlameKeepsItsLightBetweenTwoFiles) {
    const glm::dmat4 to_world = glm::scale(glm::dmat4(1), glm::dvec3(0.1));
    for (const int file : {1, 2}) {
        const glm::ivec3 first(3 * file - 6, -4, -4), end = first + glm::ivec3(2, 8, 8);
        const auto heat = vdb_block(
            first, end, [&](glm::vec3 voxel) { return voxel.x == static_cast<float>(first.x) ? 2000.0F : 900.0F; });
        const auto flow = vdb_block(first, end, [](glm::vec3 /*voxel*/) { return glm::vec3(3, 0, 0); });
        folder().write(
            fmt::format("fire_{}.vdb", file),
            encode_vdb({{{.name = "temperature", .cubes = heat, .index_to_world = to_world},
                         {.name = "velocity", .cubes = flow, .type = "vec3s", .index_to_world = to_world}}}));
    }
    write_scene(R"(volume.fire = { source = "fire_#.vdb", up = "y" })");
    render("a_#.exr", {"scene.speed=0.5", "scene.frames=2"});
    const auto brightest = [&](const char* file) { return std::ranges::max(channel("R", file)); };
    EXPECT_NEAR(brightest("a_2.exr") / brightest("a_1.exr"), 1, 0.2);
}

TEST_F(Camera, PassesAddUpToThePictureAndEachHoldsItsOwnLight) {
    write_puff(R"(smoke_colour = "#ffffff"
smoke_glow = 0
flame_ramp = ["#ff0000", "#ff0000"]
multiple_scattering = 0
firelight = 0
[emitter.torch]
position = [0.3, 0, 0]
radius = 0.15
[light.sun]
colour = "#00ff00"
)");
    const Words changes{"render.background=#000080", "render.bloom=0.2", "render.samples=2", "render.exposure=-1"};
    render("plain.exr", changes);
    render("a.exr", changes, {"--passes"});
    const std::array layers{"emission", "scatter", "behind", "bloom"};
    for (size_t colour = 0; colour < 3; ++colour) {
        const std::string letter{"RGB"[colour]};
        std::vector<float> rest = channel(letter);
        EXPECT_EQ(rest, channel(letter, "plain.exr"));
        const float brightest = std::ranges::max(rest);
        for (size_t layer = 0; layer < layers.size(); ++layer) {
            const std::vector<float> part = channel(fmt::format("{}.{}", layers[layer], letter));
            std::ranges::transform(rest, part, rest.begin(), std::minus());
            // The flame is red, the light green and the background blue.
            if (layer < 3) {
                EXPECT_NEAR(std::ranges::max(part) / brightest, layer == colour ? 1 : 0, layer == colour ? 0.3 : 2e-3)
                    << layers[layer] << letter;
            }
        }
        EXPECT_LT(std::max(std::ranges::max(rest), -std::ranges::min(rest)), 2e-3 * brightest);
    }
    EXPECT_THAT(refuse_early({"render", "s.toml", "-o", "a.png", "--passes"}), HasSubstr("--passes needs"));
}

TEST_F(Camera, PassesGiveTheDepthNormalAndMotionOfGasAndStopAtSolids) {
    write_puff(R"([collider.post]
shape = "box"
position = [0, 0.2, 1.5]
size = [0.1, 0.1, 1]
)");
    render("a.exr",
           {"camera.position={keys=[[0.1, [0, 0, 4]], [1.1, [0, 1, 4]]]}",
            "camera.target={keys=[[0.1, [0, 0, 0]], [1.1, [0, 1, 0]]]}"},
           {"--passes"});
    const size_t post = middle - 6 * side;
    EXPECT_NEAR(channel("Z")[middle], 4, 0.03);
    EXPECT_NEAR(channel("Z")[post], 2, 1e-3);
    EXPECT_GT(channel("Z")[0], 1e10);
    // In a frame, the wind goes 0.2 m to the right, and the camera 0.1 m up.
    EXPECT_NEAR(channel("motion.X")[middle], 0.2 * 32, 0.2);
    EXPECT_NEAR(channel("motion.Y")[middle], -0.1 * 32, 0.1);
    EXPECT_EQ(channel("motion.X")[post], 0);
    EXPECT_GT(channel("normal.Z")[middle], 0.8);
    EXPECT_GT(channel("normal.X")[middle + 7], 0.6);
    EXPECT_LT(channel("normal.Y")[middle + 7 * side], -0.6);
}

TEST_F(Camera, ADraftOfAHugeSceneIsSmallAndEndsAtTheSameMoment) {
    write_puff();
    const Words huge{"air.voxel_size=0.002", "render.width=4000", "render.height=1000", "render.samples=64",
                     "scene.fps=60",         "scene.frames=12",   "camera.height=0.5"};
    render("a_#.exr", huge, {"--draft"});
    EXPECT_FALSE(std::filesystem::exists(folder() / "a_4.exr"));
    const formats::ImageHalf last = read_exr(folder() / "a_3.exr");
    ASSERT_EQ(glm::uvec2(last.width, last.height), glm::uvec2(512, 128));
    const std::vector<float> alpha = channel("A", "a_3.exr");
    glm::dvec2 sums(0);
    for (size_t i = 0; i < alpha.size(); ++i)
        sums += double{alpha[i]} * glm::dvec2(1, static_cast<double>(i % 512) / 256 - 1);
    EXPECT_NEAR(sums.y / sums.x, -0.2 + 2 * 0.2, 0.08);

    succeed({"flipbook", "s.toml", "-o", "book.png", "--grid", "2x1", "--draft", "--set", "air.voxel_size=0.002"});
    EXPECT_EQ(formats::read_png(folder() / "book.png").width, 128);
}

}  // namespace
}  // namespace brasa::test
