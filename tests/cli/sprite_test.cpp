// `brasa sprite` and `brasa project`. What the pixels show is tested in tests/sprite.
#include <glm/glm.hpp>
#include <nlohmann/json.hpp>

#include "cli/program.hpp"
#include "formats/image/png.hpp"

namespace brasa::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

/// The count and the mean place of a frame's pixels that pass.
glm::vec3 pixels_where(const formats::Image8& image, glm::uvec2 slot, bool (*test)(const uint8_t*)) {
    glm::vec3 sum(0);
    for (uint32_t i = 0; i < 32 * 32; ++i) {
        const uint8_t* rgba = &image.rgba.at(4 * ((size_t{slot.y} * 32 + i / 32) * image.width + slot.x * 32 + i % 32));
        if (rgba[3] != 0 && test(rgba)) sum += glm::uvec3(i % 32, i / 32, 1);
    }
    return {glm::vec2(sum) / std::max(sum.z, 1.F), sum.z};
}

bool is_green(const uint8_t* rgba) {
    return rgba[1] > rgba[0] + 20 && rgba[1] > rgba[2] + 20;
}

bool is_fiery(const uint8_t* rgba) {
    return rgba[0] > 180 && rgba[0] > rgba[2] + 30;
}

TEST_F(Cli, SpriteWritesItsFilesWithoutVulkanAndEscapesNames) {
    const std::string name = "불 \"a\": b\\";
    const Outcome outcome =
        run({"sprite", "--volume", "puff:0.5,0.8,0.5:0,0.55,0", "--volume", "puff:0.3:0.5,0.2,0", "--set",
             "puff2.voxels=16", "--directions", "2", "--gif", "--godot", "-o", "out/" + name + ".png"},
            no_driver());
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const std::filesystem::path stem = folder() / "out" / name;
    const formats::Image8 image = formats::read_png(stem.string() + ".png");
    EXPECT_EQ(glm::uvec2(image.width, image.height), glm::uvec2(32, 64));
    const json data = json::parse(read_file(stem.string() + ".json"));
    EXPECT_EQ(data["frames"][1], json::parse(R"({"filename": "1", "frame": {"x": 0, "y": 32, "w": 32, "h": 32},
        "rotated": false, "trimmed": false, "spriteSourceSize": {"x": 0, "y": 0, "w": 32, "h": 32},
        "sourceSize": {"w": 32, "h": 32}, "duration": 33})"));
    const json& meta = data["meta"];
    EXPECT_EQ(meta["image"], name + ".png");
    EXPECT_EQ(meta["scale"], "1");
    EXPECT_EQ(meta["frameTags"][1], json::parse(R"({"name": "volume_1", "from": 1, "to": 1, "direction": "forward"})"));
    EXPECT_EQ(meta["slices"][0]["keys"][0]["pivot"]["x"], 16);
    EXPECT_THAT(
        read_file(stem.string() + ".tres"),
        AllOf(HasSubstr("load_steps=4 format=3]"), HasSubstr(R"(path="불 \"a\": b\\.png")"),
              HasSubstr("region = Rect2(0, 32, 32, 32)"), HasSubstr("\"name\": &\"volume_1\",\n\"speed\": 30.0")));
    EXPECT_THAT(read_file(stem.string() + ".gif"), testing::StartsWith(std::string("GIF89a\x00\x01\x80\x00", 10)));
}

