// libbrasa_scene as a game uses it, against the tools' own player and against where things must end up.
#include <cstdlib>

#include "brasa/brasa_scene.h"
#include "host/read_back.hpp"
#include "scene/fixtures.hpp"
#include "scene/player.hpp"
#include "support/device.hpp"
#include "support/files.hpp"

namespace {
thread_local int allocations = 0;
}  // namespace

void* operator new(size_t size) {
    ++allocations;
    void* block = std::malloc(std::max<size_t>(size, 1));
    if (block == nullptr) throw std::bad_alloc();
    return block;
}

// A sanitizer's own would not match our delete.
void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
    try {
        return operator new(size);
    } catch (const std::bad_alloc&) {
        return nullptr;
    }
}

[[gnu::noinline]] void operator delete(void* block) noexcept {
    std::free(block);
}

[[gnu::noinline]] void operator delete(void* block, size_t /*size*/) noexcept {
    std::free(block);
}

namespace brasa::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;
using Loaded = std::unique_ptr<brasa_scene, decltype(&brasa_scene_free)>;
using Instance = std::unique_ptr<brasa_scene_instance, decltype(&brasa_scene_destroy_instance)>;
using Triple = std::array<float, 3>;

constexpr double tick = 1.0 / 60;

void ok(brasa_result result) {
    if (result != BRASA_OK) throw Error(result, brasa_scene_last_error());
}

