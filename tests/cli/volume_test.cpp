// `brasa inspect`, and VDB files drawn from the command line.
#include <fmt/format.h>

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/packing.hpp>
#include <nlohmann/json.hpp>

#include "cli/program.hpp"
#include "support/exr.hpp"
#include "support/vdb_writer.hpp"

namespace brasa::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;

/// On nothing, so that alpha is the volume's own.
std::vector<std::string> render_small(const std::string& scene, const std::string& output,
                                      const std::vector<std::string>& settings = {}) {
    std::vector<std::string> command{"render", scene, "-o", output};
    for (const char* setting : {"width=32", "height=32", "background=transparent", "floor=false", "bloom=0"}) {
        command.insert(command.end(), {"--set", fmt::format("render.{}", setting)});
    }
    for (const std::string& setting : settings) command.insert(command.end(), {"--set", setting});
    return command;
}

glm::vec4 pixel(const formats::ImageHalf& image, size_t x, size_t y) {
    glm::vec4 value;
    for (int i = 0; i < 4; ++i) value[i] = glm::unpackHalf1x16(image.rgba.at(4 * (y * image.width + x) + i));
    return value;
}

/// The pixels that show something, as shares of the picture from its top left.
struct Shown {
    glm::vec2 low{1}, high{0};
    glm::vec4 sum{0};
    float brightest = 0;
};

Shown shown_in(const std::filesystem::path& path) {
    const formats::ImageHalf image = read_exr(path);
    const glm::vec2 size(image.width, image.height);
    Shown shown;
    for (size_t i = 0; i < image.rgba.size() / 4; ++i) {
        const glm::uvec2 at(i % image.width, i / image.width);
        const glm::vec4 value = pixel(image, at.x, at.y);
        shown.sum += value;
        shown.brightest = std::max(shown.brightest, value.r);
        if (std::max(value.r, value.a) < 0.05) continue;
        shown.low = glm::min(shown.low, glm::vec2(at) / size);
        shown.high = glm::max(shown.high, glm::vec2(at + 1U) / size);
    }
    return shown;
}

TEST_F(Cli, InspectListsEveryGridOfAVdb) {
    const GridToWrite density{.name = "humo \"\x1b ñ",
                              .cubes = {{{-1, 2, 3}, glm::vec3(0.25)}, {{8, 8, 8}, glm::vec3(2), 1}},
                              .grid_class = "fog volume",
                              .index_to_world = glm::scale(glm::dmat4(1), {0.5, 1, 2})};
    const GridToWrite velocity{.name = "v", .cubes = {{{0, 0, 0}, {1, -2, 3}}}, .type = "vec3s"};
    folder().write("a.VDB", encode_vdb({{density, velocity, {.name = "\xff", .type = "double"}}}));
    const Outcome outcome = run({"inspect", "a.VDB", "--json"}, no_driver());
    const json grids = json::parse(outcome.out).at("grids");
    EXPECT_EQ(grids.at(0), json::parse(R"({"name": "humo \"\u001b ñ", "type": "float", "class": "fog volume",
        "active_voxels": 513, "bbox_min": [-1, 2, 3], "bbox_max": [15, 15, 15], "voxel_size": [0.5, 1, 2],
        "min": 0.25, "max": 2, "problem": null})"));
    EXPECT_EQ(grids.at(1).at("max"), json::parse("[1, -2, 3]"));
    EXPECT_EQ(grids.at(2).at("active_voxels"), 0);
    EXPECT_TRUE(grids[2].at("bbox_min").is_null());
    EXPECT_THAT(succeed({"inspect", "a.VDB"}),
                AllOf(HasSubstr("513 active voxels, from (-1, 2, 3) to (15, 15, 15)"),
                      HasSubstr("cannot be drawn: its values are of type \"double\""), HasSubstr("velocity from \"v\""),
                      testing::Not(HasSubstr("\x1b"))));
}

TEST_F(Cli, InspectListsModelsAndScenes) {
    folder().write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nf 1 2 4 3\n");
    EXPECT_EQ(json::parse(succeed({"inspect", "a.obj", "--json"})).at("triangles"), 2);
    write_tiny_scene("volume.haze = { source = 'mist', attach = 'fire', voxels = 12 }");
    const json nodes = json::parse(succeed({"inspect", "tiny.toml", "--json", "--set", "haze.size=6"})).at("nodes");
    EXPECT_EQ(nodes.size(), 3);
    EXPECT_EQ(nodes.back().at("kind"), "volume");
    EXPECT_EQ(nodes.back().at("size"), json::parse("[6, 1, 6]"));
    EXPECT_THAT(succeed({"inspect", "tiny.toml"}), HasSubstr(R"(volume "haze", follows "fire")"));

    const auto fox = find_shared("corpus/models/Fox.glb");
    if (!fox) GTEST_SKIP() << "there is no corpus";
    EXPECT_THAT(succeed({"inspect", *fox}), AllOf(HasSubstr("b_Head_05"), HasSubstr("\"Walk\", 0.7083 s")));
}

