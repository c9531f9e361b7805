// What the C API refuses, and how it says so.
#include <gmock/gmock.h>

#include "gas/rig.hpp"
#include "host/shader_compiler.hpp"
#include "support/device.hpp"

namespace brasa::test {
namespace {

using testing::HasSubstr;

void expect_refusal(brasa_result result, brasa_result code, const char* cause) {
    EXPECT_EQ(result, code) << cause;
    EXPECT_THAT(brasa_last_error(), HasSubstr(cause));
}

TEST(Api, EveryKindsDefaultsAreValid) {
    for (int kind = BRASA_KIND_WORLD; kind <= BRASA_KIND_PROBE; ++kind) {
        std::array<uint32_t, 128> def{};
        ASSERT_EQ(brasa_init_def(static_cast<brasa_kind>(kind), def.data(), sizeof def), BRASA_OK);
        EXPECT_EQ(brasa_check_def(static_cast<brasa_kind>(kind), def.data()), BRASA_OK) << brasa_last_error();
    }
}

TEST(Api, BadValuesAreNamed) {
    const auto refusal = [](const std::function<void(brasa_gas_def&)>& change, const char* cause) {
        brasa_gas_def def = box_gas({8, 8, 8}, 0.1F);
        change(def);
        expect_refusal(brasa_check_def(BRASA_KIND_GAS, &def), BRASA_ERROR_ARGUMENT, cause);
    };
    refusal([](auto& def) { def.cooling = NAN; }, "cooling is nan");
    refusal([](auto& def) { def.wind[2] = INFINITY; }, "wind holds inf");
    refusal([](auto& def) { def.voxel_size = -1; }, "voxel_size is -1, outside its range");
    refusal([](auto& def) { def.detail = 3; }, "not one of 1, 2, 4");
    refusal([](auto& def) { def.walls = 64; }, "walls is 64");
    refusal([](auto& def) { def.size[1] = 0; }, "too small");
    refusal([](auto& def) { def = {}; }, "start from brasa_default_gas_def()");
}

TEST(Api, AnOlderBinarysDefGetsTheNewerDefaults) {
    Rig rig;
    brasa_gas_def def = box_gas({8, 8, 8}, 0.1F);
    def.struct_size = offsetof(brasa_gas_def, brightness);
    def.brightness = NAN;
    brasa_gas gas{};
    EXPECT_EQ(brasa_create_gas(rig.context(), &def, &gas), BRASA_OK);
}

TEST(Api, NullsAndStaleHandlesAreRefused) {
    Rig rig;
    brasa_emitter_def def = brasa_default_emitter_def();
    brasa_emitter emitter{};
    expect_refusal(brasa_create_emitter(nullptr, &def, &emitter), BRASA_ERROR_ARGUMENT, "context is null");
    expect_refusal(brasa_create_emitter(rig.context(), nullptr, &emitter), BRASA_ERROR_ARGUMENT, "def is null");
    expect_refusal(brasa_create_emitter(rig.context(), &def, nullptr), BRASA_ERROR_ARGUMENT, "is null");
    expect_refusal(brasa_cmd_step(rig.context(), VK_NULL_HANDLE, 0.1F), BRASA_ERROR_ARGUMENT, "command buffer");

    emitter = rig.add(def);
    check(brasa_destroy_emitter(rig.context(), emitter));
    EXPECT_EQ(rig.add(def).slot, emitter.slot);
    expect_refusal(brasa_set_emitter(rig.context(), emitter, &def), BRASA_ERROR_STALE_HANDLE,
                   "emitter handle is stale");
    def.shape = BRASA_SHAPE_MESH;
    expect_refusal(brasa_create_emitter(rig.context(), &def, &emitter), BRASA_ERROR_STALE_HANDLE,
                   "mesh handle is none");
}

TEST(Api, AGridThatIsTooLargeIsRefusedAndCostsNothing) {
    const Rig rig;
    const uint64_t before = brasa_device_bytes(rig.context());
    brasa_gas gas{};
    for (const glm::ivec3 voxels : {glm::ivec3(4000), glm::ivec3(100000, 4, 4)}) {
        const brasa_gas_def def = box_gas(voxels, 0.01F);
        expect_refusal(brasa_create_gas(rig.context(), &def, &gas), BRASA_ERROR_LIMIT, "too large for");
    }
    EXPECT_EQ(brasa_device_bytes(rig.context()), before);
}

TEST(Api, ABrickBudgetBeyondTheDevicesMemoryGivesASmallerPool) {
    if (device().info().type != "cpu") GTEST_SKIP() << "it would take half of a real card's memory";
    Rig rig;
    brasa_world_def world = brasa_default_world_def();
    world.brick_budget = 1e6F;
    check(brasa_set_world(rig.context(), &world));
    brasa_gas_def def = unbounded_gas(0.1F);
    def.detail = 4;
    rig.add(def);
    EXPECT_GT(brasa_device_bytes(rig.context()), 256U << 20U);
}

TEST(Api, DestroyingAGasGivesItsMemoryBack) {
    Rig rig;
    const uint64_t before = brasa_device_bytes(rig.context());
    for (const brasa_gas_def& def : {box_gas({16, 16, 16}, 0.1F), unbounded_gas(0.1F)}) {
        const brasa_gas gas = rig.add(def);
        rig.step();
        EXPECT_GT(brasa_device_bytes(rig.context()), before);
        check(brasa_destroy_gas(rig.context(), gas));
        EXPECT_EQ(brasa_device_bytes(rig.context()), before);
    }
}

TEST(Api, TheGridCannotChangeAndTimeCannotRunBackward) {
    Rig rig;
    brasa_gas_def def = box_gas({8, 8, 8}, 0.1F);
    const brasa_gas gas = rig.add(def);
    def.detail = 2;
    expect_refusal(brasa_set_gas(rig.context(), gas, &def), BRASA_ERROR_ARGUMENT, "detail cannot change");
    device().run([&](VkCommandBuffer commands) {
        for (const float interval : {-1.0F, NAN, 1e9F}) {
            expect_refusal(brasa_cmd_step(rig.context(), commands, interval), BRASA_ERROR_ARGUMENT, "interval");
        }
    });
}

TEST(Api, BrokenMeshesAreRefused) {
    Rig rig;
    std::array<float, 9> positions{0, 0, 0, 1, 0, 0, 0, 1, 0};
    std::array<uint32_t, 3> indices{0, 1, 3};
    brasa_collider_def def = brasa_default_collider_def();
    const auto create = [&] {
        return brasa_create_mesh(rig.context(), positions.data(), 3, indices.data(), 1, &def.mesh);
    };
    expect_refusal(create(), BRASA_ERROR_ARGUMENT, "uses vertex 3");
    indices[2] = 2;
    check(create());
    def.shape = BRASA_SHAPE_MESH;
    rig.add(def);
    expect_refusal(brasa_destroy_mesh(rig.context(), def.mesh), BRASA_ERROR_ARGUMENT, "still uses");
    positions[4] = NAN;
    expect_refusal(brasa_set_mesh_positions(rig.context(), def.mesh, positions.data(), 3), BRASA_ERROR_ARGUMENT,
                   "vertex 1");
}

TEST(Api, BrokenShadersAreRefused) {
    const Rig rig;
    const auto create = [&](const std::vector<uint32_t>& code) {
        brasa_shader shader{};
        return brasa_create_shader(rig.context(), code.data(), code.size(), &shader);
    };
    expect_refusal(create(std::vector<uint32_t>(100, 7)), BRASA_ERROR_ARGUMENT, "not SPIR-V");
    std::vector<uint32_t> code = host::compile_emitter("void emit(inout Voxel v, float t, float dt) {}", "a", {});
    code.resize(code.size() / 2);
    expect_refusal(create(code), BRASA_ERROR_ARGUMENT, "cut short");
    code = host::compile_emitter(
        "layout(binding = 8) buffer Mine { float x; }; void emit(inout Voxel v, float t, float dt) { x = t; }", "a",
        {});
    expect_refusal(create(code), BRASA_ERROR_ARGUMENT, "resource of its own");
}

}  // namespace
}  // namespace brasa::test
