// [particles.NAME] in the tools.
#include <cstring>
#include <nlohmann/json.hpp>

#include "cli/program.hpp"
#include "formats/image/png.hpp"
#include "formats/model/point_cloud.hpp"

namespace brasa::test {
namespace {

using testing::HasSubstr;

class Particles : public Cli {
protected:
    Particles() {
        folder().write("s.toml", R"(format = 1
scene = { fps = 10, frames = 2 }
render = { width = 48, height = 32 }
[particles.shot]
position = [0, 1, 0]
radius = 0.0001
count = 3
velocity = [2, 0, 1]
speed_variation = 0
drag = 0
size = 0.1
)");
    }

    [[nodiscard]] std::vector<formats::Point> points_in(const char* name) const {
        const std::string file = read_file(folder() / name), end = "end_header\n";
        const std::string_view body = std::string_view(file).substr(file.find(end) + end.size());
        std::vector<formats::Point> points(body.size() / sizeof(formats::Point));
        EXPECT_THAT(file, HasSubstr("element vertex " + std::to_string(points.size()) + '\n'));
        std::ranges::copy(body, reinterpret_cast<char*>(points.data()));
        return points;
    }
};

TEST_F(Particles, WhiteWaterBakesToPointsOfItsThreeKinds) {
    folder().write("jet.toml", R"(format = 1
scene = { frames = 15, fps = 30 }
liquid.water = { size = [0.8, 0.8, 0.4], position = [2, 0.4, 0], voxel_size = 0.05, foam = 30 }
emitter.pool = { shape = "box", position = [2, 0, 0], size = [2, 0.6, 2], once = true }
emitter.jet = { position = [2, 0.65, 0], radius = 0.1, velocity = [0, -3, 0] })");
    succeed({"bake", "jet.toml", "--white-water", "-o", "a.ply"});
    std::array<int, 3> counts{};
    for (const formats::Point& point : points_in("a.ply")) {
        ++counts.at(point.system);
        EXPECT_NEAR(point.position.x, 2, 0.4);
    }
    EXPECT_THAT(counts, testing::Each(testing::Gt(0)));
    EXPECT_THAT(run({"bake", "s.toml", "--white-water", "-o", "a.ply"}).err, HasSubstr("needs a liquid"));
}

TEST_F(Particles, BakeToPointsInTheFilesAxesAndTheResultsUnits) {
    succeed({"bake", "s.toml", "-o", "own_#.ply"});
    const std::vector<formats::Point> own = points_in("own_2.ply");
    ASSERT_EQ(own.size(), 3) << "a count alone has no stream";
    EXPECT_LT(glm::distance(own[2].position, glm::vec3(0.4, 1 - 9.81 * 0.02, 0.2)), 1e-3);
    EXPECT_EQ(own[2].id, 2);
    succeed({"bake", "s.toml", "-o", "large.ply", "--up", "z", "--set", "scene.scale=4", "--set", "scene.frames=4"});
    const formats::Point large = points_in("large.ply").at(2);
    EXPECT_LT(glm::distance(large.position, 4.0F * glm::vec3(0.4, -0.2, 1 - 9.81 * 0.02)), 4e-3);
    EXPECT_LT(glm::distance(large.velocity, 2.0F * glm::vec3(2, -1, -9.81 * 0.2)), 1e-3);
    EXPECT_NEAR(large.age, 0.4, 1e-5);
}

TEST_F(Particles, AKeyedRateLosesNone) {
    succeed({"bake", "s.toml", "-o", "keyed.ply", "--set", "shot.rate={keys=[[0,0],[0.11,3000]],ease=\"step\"}"});
    EXPECT_NEAR(static_cast<double>(points_in("keyed.ply").size()), 3 + 300, 1);
}

TEST_F(Particles, EmbersRideTheirFireAndOneSystemCanBePicked) {
    write_tiny_scene("[particles.embers]\nfrom = \"fire\"\n[particles.dust]\ncount = 7\n");
    succeed({"bake", "tiny.toml", "-o", "all.ply"});
    succeed({"bake", "tiny.toml", "-o", "dust.ply", "--gas", "dust"});
    const std::vector<formats::Point> all = points_in("all.ply");
    EXPECT_EQ(points_in("dust.ply").size(), 7);
    EXPECT_EQ(std::ranges::count(all, 1, &formats::Point::system), 7);
    EXPECT_NEAR(static_cast<double>(all.size()), 7 + 200 * 0.15, 1);
}

TEST_F(Particles, ShowInRendersFlipbooksAndSprites) {
    for (std::vector<std::string> words : {std::vector<std::string>{"render"},
                                           {"flipbook", "--grid", "2x1", "--tile", "16"},
                                           {"sprite", "--size", "16"}}) {
        words.insert(words.end(), {"s.toml", "-o", words.front() + ".png"});
        succeed(words);
        const formats::Image8 picture = formats::read_png(folder() / words.back());
        int glowing = 0;
        for (size_t i = 0; i < picture.rgba.size(); i += 4)
            glowing +=
                picture.rgba[i] > 200 && picture.rgba[i] > picture.rgba[i + 2] && picture.rgba[i + 3] > 100 ? 1 : 0;
        EXPECT_GT(glowing, 0) << words.front();
    }
}

TEST_F(Particles, DoNotWidenASpritesFrameAroundSmoke) {
    folder().write("s.toml", read_file(folder() / "s.toml") + "[volume.smoke]\nsource = 'puff'\n");
    const auto pixels_a_metre = [&](const char* change) {
        succeed({"sprite", "s.toml", "--size", "16", "-o", "a.png", "--set", change});
        return nlohmann::json::parse(read_file(folder() / "a.json"))["meta"]["pixelsPerMetre"].get<double>();
    };
    EXPECT_EQ(pixels_a_metre("shot.velocity=12,0,0"), pixels_a_metre("shot.velocity=0,0,0"));
}

TEST_F(Particles, MistakesAreNamedBeforeAnySimulation) {
    const auto bake = [&](const char* output, const char* change) {
        return refuse_early({"bake", "s.toml", "-o", output, "--set", change});
    };
    EXPECT_THAT(bake("a.ply", "shot.from=fier"), HasSubstr(R"(unknown gas "fier")"));
    EXPECT_THAT(bake("a.ply", "shot.trail_smoke=1"), HasSubstr(R"(particles "shot" needs a gas)"));
    EXPECT_THAT(bake("a.ply", "shot.rate=1e8"), HasSubstr("a system holds 16000000"));
    EXPECT_THAT(bake("a.vdb", "shot.life=1"), HasSubstr("must end in .ply"));
}

}  // namespace
}  // namespace brasa::test
