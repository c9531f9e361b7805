// The player on a device, against the C API driven by hand and against where things must end up.
#include "scene/player.hpp"

#include "host/read_back.hpp"
#include "scene/fixtures.hpp"
#include "support/device.hpp"
#include "support/files.hpp"

namespace brasa::test {
namespace {

using scene::Player;
using scene::Scene;
using scene::Steps;

// Compiling the kernels is slow on a CPU, so a test plays all its scenes in one context.
class PlayerTest : public testing::Test {
protected:
    voxels::VoxelFrame play(const Scene& scene, int frames) {
        Player player(scene, context());
        device().run([&](VkCommandBuffer commands) {
            for (int frame = 1; frame <= frames; ++frame) player.record_steps_to(commands, scene.frame_time(frame));
        });
        return host::read_gas(device(), context(), player.gas(scene.gases().at(0)));
    }

    [[nodiscard]] brasa_context* context() const { return context_.get(); }

private:
    Context context_ = make_context(device().context_def());
};

float smoke_at(const voxels::VoxelFrame& gas, const glm::dvec3& point) {
    const glm::ivec3 voxel = glm::floor((point - gas.origin) / double{gas.voxel_size});
    for (const voxels::Block& block : gas.blocks) {
        const glm::ivec3 at = voxel - block.first;
        if (glm::any(glm::lessThan(at, glm::ivec3(0))) || glm::any(glm::greaterThanEqual(at, block.size))) continue;
        const int index = at.x + block.size.x * (at.y + block.size.y * at.z);
        return voxels::unpack(block.scalars.at(static_cast<size_t>(index))).z;
    }
    return -1;
}

// Nothing here moves the air, so smoke stays where it was put.
constexpr std::string_view still_air = R"(
gas.air = { size = [2, 1, 1], voxel_size = 0.0625, smoke_decay = 0, turbulence = 0, vorticity = 0, buoyancy = 0 }
[emitter.pen]
fuel = 0
smoke = 1
noise = 0
rate = 10000
inherit_velocity = 0
)";

TEST(Steps, AreTheFewestThatFitAndDoNotDrift) {
    constexpr float sixtieth = 1.0F / 60;
    for (const auto& [fps, count] : {std::pair{30, 2}, {60, 1}, {240, 1}, {24, 3}, {20, 3}, {59, 2}, {1, 60}}) {
        const Scene scene = read("", {fmt::format("scene.fps={}", fps), "scene.warm_up=0.7"});
        for (const int frame : {1, 2, 3, 999999}) {
            const Steps steps = Steps::cut(scene.frame_time(frame - 1), scene.frame_time(frame), sixtieth);
            EXPECT_EQ(steps.count, count) << fps << " fps, frame " << frame;
            EXPECT_EQ(steps.end_of(steps.count), scene.frame_time(frame));
        }
    }
    EXPECT_EQ(Steps::cut(0, 0.1, 0.01F).count, 10);  // this float is below 0.01
    EXPECT_EQ(Steps::cut(0, 3600, 0.01F).count, 360000);
    EXPECT_EQ(Steps::cut(1, 1, sixtieth).count, 0);
}

TEST(Player, GivesTheSameBitsAsTheCApi) {
    const Scene scene = read(R"(
scene = { fps = 24, seed = 5 }
gas.fire = { size = [1, 1, 1], voxel_size = 0.0625 }
emitter.burner = { radius = 0.25 })");
    const Context played = make_context(device().context_def());
    Player player(scene, played.get());

    const Context by_hand = make_context(device().context_def());
    brasa_world_def world = brasa_default_world_def();
    world.seed = 5;
    check(brasa_set_world(by_hand.get(), &world));
    brasa_gas_def gas_def = brasa_default_gas_def();
    std::ranges::fill(gas_def.size, 1);
    gas_def.voxel_size = 0.0625;
    brasa_gas gas{};
    check(brasa_create_gas(by_hand.get(), &gas_def, &gas));
    brasa_emitter_def emitter_def = brasa_default_emitter_def();
    emitter_def.radius = 0.25;
    brasa_emitter emitter{};
    check(brasa_create_emitter(by_hand.get(), &emitter_def, &emitter));

    device().run([&](VkCommandBuffer commands) {
        for (int frame = 1; frame <= 2; ++frame) {
            player.record_steps_to(commands, scene.frame_time(frame));
            check(brasa_cmd_step(by_hand.get(), commands, 1.0F / 24));
        }
    });
    const voxels::VoxelFrame expected = host::read_gas(device(), by_hand.get(), gas);
    EXPECT_GT(smoke_at(expected, {0, 0, 0}), 0);
    EXPECT_TRUE(host::read_gas(device(), played.get(), player.gas(index_of(scene, "fire"))) == expected);
}

TEST_F(PlayerTest, KeysActWithinAFrameAndFromTimeZero) {
    // Out and back within one frame. Created anywhere but at its first key, it would also mark the origin.
    const std::string path = "position = { keys = [[0, [0.3, 0, 0]], [0.05, [0.8, 0, 0]], [0.1, [0.3, 0, 0]]] }";
    const voxels::VoxelFrame gas = play(read(std::string(still_air) + path, {"scene.fps=10"}), 1);
    EXPECT_GT(smoke_at(gas, {0.8, 0, 0}), 0.5);
    EXPECT_EQ(smoke_at(gas, {-0.01, 0, 0}), 0);
}

TEST_F(PlayerTest, AKeyThatLeapsLeavesNoTrail) {
    for (const char* keys :
         {"keys = [[0, [-0.7, 0, 0]], [0.05, [0.7, 0, 0]]], ease = \"step\"",
          "keys = [[0, [0.7, 0, 0]], [0.02, [0.7, 0, 0]], [0.0201, [0.7, 2, 0]], [0.03, [-0.7, 2, 0]], "
          "[0.0301, [-0.7, 0, 0]], [0.06, [-0.7, 0, 0]]], loop = true"}) {
        const std::string path = fmt::format("position = {{ {} }}", keys);
        const voxels::VoxelFrame gas = play(read(std::string(still_air) + path, {"scene.max_step=0.005"}), 2);
        EXPECT_GT(smoke_at(gas, {-0.7, 0, 0}), 0.5) << keys;
        EXPECT_GT(smoke_at(gas, {0.7, 0, 0}), 0.5) << keys;
        EXPECT_EQ(smoke_at(gas, {0, 0, 0}), 0) << keys;
    }
}

TEST_F(PlayerTest, AClipThatStartsOverElsewhereGivesNoPush) {
    // The model walks at 1 m/s for 0.1 s, and is then 0.1 m back within one step.
    const std::string walker = R"(
gas.air = { size = [1, 1, 1], voxel_size = 0.0625, turbulence = 0, vorticity = 0, buoyancy = 0, expansion = 0 }
model.hero = { source = "rig.glb", clip = "walk", scale = 0.05, speed = 20 }
)";
    for (const char* rider : {R"(emitter.e = { attach = "hero", bone = "hand.r", rate = 10000 })",
                              R"(emitter.e = { shape = "mesh", model = "hero", rate = 10000 })"}) {
        const voxels::VoxelFrame gas = play(read(walker + rider, {"scene.fps=60"}), 7);
        float backward = 0, forward = 0;
        for (const voxels::Texel texel : gas.blocks.front().velocity) {
            backward = std::max(backward, -voxels::unpack(texel).x);
            forward = std::max(forward, voxels::unpack(texel).x);
        }
        EXPECT_GT(forward, 0.2F) << rider;
        EXPECT_LT(backward, forward) << rider;
    }
}

