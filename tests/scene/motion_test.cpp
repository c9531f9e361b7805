// Keyframes, attachments and the automatic camera, against answers worked out on paper.
#include <glm/gtc/matrix_transform.hpp>
#include <random>

#include "scene/fixtures.hpp"
#include "scene/view.hpp"

namespace brasa::test {
namespace {

using scene::Ease;
using scene::load_vector;
using scene::Scene;
using scene::Track;

Track ramp(Ease ease, bool loop = false) {
    return {.keys = {{1, {10}}, {3, {20}}}, .ease = ease, .loop = loop};
}

// The order that brasa.h gives: about the world's X, then Y, then Z.
glm::dmat3 turn(const float* degrees) {
    glm::dmat4 matrix(1);
    for (const int axis : {2, 1, 0})
        matrix = glm::rotate(matrix, glm::radians(double{degrees[axis]}), glm::dmat3(1)[axis]);
    return matrix;
}

TEST(Keyframes, EaseBetweenKeysAndHoldBeyondThem) {
    EXPECT_EQ(ramp(Ease::linear).at(0)[0], 10);
    EXPECT_EQ(ramp(Ease::linear).at(1.5)[0], 12.5);
    EXPECT_EQ(ramp(Ease::linear).at(9)[0], 20);
    EXPECT_EQ(ramp(Ease::smooth).at(1.5)[0], 11.5625);
    EXPECT_EQ(ramp(Ease::step).at(2.999)[0], 10);
    EXPECT_EQ(ramp(Ease::step).at(std::nextafter(3.0, 0.0))[0], 20);
    EXPECT_EQ(ramp(Ease::linear, true).at(2001.5)[0], 12.5);
    EXPECT_EQ((Track{.keys = {{1, {5}}}, .loop = true}).at(7)[0], 5);
}

TEST(Keyframes, SmoothPassesThroughAMiddleKeyWithoutStopping) {
    const Track track{.keys = {{0, {0}}, {1, {1}}, {2, {2}}}, .ease = Ease::smooth};
    EXPECT_NEAR((track.at(1.001)[0] - track.at(1)[0]) / 0.001, 1, 0.01);
    EXPECT_NEAR((track.at(1)[0] - track.at(0.999)[0]) / 0.001, 1, 0.01);
}

TEST(Keyframes, IntegralMatchesASumOfSamples) {
    std::mt19937 random(2);
    std::uniform_real_distribution<double> any(0.1, 1);
    for (int round = 0; round < 24; ++round) {
        Track track{.ease = static_cast<Ease>(round % 5), .loop = round % 2 == 0};
        if (round % 3 == 0) track.wobbles = {{{0.3}, any(random), 0.2}, {{0.5}, any(random), 4}};
        for (double time = any(random) - 0.5; track.keys.size() < 4;) {
            track.keys.push_back({time, {any(random)}});
            time += any(random);
        }
        double sum = 0;
        for (int i = 0; i < 50000; ++i) sum += track.at((i + 0.5) * 1e-4)[0] * 1e-4;
        EXPECT_NEAR(track.integral(5), sum, 1e-3) << round;
    }
}

TEST(Keyframes, EachMayHaveAnEaseOfItsOwn) {
    const Scene scene =
        read(R"(camera.fov = { keys = [[0, 20, "in"], [1, 40, "step"], [2, 20, "out"], [3, 40], [4, 20]] })");
    const Track& track = scene.nodes[Scene::camera_node].channels.at(0).track;
    for (const auto& [time, fov] : {std::pair(0.5, 25), {1.5, 40}, {2.5, 35}, {3.5, 30}})
        EXPECT_EQ(track.at(time)[0], fov);
    EXPECT_FALSE(track.jumps(0, 1.9));
    EXPECT_TRUE(track.jumps(1.9, 2));
    EXPECT_FALSE(track.jumps(2, 9));
}

TEST(Keyframes, AWaveIsASineThatStaysInRange) {
    const Scene scene = read(R"(
light.sun.intensity = { value = 1, wave = { amount = 2, period = 4, phase = 0.25 } }
camera.position = { keys = [[0, [0, 1, 5]], [4, [4, 1, 5]]], wave = { amount = [0, 0.5, 0], period = 4 } })");
    for (const auto& [time, intensity] : {std::pair(0.0, 3), {1.0, 1}, {2.0, 0}})
        EXPECT_NEAR(state_of<brasa_light_def>(scene, "sun", time).intensity, intensity, 1e-6);
    EXPECT_THAT(scene::view_at(scene, 1).camera.position, is_near(1, 1.5, 5));
}

TEST(Keyframes, AGustDropsNoLowerThanCalm) {
    const Scene scene = read(R"(force.gust = { type = "wind", strength = { value = 2, wave = { amount = 3 } } })");
    EXPECT_NEAR(state_of<brasa_force_def>(scene, "gust", 0.25).strength, 5, 1e-6);
    EXPECT_EQ(state_of<brasa_force_def>(scene, "gust", 0.75).strength, 0);
}

TEST(Keyframes, NoiseIsBoundedAndDiffersByAxisAndSeed) {
    const auto noisy = [](double seed) { return Track{.keys = {{}}, .wobbles = {.noise = {{1, 1, 1}, 0.1, seed}}}; };
    double mean = 0, square = 0, with_axis = 0, with_seed = 0;
    constexpr int samples = 20000;
    for (int i = 0; i < samples; ++i) {
        const auto value = noisy(0).at(0.003 * i);
        ASSERT_LE(std::abs(value[0]), 1);
        mean += value[0] / samples;
        square += value[0] * value[0] / samples;
        with_axis += value[0] * value[1] / samples;
        with_seed += value[0] * noisy(1).at(0.003 * i)[0] / samples;
    }
    EXPECT_NEAR(mean, 0, 0.01);
    EXPECT_NEAR(std::sqrt(square), 1.0 / 3, 0.02);
    EXPECT_LT(std::max(std::abs(with_axis), std::abs(with_seed)), 0.15 * square);
}

TEST(Keyframes, AWobbleThatCannotBeIsRefused) {
    for (const auto& [text, cause] :
         {std::pair("light.a.enabled = { value = true, noise = { amount = 1 } }", "is a switch"),
          {"camera.fov = { value = 30, wave = { amount = 1, period = 0 } }", "period is 0"},
          {"camera.fov = { value = 30, wave = { amount = 1, seed = 2 } }", "unknown key \"seed\""},
          {"camera.fov = { value = 30, noise = 2 }", "amount = 0.2"},
          {"camera.fov = { noise = { amount = 1 } }", "a value to wobble"},
          {"camera.fov = { value = 30, keys = [[0, 30]] }", "not both"},
          {"scene.speed = { value = 0.5, wave = { amount = 1 } }", "out of its range"},
          {"force.a = { start = 1, stop = { value = 1.5, noise = { amount = 1 } } }", "before the start"},
          {"particles.a.trail_smoke = { value = 0, wave = { amount = 1 } }", "needs a gas"}}) {
        EXPECT_THAT(refusal(text), testing::HasSubstr(cause));
    }
}

TEST(Keyframes, TwoTracksHaveTheSameValuesForAsLongAsTheyAgree) {
    std::mt19937 random(3);
    std::uniform_real_distribution<double> any(0.1, 1);
    for (int round = 0; round < 60; ++round) {
        Track track{.ease = static_cast<Ease>(round % 5), .loop = round % 2 == 0};
        for (int key = 0; key < 6; ++key) track.keys.push_back({key + any(random) / 2, {key + any(random)}});
        Track changed = track;
        const auto key = static_cast<size_t>(2 + round % 4);
        changed.keys[key].value[0] += 1;
        if (round % 3 == 0) changed.keys.resize(key);
        const double until = track.agrees_until(changed);
        EXPECT_GT(until, track.keys[key - 2].time - 1e-6);
        for (int i = 0; i <= 100; ++i) ASSERT_EQ(track.at(until * i / 100), changed.at(until * i / 100)) << round;
    }
}

TEST(Keyframes, ReachEveryKindOfTableAndValue) {
    const Scene scene = read(R"(
scene.gravity = { keys = [[0, [0, -10, 0]], [2, [0, 0, 0]]] }
scene.seed = { keys = [[0, 0], [1.5, 4]] }
camera.fov = { keys = [[0, 20], [2, 40]] }
render.exposure = { keys = [[0, 0], [2, 1]] }
light.sun.colour = { keys = [[0, "#000000"], [2, "#ff00ff"]] }
collider.door.enabled = { keys = [[0, true], [1.5, false]] })");
    const brasa_world_def world = state_of<scene::SceneSettings>(scene, "scene", 1).world;
    EXPECT_THAT(world.gravity, is_near(0, -5, 0));
    EXPECT_EQ(world.seed, 3);
    const scene::View view = scene::view_at(scene, 1);
    EXPECT_EQ(view.camera.fov, 30);
    EXPECT_EQ(view.settings.exposure, 0.5);
    ASSERT_EQ(view.lights.size(), 1);
    EXPECT_THAT(view.lights[0].colour, is_near(0.5, 0, 0.5));
    EXPECT_EQ(view.props.size(), 1);
    EXPECT_TRUE(scene::view_at(scene, 1.5).props.empty());
}

TEST(Attachments, FollowTheirParent) {
    const Scene scene = read(R"(
emitter.tip = { attach = "middle", position = [0, 1, 0] }
force.middle = { attach = "arm", position = [2, 0, 0] }
collider.arm = { position = [1, 0, 0], rotation = { keys = [[0, [0, 0, 0]], [1, [0, 0, 90]]] } }
gas.box = { attach = "tip", position = [0, 5, 0] }
light.lamp = { attach = "arm", direction = [1, 0, 0] }
camera = { attach = "arm", position = [0, 0, 4], target = [1, 0, 0] }
emitter.gun = { attach = "camera", position = [0, 0, -17] })");
    EXPECT_THAT(state_of<brasa_emitter_def>(scene, "tip", 0).position, is_near(3, 1, 0));
    EXPECT_THAT(state_of<brasa_emitter_def>(scene, "tip", 1).position, is_near(0, 2, 0));
    EXPECT_THAT(state_of<brasa_emitter_def>(scene, "tip", 1).rotation, is_near(0, 0, 90));
    EXPECT_THAT(state_of<brasa_gas_def>(scene, "box", 1).position, is_near(0, 7, 0));
    const scene::View view = scene::view_at(scene, 1);
    EXPECT_THAT(view.lights.at(0).direction, is_near(0, 1, 0));
    EXPECT_THAT(view.camera.target, is_near(1, 1, 0));
    EXPECT_THAT(view.camera.up, is_near(-1, 0, 0));
    const float root = std::sqrt(17.0F);  // from the camera to its target
    EXPECT_THAT(state_of<brasa_emitter_def>(scene, "gun", 1).position, is_near(1, root, 4 - 4 * root));
}

TEST(Attachments, RotationsComposeEvenAtQuarterTurns) {
    std::mt19937 random(3);
    for (int round = 0; round < 300; ++round) {
        std::array<float, 6> angles{};
        for (float& angle : angles) angle = static_cast<float>(round % 2 == 0 ? random() % 4 * 90 : random() % 720);
        const Scene scene = read("camera = { position = [0, 0, 1], target = [0, 0, 0] }\n[force.a]\n[force.b]",
                                 {fmt::format("a.rotation={},{},{}", angles[0], angles[1], angles[2]),
                                  fmt::format("b.rotation={},{},{}", angles[3], angles[4], angles[5]), "b.attach=a"});
        const glm::dmat3 error =
            turn(state_of<brasa_force_def>(scene, "b").rotation) - turn(angles.data()) * turn(&angles[3]);
        EXPECT_LT(glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]), 1e-5) << round;
    }
}