/// PaperLoader's model, and a volume of one tile whose frame 1 cannot be read.
brasa_scene_def with_assets() {
    static constexpr std::array<float, 9> corners{0, 0, 0, 0, 1, 0, 0, 0, 1};
    static constexpr std::array<uint32_t, 3> indices{0, 1, 2};
    static constexpr std::array<const char*, 2> clips{"idle", "walk"};
    static constexpr std::array<const char*, 2> bones{"hips", "hand.r"};
    static constexpr std::array<double, 2> seconds{0, 2};
    static constexpr std::array<int32_t, 3> tile{};
    static const std::vector<float> smoke(BRASA_TILE_VOXELS, 0.5F);
    return {.on_model = [](void*, const char* path, brasa_scene_model* model) -> const char* {
                if (std::string_view(path) != "scenes/rig.glb") return "not in the archive";
                *model = {sizeof *model,  3,           1, 2, 2, corners.data(), indices.data(), clips.data(),
                          seconds.data(), bones.data()};
                return nullptr;
            },
            .on_skin =
                [](void*, void*, int32_t, double time, float* positions) {
                    for (size_t i = 0; i < corners.size(); ++i)
                        positions[i] = i % 3 == 0 ? static_cast<float>(time) : corners[i];
                },
            .on_bone =
                [](void*, void*, int32_t, double time, uint32_t, float* matrix) {
                    const std::array<float, 16> hand{
                        0, 100, 0, 0, -100, 0, 0, 0, 0, 0, 100, 0, static_cast<float>(time), 1, 0, 1};
                    std::ranges::copy(hand, matrix);
                },
            .on_volume = [](void*, const brasa_scene_volume_request*, brasa_scene_volume* volume) -> const char* {
                volume->frame_count = 2;
                std::ranges::fill(volume->high, 16);
                volume->look->extinction = 3;
                return nullptr;
            },
            .on_voxels = [](void*, void*, uint32_t frame, brasa_voxels* voxels) -> const char* {
                *voxels = {
                    sizeof *voxels, 1, tile.data(), smoke.data(), nullptr, nullptr, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
                return frame == 0 ? nullptr : "the disc is scratched";
            }};
}

Loaded load(std::string_view body, std::vector<const char*> overrides = {}, brasa_scene_def def = with_assets()) {
    const std::string text = "format = 1\n" + std::string(body);
    def.struct_size = sizeof def;
    def.path = "scenes/s.toml";
    def.text = text.c_str();
    def.text_size = text.size();
    def.overrides = overrides.data();
    def.override_count = static_cast<uint32_t>(overrides.size());
    brasa_scene* scene = nullptr;
    ok(brasa_scene_load(&def, &scene));
    return {scene, brasa_scene_free};
}

brasa_scene_node find(const Instance& instance, const char* name) {
    brasa_scene_node node{.struct_size = sizeof node};
    ok(brasa_scene_find(instance.get(), name, &node));
    return node;
}

class InstanceTest : public testing::Test {
protected:
    Instance make(const Loaded& scene, uint32_t flags = 0, Triple place = {}) {
        const brasa_scene_instance_def def{sizeof def, flags, {place[0], place[1], place[2]}};
        brasa_scene_instance* instance = nullptr;
        ok(brasa_scene_create_instance(scene.get(), context(), &def, &instance));
        return {instance, brasa_scene_destroy_instance};
    }

    void play(std::initializer_list<const Instance*> instances, int ticks) {
        device().run([&](VkCommandBuffer commands) {
            for (int i = 0; i < ticks; ++i) {
                for (const Instance* instance : instances) ok(brasa_scene_update(instance->get(), tick));
                check(brasa_cmd_step(context(), commands, static_cast<float>(tick)));
            }
        });
    }

    voxels::VoxelFrame voxels(const Instance& instance, const char* gas = "fire") {
        return host::read_gas(device(), context(), find(instance, gas).gas);
    }

    voxels::VoxelFrame voxels_in_the_tools(std::string_view body, int ticks) {
        const scene::Scene scene = read(body);
        scene::Player player(scene, context());
        device().run([&](VkCommandBuffer commands) { player.record_steps_to(commands, ticks * tick); });
        voxels::VoxelFrame played = host::read_gas(device(), context(), player.gas(index_of(scene, "fire")));
        const brasa_world_def world = brasa_default_world_def();
        check(brasa_set_world(context(), &world));
        return played;
    }

    [[nodiscard]] brasa_context* context() const { return context_.get(); }

private:
    Context context_ = make_context(device().context_def());
};

float smoke_in(const voxels::VoxelFrame& gas) {
    float sum = 0;
    for (const voxels::Block& block : gas.blocks) {
        for (const voxels::Texel texel : block.scalars) sum += voxels::unpack(texel).z;
    }
    return sum;
}

constexpr std::string_view box = "gas.fire = { size = [1, 1, 1], voxel_size = 0.0625 }\n";

const std::string lively = std::string(box) + R"(
scene.seed = 5
model.hero = { source = "rig.glb", clip = "walk", scale = 0.3, position = [-0.2, -0.2, 0] }
emitter.skin = { shape = "mesh", model = "hero" }
emitter.brand = { attach = "hero", bone = "hand.r", radius = 0.1, velocity = [1, 0, 0] }
emitter.burner = { radius = 0.15, position = { keys = [[0, [0, 0, 0]], [1, [2, 0, 0]]] }, rotation = [10, 20, 30] }
collider.ball = { radius = 0.1, position = [0, 0.25, 0] }
force.draught = { strength = { keys = [[0, 0], [1, 50]] } })";

glm::dvec3 position_of(const Instance& instance, const char* node) {
    return scene::load_vector(find(instance, node).position);
}

