// Coloured smoke, from a scene file to pictures and bakes, and back.
#include <nlohmann/json.hpp>

#include "cli/program.hpp"
#include "formats/image/png.hpp"
#include "support/vdb_reader.hpp"

namespace brasa::test {
namespace {

using testing::HasSubstr;

/// A red puff on the left, and from the second frame a blue one on the right. The gas's own colour is green.
class ColouredSmoke : public Cli {
protected:
    ColouredSmoke() {
        folder().write("s.toml", R"(format = 1
scene = { fps = 30, frames = 4 }
camera = { position = [0, 0.5, 3], target = [0, 0.5, 0], projection = "orthographic", height = 1 }
render = { width = 48, height = 32, floor = false, background = "transparent" }
light.sky = { type = "ambient" }
gas.air = { size = [1.5, 1, 1], position = [0, 0.5, 0], voxel_size = 0.0625, detail = 2, smoke_colour = [0, 1, 0] }
emitter.a = { position = [-0.35, 0.5, 0], fuel = 0, smoke = 2, temperature = 330, smoke_colour = [0.75, 0, 0] }
emitter.b = { position = [0.35, 0.5, 0], fuel = 0, smoke = 2, temperature = 330, smoke_colour = "#0000ff", start = 0.04 }
)");
    }

    [[nodiscard]] glm::ivec4 pixel(const char* file, uint32_t x) const {
        const formats::Image8 image = formats::read_png(folder() / file);
        const uint8_t* rgba = &image.rgba[size_t{4} * (image.width * (image.height / 2) + x)];
        return {rgba[0], rgba[1], rgba[2], rgba[3]};
    }

    /// Every voxel of smoke, with its neighbours, has the colour of its side.
    void expect_colours(const char* file, glm::vec3 left, glm::vec3 right) const {
        const VdbFile baked = read_vdb(folder() / file);
        const VdbGrid &smoke = baked.grid("density"), &colour = baked.grid("Cd");
        ASSERT_GT(smoke.voxels.size(), 300);
        EXPECT_EQ(colour.type, "vec3s");
        for (const auto& [voxel, value] : smoke.voxels) {
            const glm::dvec3 place = smoke.centre_of(voxel);
            const glm::ivec3 low(glm::floor((place - colour.origin) / colour.voxel_size));
            for (const glm::ivec3 corner : {low, low + 1}) ASSERT_EQ(colour.at(corner), place.x < 0 ? left : right);
        }
    }
};

TEST_F(ColouredSmoke, IsBakedAsCdAndDrawnFromItAsItWasLive) {
    succeed({"bake", "s.toml", "-o", "a.vdb", "--up", "z"});
    expect_colours("a.vdb", {0.75, 0, 0}, {0, 0, 1});
    succeed({"render", "s.toml", "-o", "live.png"});
    succeed({"render", "s.toml", "-o", "opengl.png", "--api", "opengl"});
    std::string scene = read_file(folder() / "s.toml");
    scene.erase(scene.find("gas.air"));
    folder().write("v.toml", scene + "volume.baked.source = 'a.vdb'");
    succeed({"render", "v.toml", "-o", "baked.png"});
    for (const uint32_t x : {13U, 35U}) {
        const glm::ivec4 live = pixel("live.png", x);
        EXPECT_GT(x < 24 ? live.r - live.b : live.b - live.r, 100);
        for (const char* other : {"opengl.png", "baked.png"})
            EXPECT_LT(glm::distance(glm::vec4(pixel(other, x)), glm::vec4(live)), 8) << other;
    }
    succeed({"render", "v.toml", "-o", "green.png", "--set", "baked.colour_grid=none"});
    EXPECT_GT(pixel("green.png", 13).g - pixel("green.png", 13).r, 100);
}

TEST_F(ColouredSmoke, CdIsInEveryFrameOrInNone) {
    succeed({"bake", "s.toml", "-o", "a_#.vdb", "--set", "a.own_smoke_colour=false"});
    expect_colours("a_1.vdb", {0, 1, 0}, {});
    expect_colours("a_4.vdb", {0, 1, 0}, {0, 0, 1});
    succeed(
        {"bake", "s.toml", "-o", "b.vdb", "--set", "a.own_smoke_colour=false", "--set", "b.own_smoke_colour=false"});
    EXPECT_EQ(read_vdb(folder() / "b.vdb").grids.size(), 5);
}

TEST_F(ColouredSmoke, KeepsItsColoursThroughALoopsFade) {
    succeed({"bake", "s.toml", "-o", "a_#.vdb", "--loop", "2", "--set", "scene.warm_up=0"});
    expect_colours("a_1.vdb", {0.75, 0, 0}, {0, 0, 1});
}

TEST_F(ColouredSmoke, SixWayMapsAreGreyAndTakeTheEmittersHue) {
    const auto bake = [&](const char* name, const char* emitter_has_it, const char* gas_colour) {
        succeed({"flipbook", "s.toml", "-o", std::string(name) + ".png", "--grid", "2x1", "--tile", "24", "--six-way",
                 "--set", "b.smoke_colour=0.75,0,0", "--set", std::string("a.own_smoke_colour=") + emitter_has_it,
                 "--set", std::string("b.own_smoke_colour=") + emitter_has_it, "--set", gas_colour});
        return nlohmann::json::parse(read_file(folder() / (std::string(name) + ".json")))["sixway_colour"];
    };
    const auto dyed = bake("dyed", "true", "air.smoke_colour=0,1,0"),
               own = bake("own", "false", "air.smoke_colour=0.75,0,0");
    EXPECT_NEAR(dyed[0].get<double>() / own[0].get<double>(), 1, 0.01);
    EXPECT_EQ(dyed[1], 0);
    for (const auto& [first, second] : {std::pair("dyed.png", "own.png"), {"dyed_sixway_a.png", "own_sixway_a.png"}}) {
        const formats::Image8 one = formats::read_png(folder() / first), other = formats::read_png(folder() / second);
        EXPECT_TRUE(std::ranges::equal(one.rgba, other.rgba, [](int a, int b) { return std::abs(a - b) <= 2; }))
            << first;
    }
    EXPECT_THAT(run({"flipbook", "s.toml", "-o", "two.png", "--grid", "2x1", "--tile", "24", "--six-way"}).err,
                HasSubstr("six-way maps hold one colour"));
}

TEST_F(ColouredSmoke, ASpriteTakesItsMeanColour) {
    succeed({"sprite", "s.toml", "-o", "a.png", "--size", "24", "--set", "b.enabled=false"});
    const formats::Image8 sheet = formats::read_png(folder() / "a.png");
    glm::ivec2 sum(0);
    for (size_t i = 0; i < sheet.rgba.size(); i += 4)
        sum += glm::ivec2(sheet.rgba[i], sheet.rgba[i + 1]) * (sheet.rgba[i + 3] / 255);
    EXPECT_GT(sum.r, 2 * sum.g);
}

}  // namespace
}  // namespace brasa::test