constexpr std::string_view walker = R"(
model.hero = { source = "rig.glb", clip = "walk", scale = 0.5, position = [0, 0, 3] }
emitter.torch = { attach = "hero", bone = "hand.r", position = [0.25, 0, 0] }
collider.body = { shape = "mesh", model = "hero", scale = 3 })";

TEST(Attachments, ABoneCarriesANodeWithoutScalingIt) {
    const Scene scene = read(walker);
    EXPECT_THAT(state_of<brasa_emitter_def>(scene, "torch", 1).position, is_near(0.5, 0.75, 3));
    EXPECT_THAT(state_of<brasa_emitter_def>(scene, "torch", 1).rotation, is_near(0, 0, 90));
    const brasa_collider_def body = state_of<scene::ColliderSettings>(scene, "body").collider;
    EXPECT_EQ(body.scale, 1.5);
    EXPECT_THAT(body.position, is_near(0, 0, 3));
    EXPECT_EQ(scene::view_at(scene, 0).props.size(), 1);
}

TEST(Attachments, ClipsLoopHoldAndChangeSpeed) {
    const auto clip_time = [](const std::string& flag, double time) {
        const Scene scene = read(walker, {flag});
        return scene::evaluate(scene, time)[index_of(scene, "hero")].pose.time;
    };
    EXPECT_DOUBLE_EQ(clip_time("hero.speed=2", 1.25), 0.5);
    EXPECT_DOUBLE_EQ(clip_time("hero.speed=-1", 0.5), 1.5);
    EXPECT_DOUBLE_EQ(clip_time("hero.loop=false", 5), 2);
    EXPECT_DOUBLE_EQ(clip_time("hero.clip=idle", 5), 0);
    EXPECT_DOUBLE_EQ(clip_time("hero.speed={ keys = [[0, 1], [1, 0]] }", 5), 0.5);
}