// Noise is off, since its pattern follows the place, and its pace is in m/s.
TEST_F(InstanceTest, AtFourTimesTheScaleItIsTheSameGasInTwiceTheTime) {
    const char* body = R"(
gas.fire = { size = [1, 1, 1], voxel_size = 0.0625, turbulence = 0, wind = [0.2, 0, 0], smoke_weight = 0.1 }
emitter.burner = { position = [0, -0.25, 0], noise = 0, velocity = [0, 2, 0], expansion = 3, stop = 0.11 }
emitter.blast = { position = [0.25, 0, 0], radius = 0.1, noise = 0, once = true, expansion = 10, smoke = 1 }
collider.ball = { radius = 0.1, position = { keys = [[0, [-0.2, 0.1, 0]], [1, [1, 0.1, 0]]] } }
force.drag = { type = "drag", strength = 3 }
force.whirl = { type = "vortex", strength = 5, start = 0.04 }
light.lamp = { type = "point", position = [1, 0, 0] })";
    const auto run = [&](const Instance& instance, float step) {
        brasa_world_def world = brasa_default_world_def();
        world.max_step = step;
        check(brasa_set_world(context(), &world));
        device().run([&](VkCommandBuffer commands) {
            for (int i = 0; i < 10; ++i) {
                ok(brasa_scene_update(instance.get(), step));
                check(brasa_cmd_step(context(), commands, step));
            }
        });
        return voxels(instance);
    };
    const voxels::VoxelFrame own = run(make(load(body)), tick);
    const Instance instance = make(load(body, {"scene.scale=4"}), 0, {8, 0, 0});
    const voxels::VoxelFrame large = run(instance, 2 * tick);
    EXPECT_EQ(large.voxel_size, 0.25F);
    double difference = 0, total = 0;
    for (size_t i = 0; i < own.blocks[0].scalars.size(); ++i) {
        const glm::vec4 expected = voxels::unpack(own.blocks[0].scalars[i]);
        difference += glm::distance(voxels::unpack(large.blocks[0].scalars.at(i)), expected);
        total += glm::length(expected);
    }
    EXPECT_LT(difference, 0.01 * total);

    EXPECT_EQ(position_of(instance, "lamp"), glm::dvec3(12, 0, 0));
    brasa_light_def lamp = brasa_default_light_def();
    ok(brasa_scene_get_placed_def(instance.get(), "lamp", BRASA_KIND_LIGHT, &lamp));
    EXPECT_EQ(lamp.intensity, 16);
    EXPECT_EQ(lamp.position[0], 12);
}

TEST_F(InstanceTest, ItsSpeedSlowsItsGasAndItsKeyframesAndNoOtherInstances) {
    const std::string body = std::string(box) + "emitter.brand.position = { keys = [[0, [0, 0, 0]], [1, [1, 0, 0]]] }";
    const Instance usual = make(load(body)), slow = make(load(body, {"scene.speed=0.5"}));
    // It slows evenly to a stop, in which it gets as far as in 0.05 s.
    const Instance stopping = make(load(body, {"scene.speed={ keys = [[0, 1], [0.1, 0]] }"}));
    play({&usual, &slow, &stopping}, 12);
    for (const auto& [instance, seconds] : {std::pair(&usual, 0.2), {&slow, 0.1}, {&stopping, 0.05}}) {
        brasa_gas_status status{.struct_size = sizeof status};
        check(brasa_get_gas_status(context(), find(*instance, "fire").gas, &status));
        EXPECT_NEAR(status.age, seconds, 1e-6);
        EXPECT_NEAR(position_of(*instance, "brand").x, seconds, 1e-6);
    }
}

TEST_F(InstanceTest, FollowsAHostsMatrixAndItsMovingOrigin) {
    const brasa_space blender{sizeof blender, BRASA_AXES_Z_UP_RIGHT_HANDED};
    check(brasa_set_space(context(), &blender));
    const Instance instance =
        make(load(std::string(box) + "emitter.brand = { position = { keys = [[0, [1, 0, 0]], [9, [1, 0, 0]]] } }"));
    // A quarter turn about the host's up, which takes its x to its y.
    std::array<double, 16> entity{0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 10, 20, 30, 1};
    ok(brasa_scene_set_transform(instance.get(), entity.data()));
    EXPECT_LT(glm::distance(position_of(instance, "brand"), {10, 30, -21}), 1e-5);

    check(brasa_move_origin(context(), &entity[12]));
    play({&instance}, 1);
    EXPECT_LT(glm::distance(position_of(instance, "brand"), {0, 0, -1}), 1e-5);

    entity = {2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1};
    EXPECT_EQ(brasa_scene_set_transform(instance.get(), entity.data()), BRASA_ERROR_ARGUMENT);
    EXPECT_THAT(brasa_scene_last_error(), HasSubstr("BRASA_SCENE_OWN_SPACE"));
}

