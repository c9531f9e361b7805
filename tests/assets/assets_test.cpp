// libbrasa_assets as a game uses it, against what the tools make of the same files.
#include "brasa/brasa_assets.h"

#include <gmock/gmock.h>

#include <thread>

#include "host/catalogue.hpp"
#include "host/read_back.hpp"
#include "scene/player.hpp"
#include "scene/view.hpp"
#include "support/device.hpp"
#include "support/files.hpp"
#include "support/vdb_writer.hpp"

namespace brasa::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr double tick = 1.0 / 60;

void ok(brasa_result result) {
    if (result != BRASA_OK) throw Error(result, brasa_scene_last_error());
}

class Loaded {
public:
    explicit Loaded(const std::string& path, brasa_scene_def def = {}) {
        def.struct_size = sizeof def;
        def.path = path.c_str();
        const brasa_result result = brasa_assets_load_scene(&def, &scene, &assets);
        if (result != BRASA_OK) throw Error(result, brasa_assets_last_error());
    }

    ~Loaded() {
        brasa_scene_destroy_instance(instance);
        brasa_scene_free(scene);
        brasa_assets_free(assets);
    }

    Loaded(const Loaded&) = delete;
    Loaded& operator=(const Loaded&) = delete;

    void start(brasa_context* context) {
        const brasa_scene_instance_def def{
            .struct_size = sizeof def,
            .flags = BRASA_SCENE_SET_WORLD | BRASA_SCENE_SET_RENDERER | BRASA_SCENE_ADD_LIGHTS};
        ok(brasa_scene_create_instance(scene, context, &def, &instance));
    }

    brasa_scene* scene = nullptr;
    brasa_assets* assets = nullptr;
    brasa_scene_instance* instance = nullptr;
};

