// A scene and a saved state of the first release. jobs_test.cpp resumes its checkpoints.
#include <gmock/gmock.h>

#include <cstring>
#include <numbers>

#include "brasa/brasa_state.h"
#include "host/catalogue.hpp"
#include "host/read_back.hpp"
#include "host/runner.hpp"
#include "scene/evaluate.hpp"
#include "support/device.hpp"
#include "support/files.hpp"
#include "support/resources.hpp"

namespace brasa::test {
namespace {

std::filesystem::path stored(const char* name) {
    return source_dir() / "tests/cli/stored/format-1" / name;
}

TEST(StoredScene, OpensWithItsValuesKeyframesAndAttachments) {
    const scene::Scene scene = host::open_scene(scene::SceneSource::from_file(stored("magic-fire.toml")), {});
    EXPECT_EQ(scene.settings().frames, 60);
    const auto& gas = std::get<brasa_gas_def>(scene.nodes.at(scene.gases().at(0)).record);
    EXPECT_EQ(gas.burn_heat, 3800);
    EXPECT_EQ(gas.walls, BRASA_WALL_NEG_Y);
    EXPECT_EQ(gas.flame_ramp.count, 4);
    // The orb turns once a second about Y, which takes +X to -Z in a quarter of that.
    const auto wisp = std::ranges::find(scene.nodes, "wisp1", &scene::Node::name) - scene.nodes.begin();
    EXPECT_LT(glm::distance(scene::evaluate(scene, 0.25).at(wisp).transform.position, {0, 0.08, -0.24}), 1e-5);
}

TEST(StoredState, IsRestoredThroughTheCApi) {
    const scene::Scene scene = host::open_scene(scene::SceneSource::from_file(stored("puff.toml")), {});
    host::Runner runner(device(), scene);
    const std::string state = read_file(stored("puff.state"));
    const HostBuffer buffer(device(), state.size());
    std::memcpy(buffer.bytes().data(), state.data(), state.size());
    device().run([&](VkCommandBuffer commands) {
        check(
            brasa_cmd_restore_state(runner.context(), commands, buffer.handle(), buffer.bytes().data(), state.size()));
    });

    // No step has run here, so all the smoke comes from the state: a ball of radius 0.35 m, soon after it was emitted.
    const voxels::VoxelFrame frame =
        host::read_gas(device(), runner.context(), runner.player().gas(scene.gases().at(0)));
    double smoke = 0;
    voxels::for_each_filled(frame, [&](const glm::ivec3& /*voxel*/, voxels::Texel texel) {
        smoke += voxels::channel_of(texel, voxels::smoke) * std::pow(frame.scalar_voxel_size(), 3);
    });
    EXPECT_NEAR(smoke / (4 * std::numbers::pi / 3 * std::pow(0.35, 3)), 1, 0.15);
}

}  // namespace
}  // namespace brasa::test