TEST_F(InstanceTest, InItsOwnSpaceItBurnsAsAtRestAndTakesItsLightsAlong) {
    const std::string body = lively + "\nlight.lamp = { type = \"point\", position = [1, 0, 0], radius = 0.1 }";
    const voxels::VoxelFrame expected = voxels_in_the_tools(body, 2);
    const brasa_space millimetres{.struct_size = sizeof millimetres, .metres_per_unit = 0.001};
    check(brasa_set_space(context(), &millimetres));
    const Instance instance = make(load(body), BRASA_SCENE_SET_WORLD | BRASA_SCENE_ADD_LIGHTS | BRASA_SCENE_OWN_SPACE);
    for (const double x : {5000, 9000}) {
        const std::array<double, 16> entity{0, 0, -3, 0, 0, 3, 0, 0, 3, 0, 0, 0, x, 0, 0, 1};
        ok(brasa_scene_set_transform(instance.get(), entity.data()));
        play({&instance}, 1);
    }
    EXPECT_NEAR(smoke_in(voxels(instance)) / smoke_in(expected), 1, 1e-3);
    brasa_light_def lamp = brasa_default_light_def();
    ok(brasa_scene_get_placed_def(instance.get(), "lamp", BRASA_KIND_LIGHT, &lamp));
    EXPECT_LT(glm::distance(scene::load_vector(lamp.position), {9, 0, -3}), 1e-5);
    EXPECT_FLOAT_EQ(lamp.radius, 0.3F);
    EXPECT_LT(glm::distance(position_of(instance, "ball"), {9, 0.75, 0}), 1e-5);
}

TEST_F(InstanceTest, WithItsOwnFloorItBurnsUnderTheWorlds) {
    const Loaded scene =
        load("gas.fire = { voxel_size = 0.125, walls = ['-y'] }\nemitter.puff = { smoke = 1, fuel = 0 }");
    const Instance buried = make(scene, 0, {0, -5, 0});
    const Instance cellar = make(scene, BRASA_SCENE_OWN_FLOOR, {0, -5, 0});
    play({&buried, &cellar}, 2);
    EXPECT_EQ(smoke_in(voxels(buried)), 0);
    EXPECT_GT(smoke_in(voxels(cellar)), 0);
    brasa_gas_storage storage{.struct_size = sizeof storage};
    check(brasa_get_gas_storage(context(), find(cellar, "fire").gas, &storage));
    EXPECT_EQ(storage.origin[1] + storage.box_min[1] * 0.125, -5);
}

TEST_F(InstanceTest, CanBeKeptFromEmittingAndFadedWhateverItsKeyframesSay) {
    const Instance instance = make(load(lively, {"fire.extinction={ keys = [[0, 8], [1, 8]] }"}));
    ok(brasa_scene_set_emitting(instance.get(), 0));
    ok(brasa_scene_set_opacity(instance.get(), 0.25F));
    play({&instance}, 3);
    EXPECT_EQ(smoke_in(voxels(instance)), 0);
    brasa_gas_def gas = brasa_default_gas_def();
    ok(brasa_scene_get_placed_def(instance.get(), "fire", BRASA_KIND_GAS, &gas));
    EXPECT_EQ(gas.extinction, 2);

    ok(brasa_scene_set_emitting(instance.get(), 1));
    play({&instance}, 3);
    EXPECT_GT(smoke_in(voxels(instance)), 0);
    EXPECT_EQ(brasa_scene_set_opacity(instance.get(), 1.5F), BRASA_ERROR_ARGUMENT);
}

TEST_F(InstanceTest, WithoutItsCollidersItBurnsAsIfTheFileHadNone) {
    const std::string bare = std::string(box) + "emitter.burner = { smoke = 1, position = [0.1, 0, 0] }";
    const std::string ridden = std::string(box) + R"(collider.cart = { position = [0.1, 0, 0] }
emitter.burner = { smoke = 1, attach = "cart" })";
    const Instance one = make(load(bare));
    const Instance other = make(load(ridden), BRASA_SCENE_NO_COLLIDERS);
    play({&one, &other}, 3);
    EXPECT_GT(smoke_in(voxels(one)), 0);
    EXPECT_EQ(smoke_in(voxels(other)), smoke_in(voxels(one)));
}