/// A triangle on the node "arm", which the clip "swing" moves a metre along x in a second.
void write_gltf(const TempDir& folder) {
    constexpr std::array<float, 17> numbers{-0.3F, 0, -0.2F, 0, 0, -0.2F, -0.3F, 0, 0.3F, 0, 1, 0, 0, 0, 1, 0, 0};
    folder.write("rig.bin", {reinterpret_cast<const char*>(numbers.data()), sizeof numbers});
    folder.write("rig.gltf", R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "arm", "mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "buffers": [{"uri": "rig.bin", "byteLength": 68}], "bufferViews": [{"buffer": 0, "byteLength": 68}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                      {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 2, "type": "SCALAR"},
                      {"bufferView": 0, "byteOffset": 44, "componentType": 5126, "count": 2, "type": "VEC3"}],
        "animations": [{"name": "swing", "samplers": [{"input": 1, "output": 2}],
                        "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}]})");
}

/// A slanted block that grows with the frame's number, with a second grid of smoke that must not be taken.
void write_vdb(const TempDir& folder, int frame) {
    const auto thickening = [](const glm::vec3& voxel) { return 1 + voxel.z; };
    const glm::dmat4 placing = glm::scale(glm::rotate(glm::dmat4(1), 0.3, {0, 0, 1}), {0.05, 0.04, 0.03});
    const std::vector<VdbCube> block = vdb_block({0, 0, 0}, {6 * frame, 8, 20}, thickening);
    folder.write(fmt::format("smoke_{:04}.vdb", frame),
                 encode_vdb({.grids = {{.cubes = even_vdb_block({}, {2, 2, 2}, 1), .index_to_world = placing},
                                       {.name = "soot", .cubes = block, .index_to_world = placing},
                                       {.name = "temperature", .cubes = block, .index_to_world = placing}}}));
}

/// Each pixel's four channels.
std::vector<float> picture(brasa_context* context, const brasa_camera_def& camera) {
    constexpr uint32_t side = 32;
    const gpu::Image image(device().gpu(), {side, side, 0});
    const gpu::Buffer copy(device().gpu(), sizeof(voxels::Texel) * side * side, BRASA_BUFFER_READ_BACK);
    const brasa_view view{.struct_size = sizeof view, .camera = &camera};
    const brasa_draw_target target{
        .struct_size = sizeof target, .width = side, .height = side, .colour = image.handle()};
    device().run_own([&](const gpu::Commands& commands) { commands.adopt(image); });
    device().run([&](brasa_commands commands) { check(brasa_cmd_draw(context, commands, &view, &target)); });
    device().run_own([&](const gpu::Commands& commands) { commands.read_back(image, copy.handle(), 0); });
    std::vector<float> channels;
    for (const uint16_t half : std::span(static_cast<const uint16_t*>(copy.mapped()), 4 * side * side))
        channels.push_back(voxels::half_values[half]);
    return channels;
}

class AssetsTest : public testing::Test {
protected:
    std::string write_scene(const std::string& body) const { return folder.write("s.toml", "format = 1\n" + body); }

    /// Both play the same steps, and must give the same bits.
    void expect_the_tools_gas(const std::string& nodes) {
        constexpr int ticks = 4;
        const std::string path = write_scene("gas.fire = { size = [1, 1, 1], voxel_size = 0.0625 }\n" + nodes);
        const Context context = make_context(device().context_def());
        voxels::VoxelFrame expected;
        {
            const scene::Scene file = host::open_scene(host::find_scene(path), {});
            scene::Player player(file, context.get());
            device().run([&](brasa_commands commands) { player.record_steps_to(commands, ticks * tick); });
            expected = host::read_gas(device(), context.get(), player.gas(player.gases()[0]));
        }
        const auto has_smoke = [](voxels::Texel texel) { return voxels::channel_of(texel, voxels::smoke) > 0.01F; };
        ASSERT_TRUE(std::ranges::any_of(expected.blocks.at(0).scalars, has_smoke));

        Loaded game(path);
        game.start(context.get());
        device().run([&](brasa_commands commands) {
            for (int i = 0; i < ticks; ++i) {
                ok(brasa_scene_update(game.instance, tick));
                check(brasa_cmd_step(context.get(), commands, static_cast<float>(tick)));
            }
        });
        brasa_scene_node fire{.struct_size = sizeof fire};
        ok(brasa_scene_find(game.instance, "fire", &fire));
        EXPECT_TRUE(host::read_gas(device(), context.get(), fire.gas) == expected);
    }

    /// A volume's box crosses the C API as floats, so the pictures may differ by a rounding. The quality is given,
    /// since a game's default is not the tools'.
    void expect_the_tools_picture(const std::string& nodes, double seconds) {
        const std::string path = write_scene(nodes + "\n[render]\nquality = \"exact\"\n");
        const scene::Scene file = host::open_scene(host::find_scene(path), {}, host::Needs::gas_or_volume);
        const brasa_camera_def camera = scene::view_at(file, 0).camera;
        const Context context = make_context(device().context_def());
        std::vector<float> expected;
        {
            scene::Player player(file, context.get());
            player.move_to(seconds, player.placement());
            player.update_volumes();
            expected = picture(context.get(), camera);
        }
        ASSERT_GT(std::ranges::max(expected), 0.3F);

        Loaded game(path);
        game.start(context.get());
        ok(brasa_scene_update(game.instance, seconds));
        EXPECT_THAT(picture(context.get(), camera), testing::Pointwise(testing::FloatNear(0.005F), expected));
    }

    TempDir folder;
};

TEST_F(AssetsTest, AnObjEmitsAsInTheTools) {
    folder.write("models/plate.obj", "v -0.3 0 -0.3\nv 0.3 0 -0.3\nv 0.3 0 0.3\nv -0.3 0.2 0.3\nf 1 2 3 4\n");
    expect_the_tools_gas(R"(emitter.plate = { shape = "mesh", source = "models/plate.obj", smoke = 1 })");
}

TEST_F(AssetsTest, AGltfClipMovesItsMeshAndItsBoneAsInTheTools) {
    write_gltf(folder);
    const std::string nodes = R"(model.rig = { source = "rig.gltf", clip = "swing" }
        emitter.skin = { shape = "mesh", model = "rig", smoke = 1 }
        emitter.spark = { attach = "rig", bone = "arm", position = [0, 0.25, 0], radius = 0.1 })";
    expect_the_tools_gas(nodes);

    const Context context = make_context(device().context_def());
    Loaded game(write_scene("gas.fire = { size = [1, 1, 1], voxel_size = 0.0625 }\n" + nodes));
    game.start(context.get());
    ok(brasa_scene_update(game.instance, 0.5));
    brasa_scene_node spark{.struct_size = sizeof spark};
    ok(brasa_scene_find(game.instance, "spark", &spark));
    EXPECT_THAT(spark.position, testing::ElementsAre(0.5F, 0.25F, 0));
}

TEST_F(AssetsTest, AShaderEmitterRunsAsInTheTools) {
    folder.write("fill.glsl",
                 "void emit(inout Voxel voxel, float time, float dt) { voxel.smoke = level; voxel.velocity = way; }");
    expect_the_tools_gas(R"([emitter.fill]
        shape = "shader"
        source = "fill.glsl"
        size = [0.4, 0.4, 0.4]
        parameters = { way = [0.5, 1.0, 0.0], level = 0.7 })");
}

TEST_F(AssetsTest, AVdbSequenceLooksAsInTheTools) {
    for (int frame = 1; frame <= 6; ++frame) write_vdb(folder, frame);
    const std::string smoke = R"([volume.smoke]
        source = "smoke_0001.vdb"
        density_grid = "soot"
        fps = 1
        )";
    expect_the_tools_picture(smoke + "up = \"y\"\nevery = 2\nextinction = 0.2", 2.1);
    expect_the_tools_picture(smoke + "up = \"z\"\nheat_grid = \"none\"\nframes = 5\nfade = 2\nvoxels = 12", 4.1);
}

TEST_F(AssetsTest, ABuiltInVolumeLooksAsInTheTools) {
    expect_the_tools_picture(R"(volume.glow = { source = "flame", size = [1, 0.8, 0.5], voxels = 24 })", 0);
}