TEST_F(PlayerTest, ABoxFollowsItsEmitter) {
    const std::string path = "position = { keys = [[0, [0, 0, 0]], [0.2, [3, 0, 0]]] }";
    const voxels::VoxelFrame gas = play(read(std::string(still_air) + path, {"air.attach=pen"}), 6);
    EXPECT_GT(smoke_at(gas, {3, 0, 0}), 0.5);
    EXPECT_GT(smoke_at(gas, {2.2, 0, 0}), 0.5);
    EXPECT_EQ(smoke_at(gas, {3.9, 0, 0}), 0);
    EXPECT_EQ(smoke_at(gas, {1.9, 0, 0}), -1);
}

TEST_F(PlayerTest, AMeshFollowsItsModelsClip) {
    // The triangle's plane goes from x = -0.5 to x = 0.25 in 0.1 s.
    const std::string mesh = R"(shape = "mesh"
model = "hero"
[model.hero]
source = "rig.glb"
clip = "walk"
speed = 15
scale = 0.5
position = [-0.5, -0.2, -0.2])";
    const voxels::VoxelFrame gas = play(read(std::string(still_air) + mesh), 3);
    EXPECT_GT(smoke_at(gas, {0.22, -0.05, -0.05}), 0.2);
    EXPECT_EQ(smoke_at(gas, {0.6, -0.05, -0.05}), 0);
    EXPECT_EQ(smoke_at(gas, {0.22, 0.45, -0.05}), 0);
}

TEST_F(PlayerTest, BoxesOfBricksTakeOnlyTheMemoryThatTheyNeed) {
    const Scene scene =
        read("gas.a = { size = [1, 1, 1], storage = 'bricks' }\ngas.b = { size = [1, 1, 1], storage = 'bricks' }");
    const Player player(scene, context());
    brasa_gas_status status{.struct_size = sizeof(brasa_gas_status)};
    check(brasa_get_gas_status(context(), player.gas(index_of(scene, "a")), &status));
    EXPECT_THAT(status.pool_bricks, testing::AllOf(testing::Ge(2 * 8), testing::Lt(200)));
}

TEST_F(PlayerTest, ARefusalNamesItsNodeAndLeavesNothing) {
    const uint64_t before = brasa_device_bytes(context());
    const Scene scene = read("gas.small = { size = [2, 2, 2] }\ngas.huge = { size = [900, 900, 900] }");
    EXPECT_THAT(error_of([&] { const Player player(scene, context()); }),
                testing::StartsWith(R"(s.toml:3: gas "huge": )"));
    EXPECT_LT(brasa_device_bytes(context()), before + uint64_t{64} * 64 * 64 * 8);
}

}  // namespace
}  // namespace brasa::test