TEST_F(InstanceTest, PreparedCopiesTakeNoMoreMemory) {
    const Loaded scene = load(lively);
    const brasa_scene_copies copies{scene.get(), 2};
    ok(brasa_scene_prepare(context(), &copies, 1, nullptr, nullptr));
    const uint64_t prepared = brasa_device_bytes(context());
    const Instance first = make(scene), second = make(scene);
    EXPECT_LE(brasa_device_bytes(context()), prepared);
    const Instance third = make(scene);
    EXPECT_GT(brasa_device_bytes(context()), prepared);
}

TEST_F(InstanceTest, GivesTheVoxelsThatTheToolsDo) {
    const voxels::VoxelFrame expected = voxels_in_the_tools(lively, 4);
    ASSERT_GT(smoke_in(expected), 0);
    {
        const Instance instance = make(load(lively), BRASA_SCENE_SET_WORLD);
        play({&instance}, 4);
        EXPECT_TRUE(voxels(instance) == expected);

        const int before = allocations;
        const Triple place{0.1F, 0, 0};
        ok(brasa_scene_place(instance.get(), place.data(), place.data()));
        ok(brasa_scene_update(instance.get(), tick));
        EXPECT_EQ(allocations, before);
        load(lively);
        EXPECT_GT(allocations, before);
    }
    // Unasked, it leaves the host's seed alone.
    const brasa_world_def world = brasa_default_world_def();
    check(brasa_set_world(context(), &world));
    const Instance guest = make(load(lively));
    play({&guest}, 4);
    EXPECT_FALSE(voxels(guest) == expected);
}

TEST_F(InstanceTest, KeepsItsOwnGasesAndItsOwnTime) {
    const std::string burning = std::string(box) + "emitter.burner = { fuel = { keys = [[0, 0], [0.05, 1]] } }\n";
    const voxels::VoxelFrame expected = voxels_in_the_tools(burning, 3);
    const Instance first = make(load(burning));
    const Instance empty = make(load(box));
    const Instance pair =
        make(load(burning + "gas.other = { size = [1, 1, 1], voxel_size = 0.0625 }\nforce.gale = {}"));
    play({&first, &empty, &pair}, 1);
    ok(brasa_scene_pause(first.get(), 1));
    play({&first, &empty, &pair}, 1);
    ok(brasa_scene_pause(first.get(), 0));
    play({&first, &empty, &pair}, 2);
    EXPECT_TRUE(voxels(first) == expected);
    EXPECT_EQ(smoke_in(voxels(empty)), 0);
    EXPECT_GT(smoke_in(voxels(pair)), 0);
    EXPECT_GT(smoke_in(voxels(pair, "other")), 0);

    const voxels::VoxelFrame bystander = voxels(pair);
    ok(brasa_scene_reset(first.get()));
    device().run([&](VkCommandBuffer commands) { ok(brasa_scene_cmd_warm_up(first.get(), commands, 3 * tick)); });
    EXPECT_TRUE(voxels(first) == expected);
    EXPECT_TRUE(voxels(pair) == bystander);
}

TEST_F(InstanceTest, CopiesStandWhereTheHostPutsThem) {
    const Loaded scene = load(std::string(box) + "emitter.head = { position = [0, 0.25, 0] }");
    const Instance here = make(scene);
    const Instance there = make(scene, 0, {8, 0, 0});
    play({&here, &there}, 2);
    EXPECT_EQ(voxels(there).origin.x - voxels(here).origin.x, 8);
    EXPECT_GT(smoke_in(voxels(there)), 0);

    const Triple quarter_turn{0, 0, 90};
    ok(brasa_scene_place(there.get(), nullptr, quarter_turn.data()));
    brasa_emitter_def head = brasa_default_emitter_def();
    ok(brasa_scene_get_placed_def(there.get(), "head", BRASA_KIND_EMITTER, &head));
    EXPECT_THAT(head.position, is_near(7.75F, 0, 0));
    EXPECT_THAT(head.rotation, is_near(0, 0, 90));
    EXPECT_EQ(head.target.slot, find(there, "fire").gas.slot);
    EXPECT_EQ(brasa_set_emitter(context(), find(there, "head").emitter, &head), BRASA_OK);

    // The box fits there, and the emitter does not.
    const Triple edge{-100000, 0, 0};
    EXPECT_THAT(error_of([&] { ok(brasa_scene_place(there.get(), edge.data(), nullptr)); }),
                HasSubstr(R"(emitter "head": position)"));
    EXPECT_THAT(find(there, "fire").position, is_near(8, 0, 0));
    EXPECT_EQ(brasa_scene_update(there.get(), -1), BRASA_ERROR_ARGUMENT);
    EXPECT_EQ(brasa_scene_update(nullptr, tick), BRASA_ERROR_ARGUMENT);
}

