// Liquids through the command line: their bakes.
#include <cstring>
#include <glm/glm.hpp>
#include <map>
#include <numbers>
#include <sstream>

#include "cli/program.hpp"
#include "formats/image/png.hpp"
#include "formats/model/model.hpp"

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

/// A ball of water, 0.25 m in radius, that has fallen freely for a tenth of a second.
constexpr const char* ball_scene = R"(format = 1
scene = { frames = 3, fps = 30 }
liquid.water = { size = [0.75, 0.875, 0.75], position = [0, 0.4375, 0], voxel_size = 0.03125 }
emitter.ball = { position = [0, 0.5, 0], radius = 0.25, once = true })";

TEST_F(Cli, ALiquidsGltfKeepsToItsTrianglesAndStaysClosedAroundItsVolume) {
    folder().write("ball.toml", ball_scene);
    std::vector<double> volumes;
    for (const size_t most : {100000, 1000, 100}) {
        succeed({"bake", "ball.toml", "-o", "a.glb", "--triangles", std::to_string(most)});
        const formats::Model model = formats::load_model(folder() / "a.glb");
        std::map<std::pair<uint32_t, uint32_t>, int> edges;
        double volume = 0;
        for (size_t first = 0; first < model.indices.size(); first += 3) {
            const auto corner = [&](size_t i) { return model.indices[first + i % 3]; };
            for (size_t i = 0; i < 3; ++i)
                edges[{std::min(corner(i), corner(i + 1)), std::max(corner(i), corner(i + 1))}] +=
                    corner(i) < corner(i + 1) ? 1 : -1;
            volume += glm::determinant(glm::mat3(model.positions[corner(0)], model.positions[corner(1)],
                                                 model.positions[corner(2)])) /
                      6;
        }
        EXPECT_LE(model.indices.size() / 3, most);
        EXPECT_GT(model.indices.size() / 3, std::min<size_t>(most / 2, 2000));
        EXPECT_THAT(edges, testing::Each(testing::Pair(testing::_, 0))) << most;
        volumes.push_back(volume);
    }
    // Smoothing takes a tenth of a voxel off so small a ball.
    EXPECT_NEAR(volumes[0] / (4.0 / 3 * std::numbers::pi * std::pow(0.25, 3)), 1, 0.05);
    EXPECT_THAT(volumes, testing::Each(testing::DoubleNear(volumes[0], 1e-3 * volumes[0])));
}

TEST_F(Cli, EachVertexOfAFallingBallHasTheSpeedOfItsFall) {
    folder().write("ball.toml", ball_scene);
    succeed({"bake", "ball.toml", "-o", "a.ply", "--up", "z", "--scale", "100"});
    const std::string file = read_file(folder() / "a.ply");
    const size_t count = std::stoul(file.substr(file.find("element vertex ") + 15, 9));
    std::vector<std::array<float, 10>> vertices(count);
    std::memcpy(vertices.data(), &file.at(file.find("end_header\n") + 11), count * sizeof vertices[0]);
    ASSERT_GT(count, 1000U);
    for (const auto& vertex : vertices)
        ASSERT_LT(glm::distance(glm::vec3(vertex[6], vertex[7], vertex[8]), {0, 0, -98.1F}), 5);
}

