// Volume nodes: their keys, where they stand, which frame they show, and what the player reads.
#include "scene/fixtures.hpp"
#include "scene/player.hpp"
#include "scene/volume_node.hpp"
#include "support/device.hpp"

namespace brasa::test {
namespace {

using scene::Scene;
using scene::VolumeSettings;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

Scene read_volume(const std::vector<std::string>& overrides = {}, std::string_view more = "") {
    return read("[volume.v]\nsource = 'a_1.vdb'\n" + std::string(more), overrides);
}

/// The lowest and the highest corner.
std::array<double, 6> world_box(const Scene& scene, double time = 0) {
    const scene::Node& node = scene.nodes[index_of(scene, "v")];
    const glm::dmat4 to_world = node_to_world(scene::evaluate(scene, time)[index_of(scene, "v")]) * own_to_node(node);
    const auto [low, high] = node.volume.voxels->facts().box.moved(to_world);
    return {low.x, low.y, low.z, high.x, high.y, high.z};
}

auto is_box(const std::array<double, 6>& corners) {
    return testing::Pointwise(testing::DoubleNear(1e-5), corners);
}

brasa_volume_def def_of(const Scene& scene) {
    return volume_def(scene.nodes[index_of(scene, "v")], state_of<VolumeSettings>(scene, "v"));
}

TEST(VolumeNode, KeepsItsOwnSizeAndPlaceUnlessTold) {
    EXPECT_THAT(world_box(read_volume()), is_box({9, 0, -0.5, 11, 4, 0.5}));
    EXPECT_THAT(world_box(read_volume({"v.size=2"})), is_box({9.5, 1, -0.25, 10.5, 3, 0.25}));
    EXPECT_THAT(world_box(read_volume({"v.position=0,1,0"}, "size = 2")), is_box({-0.5, 0, -0.25, 0.5, 2, 0.25}));
    EXPECT_THAT(world_box(read_volume({"v.position=0,0,0", "v.size=1,1,3"})),
                is_box({-0.5, -0.5, -1.5, 0.5, 0.5, 1.5}));
    EXPECT_THAT(world_box(read_volume({"v.position=0,0,0", "v.size=1,0,0"})), is_box({-0.5, -1, -0.25, 0.5, 1, 0.25}));
    EXPECT_THAT(world_box(read_volume({"v.rotation=0,0,90", "v.scale=2"})), is_box({6, 0, -1, 14, 4, 1}));
}

TEST(VolumeNode, FollowsABoneUprightAndTakesKeyframes) {
    const Scene scene = read_volume({}, R"(attach = "m"
bone = "hand.r"
position = { keys = [[0, [0, 0, 0]], [1, [0, 3, 0]]] }
[model.m]
source = "rig.glb"
clip = "walk")");
    EXPECT_THAT(world_box(scene, 0), is_box({-1, -1, -0.5, 1, 3, 0.5}));
    EXPECT_THAT(world_box(scene, 1), is_box({0, 2, -0.5, 2, 6, 0.5}));
    EXPECT_THAT(world_box(read_volume({"v.attach=e"}, "[emitter.e]")), is_box({-1, -2, -0.5, 1, 2, 0.5}));
}

TEST(VolumeNode, LooksAlikeAtAnySizeUnlessItsLookIsGiven) {
    EXPECT_EQ(def_of(read_volume()).extinction, 3);
    const brasa_volume_def large = def_of(read_volume({"v.size=8", "v.scale=2"}));
    EXPECT_FLOAT_EQ(large.extinction, 3.0F / 4);
    EXPECT_FLOAT_EQ(large.brightness, 8.0F / 4);
    const brasa_volume_def given = def_of(read_volume({"v.size=8", "v.extinction=5", "v.brightness=7"}));
    EXPECT_EQ(given.extinction, 50);  // the voxels hold a tenth of the file's densities
    EXPECT_EQ(given.brightness, 7);
}

TEST(VolumeNode, AsksTheLoaderForWhatIsInTheScene) {
    PaperLoader loader;
    const Scene scene = scene::read_scene({"s.toml", R"(format = 1
scene.nodes = ["a", "b"]
volume.a = { source = 'in\a_1.vdb', voxels = 32, up = "Z", frames = 24, every = 2, fade = 4, density_grid = "rho", heat_grid = "none" }
volume.b = { source = "flame", size = [1, 2, 3] }
volume.c = { source = "bad.vdb" })",
                                           "scenes"},
                                          {}, loader);
    EXPECT_EQ(scene.volumes().size(), 2);
    ASSERT_EQ(loader.requests.size(), 2);
    const scene::VolumeRequest& file = loader.requests[0];
    EXPECT_EQ(file.path, "scenes/in/a_1.vdb");
    EXPECT_EQ(file.built_in, "");
    EXPECT_THAT((std::array{file.voxels, file.files, file.every, file.fade}), ElementsAre(32, 24, 2, 4));
    EXPECT_EQ(file.up, scene::Up::z);
    EXPECT_THAT(file.grids, ElementsAre("rho", "", std::nullopt, std::nullopt, std::nullopt));
    EXPECT_EQ(loader.requests[1].built_in, "flame");
    EXPECT_EQ(loader.requests[1].proportions, glm::dvec3(1, 2, 3));
}

TEST(VolumeNode, PlaysOneFileAFrame) {
    const auto shown = [](const std::vector<std::string>& overrides) {
        const Scene scene = read_volume(overrides);
        std::vector<int> frames;
        for (const int frame : {0, 1, 2, 3, 5, 6, 100003}) {
            frames.push_back(volume_frame(scene, scene.nodes[index_of(scene, "v")], scene.frame_time(frame)));
        }
        return frames;
    };
    EXPECT_THAT(shown({"scene.fps=23.976", "scene.warm_up=0.7"}), ElementsAre(0, 0, 1, 2, 4, 0, 2));
    EXPECT_THAT(shown({"v.loop=false"}), ElementsAre(0, 0, 1, 2, 4, 4, 4));
    EXPECT_THAT(shown({"v.fps=15"}), ElementsAre(0, 0, 0, 1, 2, 2, 1));
}

TEST(VolumeNode, DecidesTheFramesTheFloorAndTheCamera) {
    EXPECT_EQ(read_volume().settings().frames, 5);
    EXPECT_EQ(read_volume({"v.fps=10"}).settings().frames, 15);
    EXPECT_EQ(read_volume({"scene.frames=2"}).settings().frames, 2);
    EXPECT_EQ(read_volume({}, "[gas.a]").settings().frames, 60);
    const auto floor = [](const Scene& scene) { return state_of<scene::RenderSettings>(scene, "render").floor; };
    EXPECT_EQ(floor(read_volume()), 1);
    EXPECT_EQ(floor(read_volume({"v.position=0,-100,0"})), 0);
    EXPECT_EQ(floor(read_volume({"v.position=0,-100,0", "render.floor=true"})), 1);
    const auto camera = state_of<brasa_camera_def>(read_volume({"camera.projection=orthographic"}), "camera");
    EXPECT_THAT(camera.target, is_near(10, 2, 0));
    EXPECT_NEAR(camera.height, 4.1, 0.1);
}

TEST(VolumeNode, AFileAloneIsASceneNamedAfterIt) {
    for (const auto& [file, name] :
         {std::pair{"in/fire.01.vdb", "fire.01"}, {"camera.vdb", "camera2"}, {"\xf1\".vdb", "\xf1\""}}) {
        PaperLoader loader;
        const std::vector<std::string> overrides{std::string(name) + ".voxels=9"};
        scene::read_scene(scene::SceneSource::from_volume(file), overrides, loader);
        EXPECT_EQ(loader.requests.at(0).path, file);
        EXPECT_EQ(loader.requests[0].voxels, 9);
    }
}

TEST(VolumeNode, FaultsNameTheirLineAndCause) {
    for (const auto& [keys, cause] : {std::pair{"source = 'pufff'", R"(did you mean "puff"?)"},
                                      {"source = 'bad.vdb'", "cannot read scenes/bad.vdb"},
                                      {"size = -1\nsource = 'puff'", "size is -1, outside its range"},
                                      {"size = [1, 2]\nsource = 'puff'", "three numbers"},
                                      {"up = 'x'\nsource = 'a.vdb'", R"(up cannot be "x")"},
                                      {"fade = 3\nframes = 5\nsource = 'a.vdb'", "more than half of the 5 frames"},
                                      {"heat_grid = 'a'\nsource = 'puff'", "heat_grid needs a VDB file"},
                                      {"voxels = { keys = [[0, 1]] }", "cannot have keyframes"}}) {
        EXPECT_THAT(refusal(std::string("[volume.v]\n") + keys), AllOf(StartsWith("s.toml:3: "), HasSubstr(cause)));
    }
    EXPECT_THAT(refusal("[volume.v]"), HasSubstr(R"(s.toml:2: volume "v" needs source)"));
}

TEST(Ramp, IsColoursOrPlacedColours) {
    const auto ramp = [](const std::string& value, const std::vector<std::string>& overrides = {}) {
        return state_of<brasa_gas_def>(read("[gas.a]\nflame_ramp = " + value, overrides), "a").flame_ramp;
    };
    const brasa_ramp even = ramp("['#ff0000', [0, 0.5, 0], '#0000ff']");
    ASSERT_EQ(even.count, 3);
    EXPECT_THAT((std::array{even.stops[0].place, even.stops[1].place, even.stops[2].place}),
                ElementsAre(900, 1500, 2100));
    EXPECT_THAT(even.stops[1].colour, is_near(0, 0.5, 0));
    const brasa_ramp placed = ramp("[[700, '#808080'], [3000, [1, 0, 1]]]");
    EXPECT_EQ(placed.stops[1].place, 3000);
    EXPECT_THAT(placed.stops[0].colour, is_near(0.21586F, 0.21586F, 0.21586F));
    EXPECT_THAT(ramp("[]", {"a.flame_ramp=#000000,#00ff00"}).stops[1].colour, is_near(0, 1, 0));
    const brasa_ramp flagged = ramp("[]", {"a.flame_ramp=[[700, \"#000000\"], [800, [0, 1, 0]]]"});
    EXPECT_EQ(flagged.stops[1].place, 800);
    EXPECT_THAT(flagged.stops[1].colour, is_near(0, 1, 0));
    EXPECT_EQ(ramp("['#ffffff']", {"a.flame_ramp="}).count, 0);
    EXPECT_EQ(def_of(read_volume({"v.flame_ramp=#ffffff"})).flame_ramp.count, 1);
}

TEST(Ramp, FaultsNameTheirLineAndCause) {
    for (const auto& [value, cause] : {std::pair{"'#ffffff'", "a list of colours"},
                                       {"['blue']", "#rrggbb"},
                                       {"[[2, 0, 0]]", "outside its range"},
                                       {"[[9000, '#ffffff']]", "outside its range of 0 to 8000 K"},
                                       {"[[900, '#ffffff'], [800, '#000000']]", "must rise"},
                                       {"[1, 1, 1, 1, 1, 1, 1, 1, 1]", "9 stops, more than the limit of 8"},
                                       {"{ keys = [[0, []]] }", "cannot have keyframes"}}) {
        EXPECT_THAT(refusal(std::string("[gas.a]\nflame_ramp = ") + value),
                    AllOf(StartsWith("s.toml:3: "), HasSubstr(cause)));
    }
}

TEST(VolumePlayer, ReadsOnlyTheFramesThatAreDrawn) {
    for (const bool draws : {true, false}) {
        PaperLoader loader;
        const Scene scene = scene::read_scene({"s.toml", R"(format = 1
volume.v = { source = "a_1.vdb", enabled = { keys = [[0, true], [0.15, false]] } })"},
                                              {}, loader);
        brasa_context_def def = device().context_def();
        def.flags = draws ? 0 : BRASA_CONTEXT_NO_RENDERER;
        const Context context = make_context(def);
        scene::Player player(scene, context.get(), {.draws = draws});
        for (const int frame : {2, 2, 4, 5}) {
            device().run([&](VkCommandBuffer commands) { player.record_steps_to(commands, scene.frame_time(frame)); });
            player.update_volumes();
        }
        EXPECT_EQ(*loader.frames_read, (draws ? std::vector{1, 3} : std::vector<int>()));
    }
}

}  // namespace
}  // namespace brasa::test
