// brasa_prepare(), by what the library then asks of Vulkan.
#include <gmock/gmock.h>

#include <future>

#include "gas/rig.hpp"
#include "host/spy.hpp"
#include "host_kernels.hpp"
#include "support/device.hpp"

namespace brasa::test {
namespace {

brasa_gas_def boxed_fire(brasa_storage storage) {
    brasa_gas_def gas = box_gas(glm::ivec3(16), 0.05F);
    gas.storage = storage;
    return gas;
}

struct Level {
    std::array<brasa_gas, 2> gases{};
    brasa_emitter fire{};
    brasa_collider ball{};
    brasa_shader shader{};

    explicit Level(brasa_context* context) {
        brasa_world_def world = brasa_default_world_def();
        world.brick_budget = 4;
        check(brasa_set_world(context, &world));
        for (const brasa_storage storage : {BRASA_STORAGE_DENSE, BRASA_STORAGE_BRICKS}) {
            const brasa_gas_def gas = boxed_fire(storage);
            check(brasa_create_gas(context, &gas, &gases[storage]));
        }
        const brasa_emitter_def source = burner({0, 0.2F, 0}, 0.1F);
        check(brasa_create_emitter(context, &source, &fire));
        const brasa_collider_def solid = brasa_default_collider_def();
        check(brasa_create_collider(context, &solid, &ball));
        check(brasa_create_shader(context, spirv::smoke_emitter.words.data(), spirv::smoke_emitter.words.size(),
                                  &shader));
    }

    void destroy(brasa_context* context) const {
        check(brasa_destroy_shader(context, shader));
        check(brasa_destroy_collider(context, ball));
        check(brasa_destroy_emitter(context, fire));
        for (const brasa_gas gas : gases) check(brasa_destroy_gas(context, gas));
    }
};

brasa_result rehearse_level(void* /*user*/, brasa_context* rehearsal) {
    static_cast<void>(Level(rehearsal));
    return BRASA_OK;
}

TEST(Prepare, EffectsThenComeAndGoWithNoPipelineOrMemoryAndBurnAsEver) {
    Rig plain;
    const Level unprepared(plain.context());
    plain.play(3);

    Spy spy;
    Rig rig = Rig::with([&](brasa_context_def& def) { def = spy.context_def(false); });
    check(brasa_prepare(rig.context(), rehearse_level, nullptr));
    const brasa_memory_report ready = memory_of(rig.context());
    EXPECT_GT(ready.prepared, 4 << 20);
    spy.calls.clear();
    for (int spawn = 0; spawn < 2; ++spawn) {
        const Level level(rig.context());
        rig.play(3);
        for (size_t i = 0; i < 2; ++i)
            EXPECT_TRUE(same_voxels(rig.read(level.gases[i]), plain.read(unprepared.gases[i])));
        level.destroy(rig.context());
    }
    EXPECT_EQ(spy.calls["CreateComputePipelines"] + spy.calls["AllocateMemory"], 0);
    EXPECT_LE(memory_of(rig.context()).total, ready.total);
    EXPECT_GT(memory_of(rig.context()).total, 0.95 * static_cast<double>(ready.total));

    check(brasa_release_prepared(rig.context()));
    EXPECT_EQ(memory_of(rig.context()).total, ready.total - ready.prepared);
}

TEST(Prepare, AnEffectTakesTheMemoryOfOneThatIsStillInFlight) {
    Rig rig = Rig::with([](brasa_context_def& def) { def.frames_in_flight = 2; });
    check(brasa_prepare(rig.context(), rehearse_level, nullptr));
    const uint64_t ready = memory_of(rig.context()).total;
    const Level first(rig.context());
    rig.play(2);
    const Fields burnt = rig.read(first.gases[1]);
    first.destroy(rig.context());
    const Level second(rig.context());
    EXPECT_LT(memory_of(rig.context()).total, ready + (64 << 10));
    rig.play(2);
    EXPECT_TRUE(same_voxels(rig.read(second.gases[1]), burnt));
}

TEST(Prepare, WithoutItAPoolThatGrowsTakesMemoryButCompilesNothing) {
    Spy spy;
    Rig rig = Rig::with([&](brasa_context_def& def) {
        def = spy.context_def(false);
        def.frames_in_flight = 2;
    });
    rig.add(unbounded_gas(0.05F));
    rig.add(burner({0, 0, 0}, 0.1F));
    rig.play(1);
    rig.add(burner({3, 0, 0}, 0.1F));
    spy.calls.clear();
    rig.play(1);
    EXPECT_GT(spy.calls["AllocateMemory"], 0);
    EXPECT_EQ(spy.calls["CreateComputePipelines"], 0);
}

TEST(Prepare, RunsOnAnotherThreadWhileAFireBurns) {
    const auto burn = [](bool prepares) {
        Rig rig;
        rig.add(boxed_fire(BRASA_STORAGE_DENSE));
        rig.add(burner({0, 0.2F, 0}, 0.1F));
        std::future<brasa_result> prepared;
        if (prepares) prepared = std::async(std::launch::async, brasa_prepare, rig.context(), rehearse_level, nullptr);
        rig.play(30);
        if (prepares) {
            EXPECT_EQ(prepared.get(), BRASA_OK);
        }
        return rig.read();
    };
    EXPECT_TRUE(same_voxels(burn(true), burn(false)));
}

TEST(Prepare, GivesWayToTheMemoryBudget) {
    Spy spy;
    const brasa_gas_def large = box_gas(glm::ivec3(64), 0.05F);
    Rig measured;
    measured.add(large);
    const uint64_t budget = brasa_device_bytes(measured.context()) + (1 << 20);
    Rig rig = Rig::with([&](brasa_context_def& def) {
        def = spy.context_def(true);
        def.flags = BRASA_CONTEXT_NO_RENDERER;
        def.memory_budget = budget;
    });
    check(brasa_prepare(rig.context(), rehearse_level, nullptr));
    ASSERT_GT(memory_of(rig.context()).prepared, 2 << 20);
    rig.add(large);
    EXPECT_LE(spy.most_bytes_given, budget);
}

TEST(Prepare, ARehearsalTakesNoCommands) {
    const Rig rig;
    const auto step = [](void* commands, brasa_context* rehearsal) {
        return brasa_cmd_step(rehearsal, commands, 0.01F);
    };
    device().run([&](VkCommandBuffer commands) {
        EXPECT_EQ(brasa_prepare(rig.context(), step, commands), BRASA_ERROR_ARGUMENT);
    });
    EXPECT_THAT(brasa_last_error(), testing::HasSubstr("rehearsal"));
}

}  // namespace
}  // namespace brasa::test
