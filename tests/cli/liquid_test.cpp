// Liquids through the command line: their bakes.
#include <glm/glm.hpp>
#include <map>
#include <sstream>

#include "cli/program.hpp"
#include "formats/png.hpp"

namespace brasa::test {
namespace {

/// Still water, 0.8 m wide, 0.4 m high and 0.4 m thick.
constexpr const char* tank_scene = R"(format = 1
scene = { frames = 1, fps = 60 }
liquid.water = { size = [0.8, 0.8, 0.4], position = [0, 0.4, 0], voxel_size = 0.05 }
emitter.fill = { shape = "box", size = [2, 0.8, 2], once = true })";

TEST_F(Cli, ALiquidBakesToAClosedMeshOfItsVolume) {
    folder().write("tank.toml", tank_scene);
    succeed({"bake", "tank.toml", "-o", "a.obj"});
    std::istringstream text(read_file(folder() / "a.obj"));
    std::vector<glm::dvec3> points(1);
    std::map<std::pair<size_t, size_t>, int> edges;
    double volume = 0;
    for (std::string word; text >> word;) {
        if (word == "v") text >> points.emplace_back().x >> points.back().y >> points.back().z;
        if (word != "f") continue;
        std::array<size_t, 4> quad{};
        for (size_t& corner : quad) text >> corner >> word;
        for (size_t i = 0; i < 4; ++i)
            edges[std::minmax(quad[i], quad[(i + 1) % 4])] += quad[i] < quad[(i + 1) % 4] ? 1 : -1;
        volume +=
            glm::dot(points.at(quad[0]), glm::cross(points.at(quad[2]), points.at(quad[3]) - points.at(quad[1]))) / 6;
    }
    EXPECT_THAT(edges, testing::Each(testing::Pair(testing::_, 0)));
    EXPECT_NEAR(volume / (0.8 * 0.4 * 0.4), 1, 0.05);

    succeed({"bake", "tank.toml", "-o", "a.ply"});
    EXPECT_THAT(read_file(folder() / "a.ply"),
                testing::HasSubstr("element vertex " + std::to_string(points.size() - 1)));
}

TEST_F(Cli, ALiquidBakesToALevelSetAndItsVelocity) {
    folder().write("tank.toml", tank_scene);
    succeed({"bake", "tank.toml", "-o", "a.vdb"});
    EXPECT_THAT(succeed({"inspect", "a.vdb", "--json"}),
                testing::AllOf(testing::HasSubstr("\"surface\""), testing::HasSubstr("level set"),
                               testing::HasSubstr("\"velocity\""), testing::Not(testing::HasSubstr("density"))));
}

TEST_F(Cli, ALiquidsSpriteIsASolidOfItsShape) {
    folder().write("tank.toml", tank_scene);
    succeed({"sprite", "tank.toml", "--frames", "1", "--set", "camera.projection=orthographic", "--set",
             "camera.height=1.6", "--set", "camera.position=0,0.4,3", "--set", "camera.target=0,0.4,0", "--set",
             "sprite.outline=false", "-o", "a.png"});
    const formats::Image8 image = formats::read_png(folder() / "a.png");
    int drawn = 0;
    for (size_t i = 3; i < image.rgba.size(); i += 4) drawn += image.rgba[i] == 255 ? 1 : 0;
    EXPECT_NEAR(drawn, 16 * 8, 20);
}

}  // namespace
}  // namespace brasa::test