TEST_F(Cli, SpriteWarnsOfAnEmptySheet) {
    const Outcome outcome = run({"sprite", "--volume", "puff", "--set", "puff.thickness=10", "-o", "a.png"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr("every frame is empty"));
}

TEST_F(Cli, SpriteWarnsOfALookThatNothingUses) {
    folder().write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    const Outcome outcome = run({"sprite", "a.obj", "--set", "sprite.thickness=0.5", "-o", "a.png"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr("thickness in [sprite] does nothing"));
}

TEST_F(Cli, SpriteRefusesBadInputBeforeItSimulates) {
    folder().write("p.hex", "000000\nnope\n");
    const auto error = [&](const std::string& flag, const std::string& value, const std::string& output = "a.png") {
        return refuse_early({"sprite", "--effect", "explosion", flag, value, "-o", output});
    };
    EXPECT_THAT(error("--palette", "p.hex"), HasSubstr("p.hex: line 2"));
    EXPECT_THAT(error("--volume", "puff:1:2"), HasSubstr("POSITION"));
    EXPECT_THAT(error("--set", "explosion.set=fire.coolng=1"), HasSubstr("\"cooling\""));
    EXPECT_THAT(error("--set", "explosion.fade=99"), HasSubstr("fade is 99"));
    EXPECT_THAT(error("--size", "32", "a.gif"), HasSubstr("must end in .png"));
    folder().write("f_1.vdb", "not voxels");
    EXPECT_THAT(error("--volume", "f_1.vdb"), HasSubstr("cannot read f_1.vdb"));
    EXPECT_THAT(refuse_early({"sprite", "-o", "a.png"}), HasSubstr("nothing to draw"));
    EXPECT_THAT(folder().files(), ElementsAre("f_1.vdb", "p.hex"));
}

TEST_F(Cli, AnEffectHasItsOwnRowsWhereItsEmitterCarriesFireAndVolumes) {
    write_tiny_scene();
    folder().write("s.toml", R"(format = 1
camera = { projection = "orthographic", position = [0, 0, 5], target = [0, 0, 0], height = 4 }
volume.still = { source = "flame", size = 1, position = [0, 1, 0] }
effect.burn = { source = "tiny.toml", size = 2, duration = 0.15, position = { keys = [[0, [-1, 0, 0]], [0.15, [0.5, 0, 0]]] } }
)");
    succeed({"sprite", "s.toml", "--frames", "3", "--volume", "puff:0.8:0,-1,0@effect:1", "--set",
             "puff.colour=#30a030", "-o", "a.png"});
    const json tags = json::parse(read_file(folder() / "a.json"))["meta"]["frameTags"];
    ASSERT_EQ(tags.size(), 2);
    EXPECT_EQ(tags[1]["name"], "burn");
    const formats::Image8 image = formats::read_png(folder() / "a.png");
    EXPECT_GT(pixels_where(image, {0, 0}, is_fiery).z, 5);
    EXPECT_EQ(pixels_where(image, {0, 0}, is_green).z, 0);
    for (uint32_t frame = 0; frame < 3; ++frame) {
        const float emitter = 11.5F + 4 * static_cast<float>(frame);
        const glm::vec3 puff = pixels_where(image, {frame, 1}, is_green);
        EXPECT_LT(glm::distance(glm::vec2(puff), {emitter, 23.5}), 1) << frame;
        const glm::vec3 fire = pixels_where(image, {frame, 1}, is_fiery);
        EXPECT_LT(glm::distance(glm::vec2(fire), {emitter, 15.5}), 4) << frame;
    }
}

TEST_F(Cli, SpriteSimulatesASceneAndDrawsItsColliders) {
    write_tiny_scene(
        R"(collider.rock = { shape = "box", size = [0.2, 0.2, 0.2], position = [0.4, 0.1, 0], colour = "#30a030" }
collider.wall = { shape = "box", size = [9, 9, 0.1], position = [0, 0, -2] })");
    succeed({"sprite", "tiny.toml", "--set", "fire.flame_edge=0", "--frames", "2", "-o", "a.png"});
    const formats::Image8 image = formats::read_png(folder() / "a.png");
    const glm::vec3 fire = pixels_where(image, {1, 0}, is_fiery);
    const glm::vec3 rock = pixels_where(image, {1, 0}, is_green);
    EXPECT_GT(std::min(fire.z, rock.z), 20);
    EXPECT_GT(rock.x, fire.x + 8);
}

TEST_F(Cli, ProjectStartsAFileAndNeverOverwritesOne) {
    succeed({"project", "new", "a b/내.toml", "--from", "flame"});
    EXPECT_EQ(read_file(folder() / "a b/내.toml"), succeed({"presets", "flame"}));
    EXPECT_THAT(succeed({"project", "scene", "a b/내.toml"}), HasSubstr("gas \"fire\""));
    EXPECT_THAT(refuse_early({"project", "new", "a b/내.toml", "--from", "torch"}), HasSubstr("already exists"));
    EXPECT_THAT(refuse_early({"project", "new", "b.toml", "--from", "torh"}), HasSubstr("\"torch\""));
    EXPECT_EQ(folder().files().size(), 1);
    EXPECT_EQ(run({"project"}).status, 2);
}

TEST_F(Cli, ProjectEditsInPlaceAndABadValueLeavesTheFileAlone) {
    const std::string head = "\xEF\xBB\xBF# mine\r\nformat = 1\r\n\r\n[volume.flame]\r\nsource = \"flame\"\r\n";
    const std::filesystem::path file = folder().write("a.toml", head + "voxels = 32 # few\r\n");
    succeed({"project", "scene", "a.toml", "--set", "flame.voxels=48", "--set", "flame.colour=#102030", "--set",
             "sprite.size=64"});
    const std::string wanted = head + "voxels = 48 # few\r\ncolour = \"#102030\"\r\n\r\n[sprite]\r\nsize = 64\r\n";
    EXPECT_EQ(read_file(file), wanted);
    for (const char* bad :
         {"flame.voxels=many", "flame.voxls=4", "flam.voxels=4", "flame.source=gone.vdb", "sprite.palette=gone.gpl"}) {
        EXPECT_THAT(refuse_early({"project", "scene", "a.toml", "--set", "flame.voxels=8", "--set", bad}),
                    HasSubstr(bad));
        EXPECT_EQ(read_file(file), wanted);
    }
    EXPECT_THAT(folder().files(), ElementsAre("a.toml"));
}

}  // namespace
}  // namespace brasa::test
