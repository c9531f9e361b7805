// Environment maps, from their files to pictures.
#include <fmt/format.h>

#include <cmath>
#include <glm/gtc/packing.hpp>
#include <optional>
#include <span>
#include <string>

#include "cli/program.hpp"
#include "formats/image/exr.hpp"
#include "formats/image/panorama.hpp"
#include "formats/image/png.hpp"
#include "host/file_loader.hpp"
#include "host/job_facts.hpp"
#include "support/exr.hpp"
#include "support/panorama.hpp"

namespace brasa::test {
namespace {

using glm::vec3;
using testing::AllOf;
using testing::HasSubstr;

std::string radiance_header(int width, int height) {
    return fmt::format("#?RADIANCE\n# a comment\nFORMAT=32-bit_rle_rgbe\n\n-Y {} +X {}\n", height, width);
}

/// 16 x 8 pixels of (1, 0.5, 0.25), as runs or one by one.
std::string radiance_file(bool has_runs) {
    using namespace std::string_literals;
    std::string bytes = radiance_header(16, 8);
    for (int i = 0; i < (has_runs ? 8 : 128); ++i)
        bytes += has_runs ? "\x02\x02\x00\x10\x90\x80\x90\x40\x90\x20\x90\x81"s : "\x80\x40\x20\x81"s;
    return bytes;
}

/// A white floor, seen from above.
class EnvironmentFile : public Cli {
protected:
    EnvironmentFile() {
        folder().write("s.toml", R"(format = 2
scene = { fps = 1, frames = 1 }
camera = { position = [0, 3, 0.01], target = [0, 0, 0], fov = 10 }
render = { width = 9, height = 9, floor_colour = "#ffffff", bloom = 0 }
light.sky.source = "sky.exr"
volume.unseen = { source = "puff", voxels = 16, enabled = false }
)");
    }

    void write_sky(const Sky& sky, uint32_t width = 128) const {
        const scene::Panorama picture = panorama_of(sky, width);
        formats::ImageHalf image{picture.width, picture.height};
        for (size_t i = 0; i < picture.rgb.size(); ++i) {
            image.rgba.push_back(glm::packHalf1x16(picture.rgb[i]));
            if (i % 3 == 2) image.rgba.push_back(glm::packHalf1x16(1));
        }
        formats::write_exr(folder() / "sky.exr", image);
    }

    /// The middle pixel of the last frame.
    [[nodiscard]] vec3 seen(const std::vector<std::string>& settings = {}, const char* api = "vulkan") const {
        std::vector<std::string> arguments{"render", "s.toml", "-o", "a.exr", "--api", api};
        for (const std::string& setting : settings) arguments.insert(arguments.end(), {"--set", setting});
        succeed(arguments);
        const auto channel = [&](const char* name) { return read_exr_channel(folder() / "a.exr", name).at(40); };
        return {channel("R"), channel("G"), channel("B")};
    }