TEST_F(Cli, VdbFaultsComeFirst) {
    const std::string whole = encode_vdb({{{.cubes = even_vdb_block(glm::ivec3(0), glm::ivec3(2), 1)}}});
    folder().write("a_1.vdb", whole);
    folder().write("a_2.vdb", whole.substr(0, whole.size() - 1));
    EXPECT_THAT(refuse_early({"inspect", "a_2.vdb"}),
                testing::StartsWith("brasa: cannot read a_2.vdb: it is cut short"));
    EXPECT_THAT(refuse_early({"render", "a_2.vdb", "-o", "a.png"}), testing::StartsWith("brasa: cannot read a_2.vdb"));
    EXPECT_THAT(refuse_early({"render", "a_1.vdb", "-o", "a.png"}), HasSubstr("a_2.vdb: it is cut short"));
    EXPECT_THAT(refuse_early({"bake", "a_1.vdb", "-o", "b.vdb"}), HasSubstr("`brasa render` draws it"));
}

TEST_F(Cli, ASequenceOfSlabsIsPlacedAndObeysBeerLambert) {
    // In the file, 2 m wide, 1 m deep and 0.5 m tall, with Z up.
    for (const int number : {9, 11}) {
        const GridToWrite slab{.cubes = even_vdb_block({0, 0, 0}, {32, 16, 8}, static_cast<float>(number)),
                               .index_to_world = glm::scale(glm::dmat4(1), glm::dvec3(1.0 / 16))};
        folder().write(fmt::format("a_{}.vdb", number), encode_vdb({.grids = {slab}, .metadata = {{"up_axis", "z"}}}));
    }
    const Outcome outcome =
        run(render_small("a_9.vdb", "#.exr",
                         {"a_9.extinction=0.1", "a_9.position=1,1,0", "camera.projection=orthographic",
                          "camera.position=0,0,9", "camera.target=0,0,0", "camera.height=8"}));
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr("skipped: a_10.vdb"));
    EXPECT_THAT(outcome.out, AllOf(HasSubstr("density from \"density\"; up is z"), HasSubstr("--set a_9.up="),
                                   HasSubstr("2 frames in")));
    for (const auto& [file, depth] : {std::pair{"1.exr", 0.9}, {"2.exr", 1.1}}) {
        EXPECT_NEAR(1 - pixel(read_exr(folder() / file), 20, 12).a, std::exp(-depth), 0.01 * std::exp(-depth));
        const Shown shown = shown_in(folder() / file);
        EXPECT_EQ(shown.low * 32.0F, glm::vec2(16, 11));
        EXPECT_EQ(shown.high * 32.0F, glm::vec2(24, 13));
    }
}

TEST_F(Cli, ABakeLooksLikeItsGas) {
    write_tiny_scene("camera = { position = [0, 0.5, 2], target = [0, 0.5, 0] }");
    const std::vector<std::string> look{"fire.flame_ramp=#2040ff", "fire.extinction=20", "scene.frames=8"};
    succeed(render_small("tiny.toml", "live.exr", look));
    succeed({"bake", "tiny.toml", "-o", "a.vdb", "--up", "z", "--set", look[0], "--set", look[1], "--set", look[2]});
    succeed(render_small("a.vdb", "baked.exr", {"camera.position=0,0.5,2", "camera.target=0,0.5,0"}));
    const Shown live = shown_in(folder() / "live.exr"), baked = shown_in(folder() / "baked.exr");
    EXPECT_GT(live.sum.b, 5);
    for (int i = 0; i < 4; ++i) EXPECT_NEAR(baked.sum[i] / live.sum[i], 1, 0.05) << i;
    EXPECT_LT(glm::distance(baked.low, live.low) + glm::distance(baked.high, live.high), 0.07);
}

using LongCli = Cli;

TEST_F(LongCli, EachRealFileIsVisibleAndFramedWithNoSettings) {
    const auto corpus = find_shared("corpus/vdb");
    if (!corpus) GTEST_SKIP() << "there is no corpus";
    for (const auto& [name, burns] : {std::pair{"embergen_fire/embergen_fire_a_0", true},
                                      {"blender_fire/fluid_data_0001", true},
                                      {"blender_adaptive/fluid_data_0001", true},
                                      {"blender_noise/fluid_noise_0004", true},
                                      {"other/densityAndHeat", true},
                                      {"blender_liquid/fluid_data_0001", false},
                                      {"houdini/h15_sphere", false},
                                      {"houdini/h16_sphere_mask_only", false},
                                      {"houdini/h20_three_densities", false},
                                      {"other/torus01", false}}) {
        SCOPED_TRACE(name);
        const std::filesystem::path path = *corpus / fmt::format("{}.vdb", name);
        ASSERT_EQ(run(render_small(path, "a.exr", {"render.width=96", "render.height=96"})).status, 0);
        const Shown shown = shown_in(folder() / "a.exr");
        EXPECT_GT(std::max(shown.high.x - shown.low.x, shown.high.y - shown.low.y), 0.55);
        EXPECT_GT(std::min({shown.low.x, shown.low.y, 1 - shown.high.x, 1 - shown.high.y}), 0);
        EXPECT_GT(shown.brightest, burns ? 1 : 0.15);
        EXPECT_LT(shown.brightest, 20);
    }
}

}  // namespace
}  // namespace brasa::test