// How far toward the picture's edge a point lies: 1 is on it.
double reach(const Scene& scene, const glm::dvec3& point, double time = 0) {
    const auto [camera, settings, lights, maps, props] = scene::view_at(scene, time);
    const double aspect = static_cast<double>(settings.width) / settings.height;
    const double half = camera.height / 2.0;
    const glm::dmat4 projection = camera.projection == BRASA_PROJECTION_PERSPECTIVE
                                      ? glm::perspective(glm::radians(double{camera.fov}), aspect, 0.01, 1e4)
                                      : glm::ortho(-half * aspect, half * aspect, -half, half);
    const glm::dvec4 clip =
        projection * glm::lookAt(load_vector(camera.position), load_vector(camera.target), load_vector(camera.up)) *
        glm::dvec4(point, 1);
    return std::max(std::abs(clip.x), std::abs(clip.y)) / std::max(clip.w, 1e-9);
}

TEST(Framing, ABoxFillsThePictureAndStaysInIt) {
    for (const char* flag : {"render.width=512", "render.width=100", "render.width=4000", "camera.fov=90",
                             "camera.projection=orthographic", "camera.target=10,3,0"}) {
        const Scene scene = read("gas.g = { size = [1, 2, 3], position = [10, 1, 0] }", {flag});
        double farthest = 0;
        for (unsigned i = 0; i < 8; ++i) {
            const glm::dvec3 corner(9.5 + (i & 1U), i & 2U, (i & 4U) * 0.75 - 1.5);
            farthest = std::max(farthest, reach(scene, corner));
        }
        EXPECT_THAT(farthest, testing::AllOf(testing::Gt(0.9), testing::Le(1))) << flag;
    }
}