TEST_F(AssetsTest, ThreadsPlayOneSequenceAtOnce) {
    for (int frame = 1; frame <= 4; ++frame) write_vdb(folder, frame);
    const Loaded shared(write_scene(R"(volume.smoke = { source = "smoke_0001.vdb", density_grid = "soot", fps = 1 })"));
    // Each frame has its own count of tiles, so another thread's frame would change the memory taken.
    const auto play = [&](brasa_context* context, std::vector<uint64_t>& bytes) {
        brasa_scene_instance* instance = nullptr;
        ASSERT_EQ(brasa_scene_create_instance(shared.scene, context, nullptr, &instance), BRASA_OK);
        for (int second = 0; second < 40; ++second) {
            EXPECT_EQ(brasa_scene_update(instance, 1), BRASA_OK);
            bytes.push_back(brasa_device_bytes(context));
        }
        brasa_scene_destroy_instance(instance);
    };
    std::array<Context, 3> contexts;
    for (Context& context : contexts) context = make_context(device().context_def());
    std::array<std::vector<uint64_t>, 3> bytes;
    play(contexts[0].get(), bytes[0]);
    ASSERT_LT(std::ranges::min(bytes[0]), std::ranges::max(bytes[0]));
    std::thread other([&] { play(contexts[1].get(), bytes[1]); });
    play(contexts[2].get(), bytes[2]);
    other.join();
    EXPECT_EQ(bytes[1], bytes[0]);
    EXPECT_EQ(bytes[2], bytes[0]);
}

TEST_F(AssetsTest, EveryPresetLoadsByItsName) {
    uint32_t index = 0;
    for (const host::BuiltInScene& preset : host::presets()) {
        ASSERT_STREQ(brasa_assets_preset_name(index++), preset.name.c_str());
        const char* change = "scene.fps=17";
        const Loaded game(preset.name, {.override_count = 1, .overrides = &change});
        brasa_scene_timing timing{.struct_size = sizeof timing};
        ok(brasa_scene_get_timing(game.scene, &timing));
        EXPECT_EQ(timing.fps, 17);
        EXPECT_EQ(timing.warm_up, host::open_scene(host::find_scene(preset.name), {}).settings().warm_up);
    }
    EXPECT_GT(index, 0U);
    EXPECT_EQ(brasa_assets_preset_name(index), nullptr);
}

TEST_F(AssetsTest, TextFindsItsFilesBesideItsPath) {
    write_gltf(folder);
    const std::string_view text = "format = 1\nmodel.rig.source = \"rig.gltf\"";
    const Loaded game(folder / "packed.toml", {.text = text.data(), .text_size = text.size()});
    EXPECT_STREQ(brasa_scene_node_name(game.scene, 0), "rig");
}

TEST_F(AssetsTest, AGapInASequenceIsWarnedOf) {
    for (const int frame : {1, 2, 4}) write_vdb(folder, frame);
    const Loaded game(write_scene(R"(volume.smoke.source = "smoke_0001.vdb")"));
    ASSERT_NE(brasa_assets_warning(game.assets, 0), nullptr);
    EXPECT_THAT(brasa_assets_warning(game.assets, 0), AllOf(HasSubstr("smoke_0001.vdb"), HasSubstr("missing")));
    EXPECT_EQ(brasa_assets_warning(game.assets, 1), nullptr);
}

TEST_F(AssetsTest, AFaultReadsAsInTheTools) {
    folder.write("bad.glsl", "void emit(inout Voxel voxel, float time, float dt) {\n voxel.smoke = smok; }");
    folder.write("bad.vdb", "not voxels");
    for (const char* node : {R"(model.rig.source = "absent.glb")", R"(volume.smoke.source = "bad.vdb")",
                             R"(emitter.fill = { shape = "shader", source = "bad.glsl" })"}) {
        const std::string path = write_scene(node);
        const std::string said = error_of([&] { const Loaded game(path); });
        EXPECT_THAT(said, HasSubstr("s.toml:2: "));
        EXPECT_EQ(said, error_of([&] { host::open_scene(host::find_scene(path), {}); }));
    }
}

TEST_F(AssetsTest, BadArgumentsAreNamed) {
    EXPECT_THAT(error_of([] { const Loaded game("campfir"); }), HasSubstr("campfire"));
    EXPECT_THAT(error_of([] { const Loaded game("cloud.vdb"); }), HasSubstr("[volume.NAME]"));
    const brasa_scene_def own{.on_skin = [](void*, void*, int32_t, double, float*) {}};
    EXPECT_THAT(error_of([&] { const Loaded game("torch", own); }), HasSubstr("callbacks"));

    const brasa_scene_def def{.struct_size = sizeof def, .path = "torch"};
    brasa_scene* scene = nullptr;
    brasa_assets* assets = nullptr;
    EXPECT_EQ(brasa_assets_load_scene(nullptr, &scene, &assets), BRASA_ERROR_ARGUMENT);
    EXPECT_EQ(brasa_assets_load_scene(&def, nullptr, &assets), BRASA_ERROR_ARGUMENT);
    EXPECT_EQ(brasa_assets_load_scene(&def, &scene, nullptr), BRASA_ERROR_ARGUMENT);
    EXPECT_TRUE(scene == nullptr && assets == nullptr);
}

}  // namespace
}  // namespace brasa::test