TEST_F(InstanceTest, ATeleportTakesNoSubsteps) {
    const Loaded scene = load(std::string(box) + "emitter.head = { position = [0, 0.25, 0] }");
    for (const bool teleports : {true, false}) {
        const Instance torch = make(scene);
        const Triple away{2, 0, 0};
        ok((teleports ? brasa_scene_teleport : brasa_scene_place)(torch.get(), away.data(), nullptr));
        play({&torch}, 1);
        brasa_gas_status status{.struct_size = sizeof status};
        check(brasa_get_gas_status(context(), find(torch, "fire").gas, &status));
        EXPECT_EQ(status.substeps == 1, teleports);
    }
}

TEST_F(InstanceTest, TakesVolumesFromTheHostAndAddsLightsOnlyIfAsked) {
    const Loaded scene = load("volume.cloud = { source = 'c_1.vdb' }\nlight.sun = {}");
    EXPECT_EQ(find(make(scene), "sun").light.generation, 0);
    EXPECT_EQ(find(make(scene, BRASA_SCENE_NO_RENDERER), "cloud").volume.generation, 0);
    const Instance instance = make(scene, BRASA_SCENE_ADD_LIGHTS, {1, 0, 0});
    EXPECT_NE(find(instance, "sun").light.generation, 0);
    brasa_volume_def cloud = brasa_default_volume_def();
    ok(brasa_scene_get_placed_def(instance.get(), "cloud", BRASA_KIND_VOLUME, &cloud));
    EXPECT_THAT(cloud.position, is_near(9, 8, 8));
    EXPECT_EQ(cloud.extinction, 3);
    EXPECT_THAT(error_of([&] { ok(brasa_scene_update(instance.get(), 2.5 / 30)); }),
                HasSubstr("scenes/c_1.vdb: the disc is scratched"));
}

TEST(SceneApi, TellsWhatTheFileWants) {
    const Loaded scene = load("scene = { warm_up = 0.5 }\ncamera = { position = [1, 2, 3] }\ngas.fire = {}",
                              {"scene.gravity=0,-1.6,0", "scene.fps=24"});
    brasa_scene_timing timing{.struct_size = sizeof timing};
    ok(brasa_scene_get_timing(scene.get(), &timing));
    EXPECT_EQ(timing.warm_up, 0.5);
    EXPECT_EQ(timing.fps, 24);
    brasa_world_def world = brasa_default_world_def();
    ok(brasa_scene_get_def(scene.get(), "scene", BRASA_KIND_WORLD, &world));
    EXPECT_THAT(world.gravity, is_near(0, -1.6F, 0));
    brasa_camera_def camera = brasa_default_camera_def();
    ok(brasa_scene_get_def(scene.get(), "camera", BRASA_KIND_CAMERA, &camera));
    EXPECT_THAT(camera.position, is_near(1, 2, 3));
    EXPECT_STREQ(brasa_scene_node_name(scene.get(), 0), "fire");
    EXPECT_EQ(brasa_scene_node_name(scene.get(), 1), nullptr);

    EXPECT_EQ(brasa_scene_get_def(scene.get(), "fire", BRASA_KIND_CAMERA, &camera), BRASA_ERROR_ARGUMENT);
    EXPECT_EQ(brasa_scene_get_def(scene.get(), "fier", BRASA_KIND_CAMERA, &camera), BRASA_ERROR_ARGUMENT);
    EXPECT_THAT(brasa_scene_last_error(), HasSubstr(R"(did you mean "fire")"));

    // A program from before `faintest` keeps the bytes after its own struct.
    brasa_gas_def old = brasa_default_gas_def();
    old.struct_size = offsetof(brasa_gas_def, faintest);
    old.faintest = -7;
    ok(brasa_scene_get_def(scene.get(), "fire", BRASA_KIND_GAS, &old));
    EXPECT_EQ(old.faintest, -7);
}