TEST(Framing, UnboundedGasIsShownAlongItsEmittersWholePath) {
    const Scene scene =
        read("[gas.g]\n[emitter.e]\nposition = { keys = [[0, [0, 0, 0]], [1, [20, 0, 0]], [2, [0, 0, 0]]] }");
    for (const double x : {0, 20}) {
        EXPECT_THAT(reach(scene, {x, 1, 0}), testing::AllOf(testing::Gt(0.7), testing::Lt(1)));
    }
}

TEST(Framing, UnboundedGasIsShownDownwind) {
    EXPECT_LT(reach(read("gas.g.wind = [8, 0, 0]\n[emitter.e]"), {7, 1, 0}), 1);
    EXPECT_GT(reach(read("[gas.g]\n[emitter.e]"), {7, 1, 0}), 1);
}

TEST(Framing, AnAttachedCameraKeepsAMovingBoxLarge) {
    const Scene scene = read(R"(camera.attach = "g"
gas.g = { size = [1, 1, 1], position = { keys = [[0, [0, 0, 0]], [2, [50, 0, 0]]] } })");
    EXPECT_THAT(reach(scene, {25.5, 0.5, 0.5}, 1), testing::AllOf(testing::Gt(0.7), testing::Lt(1)));
}

TEST(Framing, GivenPartsAreKept) {
    const scene::View view =
        scene::view_at(read("camera.position = [3, 4, 5]\ngas.g = { size = [1, 1, 1], position = [0, 2, 0] }"), 0);
    EXPECT_THAT(view.camera.position, is_near(3, 4, 5));
    EXPECT_THAT(view.camera.target, is_near(0, 2, 0));
    EXPECT_EQ(view.lights.size(), 2);
    EXPECT_TRUE(scene::view_at(read("light.off.enabled = false"), 0).lights.empty());
}

}  // namespace
}  // namespace brasa::test