    [[nodiscard]] std::string refusal(const std::string& name) const {
        return refuse_early({"render", "s.toml", "-o", "a.png", "--set", "sky.source=" + name});
    }
};

TEST_F(EnvironmentFile, TheFloorShowsItsIrradianceOverPi) {
    // A sky of radiance y gives two thirds, the ground nothing, and a sun at 30 degrees half of its light.
    const Sky sun = sun_disc({std::sqrt(3.0F), 1, 0}, {0, 0, 2});
    write_sky([&](vec3 way) { return vec3(std::max(way.y, 0.0F), way.y < 0 ? 1 : 0, 0) + sun(way); }, 1500);
    EXPECT_LT(glm::distance(seen(), vec3(2.0F / 3, 0, 1)), 0.05);
}

TEST_F(EnvironmentFile, TheBackdropAndMirrorsShowItTurnedAndTinted) {
    write_sky([](vec3 way) { return way + 1.0F; });
    const auto looking = [&](std::vector<std::string> settings, const char* api = "vulkan") {
        settings.insert(settings.begin(), {"camera.position=0,1,0", "camera.target=3,1,4", "render.floor=false"});
        return seen(settings, api);
    };
    EXPECT_LT(glm::distance(looking({}, "opengl"), vec3(1.6F, 1, 1.8F)), 0.01);
    // Frame 1 has a quarter turn, after which the camera looks along the map's (-0.8, 0, 0.6).
    const vec3 turned = looking(
        {"sky.rotation={ keys = [[0, [0, 0, 0]], [2, [0, 180, 0]]] }", "sky.intensity=2", "sky.colour=1,0.5,1"});
    EXPECT_LT(glm::distance(turned, vec3(0.4F, 1, 3.2F)), 0.02);
    EXPECT_EQ(looking({"render.background=#ff0000"}), vec3(1, 0, 0));
    const vec3 mirrored = seen({"render.floor_roughness=0", "render.floor_metallic=1", "render.backdrop=false"});
    EXPECT_LT(glm::distance(mirrored, vec3(1, 2, 1)), 0.03);
}

TEST_F(EnvironmentFile, EachFormatGivesLinearLight) {
    for (const bool has_runs : {false, true}) {
        const scene::Panorama picture = formats::read_panorama(folder().write("a.hdr", radiance_file(has_runs)));
        ASSERT_EQ(picture.rgb.size(), 3 * 16 * 8);
        EXPECT_THAT(std::span(picture.rgb).last(3), testing::ElementsAre(1, 0.5, 0.25));
    }
    formats::write_png(folder() / "a.png", {2, 1, {255, 188, 0, 0, 0, 0, 0, 255}});
    EXPECT_THAT(formats::read_panorama(folder() / "a.png").rgb,
                testing::ElementsAre(1, testing::FloatNear(0.503F, 1e-3F), 0, 0, 0, 0));
    write_sky([](vec3) { return vec3(INFINITY, 2, 0); }, 2);
    EXPECT_THAT(formats::read_panorama(folder() / "sky.exr").rgb, testing::ElementsAre(65504, 2, 0, 65504, 2, 0));
}

TEST_F(EnvironmentFile, EveryTruncationIsRefused) {
    write_sky([](vec3 way) { return way + 1.0F; }, 8);
    for (const std::string& whole : {radiance_file(false), radiance_file(true), read_file(folder() / "sky.exr")}) {
        for (size_t size = 0; size < whole.size(); ++size) {
            const auto read = [&] { formats::read_panorama(folder().write("cut", whole.substr(0, size))); };
            ASSERT_THAT(error_of(read), HasSubstr("cannot read")) << size << " of " << whole.size();
        }
    }
}

TEST_F(EnvironmentFile, AFaultNamesTheFileAndTheCause) {
    EXPECT_THAT(refuse_early({"render", "s.toml", "-o", "a.png"}),
                AllOf(HasSubstr("s.toml:5"), HasSubstr("sky.exr"), HasSubstr("No such file")));
    EXPECT_THAT(refusal("s.toml"), HasSubstr("not an OpenEXR, Radiance, PNG or JPEG"));
    folder().write("vast.hdr", radiance_header(40000, 20000));
    EXPECT_THAT(refusal("vast.hdr"), AllOf(HasSubstr("vast.hdr"), HasSubstr("1 to 16384")));
    folder().write("empty.hdr", radiance_header(16384, 8192));
    EXPECT_THAT(refusal("empty.hdr"), HasSubstr("ends early"));
    formats::write_png(folder() / "square.png", {4, 4, std::vector<uint8_t>(64)});
    EXPECT_THAT(refusal("square.png"), HasSubstr("twice as wide"));
    write_sky([](vec3) { return vec3(NAN); }, 2);
    EXPECT_THAT(refusal("sky.exr"), AllOf(HasSubstr("sky.exr"), HasSubstr("nan in column 0 of row 0")));
}

TEST_F(EnvironmentFile, ItIsAnInputOfTheRun) {
    write_sky([](vec3) { return vec3(1); }, 2);
    EXPECT_THAT(refuse_early({"render", "s.toml", "-o", "sky.exr"}), HasSubstr("an input of this run"));
    const auto facts = [&] {
        host::FileLoader loader;
        return host::facts_of(scene::read_scene(scene::SceneSource::from_file(folder() / "s.toml"), {}, loader));
    };
    const host::JobFacts before = facts();
    EXPECT_EQ(host::find_difference(before, facts()), std::nullopt);
    write_sky([](vec3) { return vec3(2); }, 2);
    EXPECT_EQ(host::find_difference(before, facts()), "the file sky.exr has changed");
}

TEST_F(EnvironmentFile, ItLightsAFlipbook) {
    write_sky([](vec3 way) { return vec3(0, 1 + way.x, 0); });
    folder().write("v.toml", "format = 2\nvolume.v.source = 'puff'\nlight.sky.source = 'sky.exr'\n");
    succeed({"flipbook", "v.toml", "-o", "a.png", "--grid", "1x1", "--tile", "16"});
    const formats::Image8 sheet = formats::read_png(folder() / "a.png");
    const size_t middle = size_t{4} * (16 * 8 + 8);
    EXPECT_EQ(sheet.rgba.at(middle), 0);
    EXPECT_GT(sheet.rgba.at(middle + 1), 60);
}

}  // namespace
}  // namespace brasa::test