TEST_F(InstanceTest, OnlyAHostThatAddsItsLightsNeedsToReadAnEnvironmentMap) {
    const char* body = "light.sky = { source = 'sky.hdr' }";
    const Loaded unread = load(body);
    EXPECT_EQ(find(make(unread), "sky").light.generation, 0);
    EXPECT_THAT(error_of([&] { make(unread, BRASA_SCENE_ADD_LIGHTS); }),
                AllOf(StartsWith("scenes/s.toml:2:"), HasSubstr("no on_environment")));
    const auto one_texel = [](void*, const char*, brasa_environment_map* map) -> const char* {
        static constexpr Triple white{1, 1, 1};
        *map = {.struct_size = sizeof *map, .width = 1, .height = 1, .texels = white.data()};
        return nullptr;
    };
    EXPECT_NE(find(make(load(body, {}, {.on_environment = one_texel}), BRASA_SCENE_ADD_LIGHTS), "sky").light.generation,
              0);
    const auto nothing = [](void*, const char*, brasa_environment_map*) -> const char* { return nullptr; };
    EXPECT_THAT(error_of([&] { load(body, {}, {.on_environment = nothing}); }), HasSubstr("sky.hdr: the map is 0 x 0"));
}

TEST(SceneApi, AFaultNamesItsPlaceAndCause) {
    const auto refused = [](const char* body, const brasa_scene_def& def) {
        return error_of([&] { load(body, {}, def); });
    };
    const char* model = "model.hero = { source = 'rig.glb' }";
    const char* shader = "emitter.e = { shape = 'shader', source = 'e.glsl', parameters = { tint = [1, 2, 3] } }";
    EXPECT_THAT(refused(model, {}), AllOf(StartsWith("scenes/s.toml:2: scenes/rig.glb"), HasSubstr("no on_model")));
    EXPECT_THAT(refused(model, {.on_model = with_assets().on_model}), HasSubstr("no on_skin"));
    EXPECT_THAT(refused("volume.v = { source = 'puff' }", {}), HasSubstr("no on_volume"));
    EXPECT_THAT(refused(shader, {}), HasSubstr("no on_shader"));
    EXPECT_THAT(refused("model.m = { source = 'x.glb' }", with_assets()), HasSubstr("x.glb: not in the archive"));
    EXPECT_THAT(refused("gas.g = { coolng = 1 }", {}), AllOf(StartsWith("scenes/s.toml:2:"), HasSubstr("cooling")));
    EXPECT_THAT(refused(model, {.on_model = [](void*, const char*, brasa_scene_model*) -> const char* { throw 7; }}),
                HasSubstr("threw"));
    const auto name_the_parameter = [](void*, const char*, brasa_scene_shader* asked) {
        return asked->parameters[0].name;
    };
    EXPECT_THAT(refused(shader, {.on_shader = name_the_parameter}), HasSubstr("e.glsl: tint"));

    brasa_scene* scene = nullptr;
    brasa_scene_def def{.path = "no such file.toml"};
    EXPECT_EQ(brasa_scene_load(&def, &scene), BRASA_ERROR_ARGUMENT);
    EXPECT_THAT(brasa_scene_last_error(), HasSubstr("struct_size"));
    def.struct_size = sizeof def;
    EXPECT_EQ(brasa_scene_load(&def, &scene), BRASA_ERROR_ARGUMENT);
    EXPECT_THAT(brasa_scene_last_error(), StartsWith("no such file.toml: cannot be read"));
    EXPECT_EQ(scene, nullptr);
}

}  // namespace
}  // namespace brasa::test