TEST_F(Cli, FlagsForMeshesAreRefusedWhereTheyCannotApply) {
    folder().write("ball.toml", ball_scene);
    const auto refusal = [&](std::vector<std::string> flags) {
        flags.insert(flags.begin(), {"bake", "ball.toml", "-o"});
        const Outcome outcome = run(flags);
        EXPECT_EQ(outcome.status, 1);
        return outcome.err;
    };
    using testing::HasSubstr;
    EXPECT_THAT(refusal({"a.vdb", "--triangles", "500"}), HasSubstr("only to a liquid's mesh"));
    EXPECT_THAT(refusal({"a.ply", "--triangles", "-3"}), HasSubstr("100 or more"));
    EXPECT_THAT(refusal({"a.glb", "--up", "z"}), HasSubstr("Y is always up"));
    EXPECT_THAT(refusal({"a_##.glb", "--vat"}), HasSubstr("have no #"));
    EXPECT_THAT(refusal({"a.glb", "--vat", "--set", "scene.frames=600"}), HasSubstr("600 frames of 18432 triangles"));
    EXPECT_THAT(refusal({"a.glb", "--vat", "--set", "ball.start=9"}), HasSubstr("no frame has a surface"));
    folder().write("a.json", "mine");
    EXPECT_THAT(refusal({"a.glb", "--vat"}), HasSubstr("a.json"));
    EXPECT_EQ(read_file(folder() / "a.json"), "mine");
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

TEST_F(Cli, ALiquidFillsMoreOfItsBoxThanItsBudget) {
    folder().write("tank.toml", tank_scene);
    const Outcome outcome = run({"bake", "tank.toml", "-o", "a.obj", "--set", "fill.size=2,1.2,2"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.err, "");
    std::istringstream text(read_file(folder() / "a.obj"));
    double level = 0;
    for (std::string word; text >> word;) {
        glm::dvec3 point(0);
        if (word == "v") text >> point.x >> point.y;
        level = std::max(level, point.y);
    }
    EXPECT_NEAR(level, 0.6, 0.01);
}

TEST_F(Cli, ABoxThatHasMovedAndTurnedIsBakedWhereItIs) {
    folder().write("tank.toml", tank_scene);
    succeed({"bake", "tank.toml", "-o", "a.obj", "--set", "scene.frames=2", "--set",
             R"(water.position={keys=[[0,[0,0.4,0]],[0.02,[3,0.4,0]]],ease="step"})", "--set",
             R"(water.rotation={keys=[[0,[0,0,0]],[0.02,[0,90,0]]],ease="step"})"});
    std::istringstream text(read_file(folder() / "a.obj"));
    glm::dvec3 low(INFINITY), high(-INFINITY);
    for (std::string word; text >> word;) {
        glm::dvec3 point;
        if (word != "v" || !(text >> point.x >> point.y >> point.z)) continue;
        low = glm::min(low, point);
        high = glm::max(high, point);
    }
    EXPECT_LT(glm::distance(low, {2.8, 0, -0.4}), 0.02);
    EXPECT_LT(glm::distance(high, {3.2, 0.4, 0.4}), 0.02);
}

TEST_F(Cli, AGasThatWaterMayTouchIsBakedWithItsSteamsColour) {
    folder().write("tank.toml", std::string(tank_scene) + "\ngas.air = { size = [0.8, 0.8, 0.8], voxel_size = 0.1 }");
    for (const bool steams : {false, true}) {
        succeed(
            {"bake", "tank.toml", "--gas", "air", "-o", "a.vdb", "--set", steams ? "water.steam=1" : "water.steam=0"});
        EXPECT_EQ(succeed({"inspect", "a.vdb", "--json"}).find("\"Cd\"") != std::string::npos, steams);
    }
}

TEST_F(Cli, ALiquidTooThickForItsSubstepsIsWarnedOf) {
    folder().write("tank.toml", tank_scene);
    const auto warnings_of = [&](const char* command, const char* output) {
        const Outcome outcome =
            run({command, "tank.toml", "-o", output, "--set", "water.viscosity=500", "--set", "scene.max_substeps=2"});
        EXPECT_EQ(outcome.status, 0);
        return outcome.err;
    };
    EXPECT_THAT(warnings_of("bake", "a.obj"),
                testing::HasSubstr("the liquid \"water\" needs 17 substeps for its viscosity"));
    // A sprite has voxels of its own, and so another count.
    EXPECT_THAT(warnings_of("sprite", "a.png"), testing::ContainsRegex("\"water\" needs [0-9]+ substeps"));
}

using LongCli = Cli;

TEST_F(LongCli, ABakedLiquidIsDrawnAsTheLiveOneWas) {
    const std::string set = R"(format = 1
scene = { frames = 6, fps = 30 }
camera = { position = [0.5, 1, 1.6], target = [0, 0.2, 0], fov = 35 }
render = { width = 64, height = 48, samples = 1, floor = true, floor_tiles = 0.2, background = "#5880b8" }
)";
    folder().write("live.toml", set + R"(emitter.drop = { position = [0, 0.3, 0], radius = 0.27, once = true }
[liquid.water]
size = [1, 0.75, 1]
position = [0, 0.375, 0]
voxel_size = 0.03125
particle_budget = 0.2
colour = "#e07040"
clarity = 0.3)");
    folder().write("baked.toml", set + "volume.water.source = \"a.vdb\"");
    succeed({"render", "live.toml", "-o", "live.png"});
    succeed({"bake", "live.toml", "-o", "a.vdb", "--up", "z", "--scale", "100", "--grids", "surface,foam"});
    EXPECT_THAT(succeed({"render", "baked.toml", "-o", "baked.png", "--set", "scene.frames=1"}),
                testing::HasSubstr("a liquid of clarity 0.3 m"));
    succeed({"render", "baked.toml", "-o", "solid.png", "--set", "scene.frames=1", "--set", "water.solid=true"});

    // Over the pixels that the liquid reddens.
    const formats::Image8 live = formats::read_png(folder() / "live.png");
    const auto mean_difference = [&](const char* name) {
        const formats::Image8 other = formats::read_png(folder() / name);
        double sum = 0;
        int count = 0;
        for (size_t i = 0; i < live.rgba.size(); i += 4) {
            if (live.rgba[i] < 1.3 * live.rgba[i + 2]) continue;
            for (size_t channel = i; channel < i + 3; ++channel)
                sum += std::abs(live.rgba[channel] - other.rgba[channel]);
            ++count;
        }
        EXPECT_GT(count, 150);
        return sum / (3 * count);
    };
    RecordProperty("difference", std::to_string(mean_difference("baked.png")));
    EXPECT_LT(mean_difference("baked.png"), 6);
    EXPECT_GT(mean_difference("solid.png"), 25);
}

TEST_F(Cli, ASpriteShowsALiquidsFoam) {
    folder().write("s.toml", R"(format = 1
scene = { frames = 15, fps = 30 }
liquid.water = { size = [0.8, 0.8, 0.4], position = [0, 0.4, 0], voxel_size = 0.05 }
emitter.pool = { shape = "box", size = [2, 0.4, 2], once = true }
emitter.jet = { position = [0, 0.65, 0], radius = 0.1, velocity = [0, -3, 0] })");
    const auto pale_share = [&](const std::string& foam) {
        succeed({"sprite", "s.toml", "--frames", "2", "--set", "water.foam=" + foam, "--set", "water.spray=false",
                 "--set", "water.colour=#2060d0", "-o", "a.png"});
        const formats::Image8 image = formats::read_png(folder() / "a.png");
        double drawn = 0;
        double pale = 0;
        for (size_t i = 0; i < image.rgba.size(); i += 4) {
            drawn += image.rgba[i + 3] == 255 ? 1 : 0;
            pale += image.rgba[i + 3] == 255 && image.rgba[i] > 170 ? 1 : 0;
        }
        return pale / drawn;
    };
    EXPECT_EQ(pale_share("0"), 0);
    const double foaming = pale_share("3");
    EXPECT_GT(foaming, 0.03);
    EXPECT_LT(foaming, 0.7);
}

}  // namespace
}  // namespace brasa::test
