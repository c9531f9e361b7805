// The library as a guest: in the host's memory, frames and captures, and when the host or its device lets it down.
#include <gmock/gmock.h>

#include "gas/rig.hpp"
#include "host/spy.hpp"
#include "host_kernels.hpp"
#include "support/device.hpp"
#include "support/resources.hpp"

namespace brasa::test {
namespace {

using testing::AllOf, testing::Contains, testing::Each, testing::ElementsAre, testing::HasSubstr, testing::IsEmpty,
    testing::Not, testing::Pair, testing::StartsWith;

constexpr uint64_t mebibyte = 1 << 20;
constexpr std::array<float, 9> corners{-0.3F, 1.1F, -0.3F, 0.3F, 1.1F, -0.3F, 0, 1.1F, 0.3F};
constexpr std::array<uint32_t, 3> triangle{0, 1, 2};

brasa_gas_def small_box(brasa_storage storage = BRASA_STORAGE_DENSE) {
    brasa_gas_def def = box_gas({16, 16, 16}, 0.1F);
    def.storage = storage;
    return def;
}

brasa_result set_brick_budget(brasa_context* context, float mebibytes) {
    brasa_world_def world = brasa_default_world_def();
    world.brick_budget = mebibytes;
    return brasa_set_world(context, &world);
}

/// One of every object that allocates, made by calls that `attempt` may try as often as it likes.
struct Scenery {
    using Call = std::function<brasa_result()>;

    Scenery(
        brasa_context* context,
        const std::function<void(const Call&)>& attempt = [](const Call& call) { check(call()); }) {
        check(set_brick_budget(context, 4));
        for (const brasa_storage storage : {BRASA_STORAGE_DENSE, BRASA_STORAGE_BRICKS}) {
            const brasa_gas_def def = small_box(storage);
            attempt([&] { return brasa_create_gas(context, &def, &gases[storage]); });
        }
        attempt([&] { return brasa_create_emitter(context, &source, &emitter); });
        brasa_collider_def plate = brasa_default_collider_def();
        plate.shape = BRASA_SHAPE_MESH;
        attempt([&] { return brasa_create_mesh(context, corners.data(), 3, triangle.data(), 1, &mesh); });
        plate.mesh = mesh;
        attempt([&] { return brasa_create_collider(context, &plate, &collider); });
        attempt([&] { return brasa_create_collider(context, &plate, &second_collider); });

        brasa_emitter_def custom = source;
        const std::span code = spirv::smoke_emitter.words;
        attempt([&] { return brasa_create_shader(context, code.data(), code.size(), &shader); });
        attempt([&] { return brasa_create_emitter(context, &custom, &shader_emitter); });
        custom.shape = BRASA_SHAPE_SHADER;
        custom.shader = shader;
        attempt([&] { return brasa_set_emitter(context, shader_emitter, &custom); });
        put(sensor.position, {0, 0.8, 0});
        attempt([&] { return brasa_create_probe(context, &sensor, &probes[0]); });
        put(sensor.size, vec3(1));
        attempt([&] { return brasa_create_probe(context, &sensor, &probes[1]); });
    }

    void destroy(brasa_context* context) const {
        for (const brasa_emitter each : {emitter, shader_emitter}) check(brasa_destroy_emitter(context, each));
        for (const brasa_collider each : {collider, second_collider}) check(brasa_destroy_collider(context, each));
        for (const brasa_probe each : probes) check(brasa_destroy_probe(context, each));
        for (const brasa_gas each : gases) check(brasa_destroy_gas(context, each));
        check(brasa_destroy_mesh(context, mesh));
        check(brasa_destroy_shader(context, shader));
    }

    brasa_emitter_def source = burner({0, 0.8, 0}, 0.25F);
    brasa_probe_def sensor = brasa_default_probe_def();
    std::array<brasa_gas, 2> gases{};
    std::array<brasa_probe, 2> probes{};
    brasa_emitter emitter{}, shader_emitter{};
    brasa_collider collider{}, second_collider{};
    brasa_mesh mesh{};
    brasa_shader shader{};
};

void step(brasa_context* context) {
    device().run([&](VkCommandBuffer commands) { check(brasa_cmd_step(context, commands, step_seconds)); });
}

void expect_nothing_left(const Spy& spy) {
    EXPECT_THAT(spy.live, Each(Pair(testing::_, 0)));
    EXPECT_THAT(spy.bytes_given, Each(0));
    EXPECT_EQ(spy.driver_allocations, 0);
}

TEST(Host, ItIsToldWhatTheDeviceNeedsBeforeItMakesOne) {
    brasa_device_needs needs{.struct_size = sizeof needs};
    ASSERT_EQ(brasa_get_device_needs(nullptr, VK_NULL_HANDLE, VK_NULL_HANDLE, &needs), BRASA_OK);
    EXPECT_EQ(needs.api_version, VK_API_VERSION_1_2);
    EXPECT_EQ(needs.queue_flags, VK_QUEUE_COMPUTE_BIT);
    ASSERT_EQ(needs.extension_count, 1U);
    EXPECT_STREQ(needs.extensions[0], VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME);

    const brasa_context_def def = device().context_def();
    ASSERT_EQ(brasa_get_device_needs(def.get_instance_proc_addr, def.instance, def.physical_device, &needs), BRASA_OK);
    EXPECT_EQ(needs.features & ~def.features, 0U) << "the tools enable all that the device offers";

    const auto weaker = [](VkInstance instance, const char* name) -> PFN_vkVoidFunction {
        const PFN_vkGetPhysicalDeviceProperties shrunk = [](VkPhysicalDevice of,
                                                            VkPhysicalDeviceProperties* properties) {
            vkGetPhysicalDeviceProperties(of, properties);
            properties->limits.maxComputeSharedMemorySize = 16384;
        };
        const bool replaced = std::string_view(name) == "vkGetPhysicalDeviceProperties";
        return replaced ? reinterpret_cast<PFN_vkVoidFunction>(shrunk) : vkGetInstanceProcAddr(instance, name);
    };
    EXPECT_EQ(brasa_get_device_needs(weaker, def.instance, def.physical_device, &needs), BRASA_ERROR_DEVICE);
    EXPECT_THAT(brasa_last_error(), HasSubstr("allows 16384 bytes of shared memory, and 32768 are needed"));
}

TEST(Host, ASteadyFrameOnlyRecords) {
    Spy spy;
    brasa_context_def def = spy.context_def(true);
    def.frames_in_flight = 2;
    Context context = make_context(def);
    Scenery scenery(context.get());
    brasa_liquid_def water = brasa_default_liquid_def();
    water.voxel_size = 0.125F;
    water.substeps = 1;
    water.pressure_cycles = 2;
    brasa_liquid liquid{};
    check(brasa_create_liquid(context.get(), &water, &liquid));
    const brasa_light_def sun = brasa_default_light_def();
    brasa_light light{};
    check(brasa_create_light(context.get(), &sun, &light));
    EXPECT_THAT(spy.functions_loaded, Each(Not(testing::ContainsRegex("Queue|Wait|Fence|Semaphore|Event"))));
    EXPECT_EQ(spy.calls["AllocateMemory"], 0);
    EXPECT_THAT(spy.names, AllOf(Contains("brasa velocity"), Contains("brasa pressure"), Each(StartsWith("brasa "))));

    const Picture picture(device(), {16, 16, 0});
    const brasa_render_target target{.struct_size = sizeof target, .width = 16, .height = 16, .colour = picture.view()};
    const brasa_camera_def camera = brasa_default_camera_def();
    brasa_reading reading{.struct_size = sizeof reading};
    const auto frame = [&](VkCommandBuffer commands, int number) {
        brasa_context* brasa = context.get();
        check(brasa_begin_frame(brasa));
        scenery.source.position[0] += 0.01F;
        check(brasa_set_emitter(brasa, scenery.emitter, &scenery.source));
        check(brasa_set_mesh_positions(brasa, scenery.mesh, corners.data(), 3));
        check(brasa_set_probe(brasa, scenery.probes[1], &scenery.sensor));
        brasa_gas_def stirred = small_box();
        stirred.vorticity = static_cast<float>(number);
        check(brasa_set_gas(brasa, scenery.gases[0], &stirred));
        check(brasa_pause_gas(brasa, scenery.gases[0], number == 1 ? 1 : 0));
        if (number == 2) check(brasa_reset_gas(brasa, scenery.gases[1]));
        if (number == 2) check(brasa_cmd_warm_up(brasa, commands, scenery.gases[1], step_seconds));
        check(brasa_cmd_step(brasa, commands, step_seconds));
        check(brasa_cmd_probe(brasa, commands));
        check(brasa_read_probe(brasa, scenery.probes[0], &reading));
        brasa_sample_resources shared{.struct_size = sizeof shared};
        check(brasa_cmd_share_gas(brasa, commands, scenery.gases[1], &shared));
        check(brasa_cmd_render(brasa, commands, &camera, &target));
    };

    // Even the first frame.
    spy.calls.clear();
    for (int number = 0; number < 3; ++number) {
        device().run([&](VkCommandBuffer commands) {
            const std::function<void()> work = [&] { frame(commands, number); };
            spy.watch_heap(work);
        });
    }
    EXPECT_GT(reading.temperature, 400);
    EXPECT_EQ(spy.heap_allocations, 0);
    EXPECT_THAT(spy.calls, Each(Pair(StartsWith("Cmd"), testing::_)));
    EXPECT_THAT(spy.labels, testing::IsSupersetOf({"predict_scalars", "probes", "march"}));
    EXPECT_EQ(spy.open_labels, 0);
    EXPECT_THAT(spy.errors, IsEmpty());

    const brasa_memory_report report = memory_of(context.get());
    EXPECT_THAT(spy.bytes_given, AllOf(ElementsAre(report.persistent, report.scratch, report.renderer), Each(Not(0))));
    EXPECT_EQ(report.total, report.persistent + report.scratch + report.renderer);
    EXPECT_GT(spy.driver_allocations, 0);
    context.reset();
    expect_nothing_left(spy);
    EXPECT_EQ(spy.calls_without_callbacks, 0);
}

TEST(Host, WhatIsDestroyedOutlivesItsFramesInFlight) {
    Spy spy;
    brasa_context_def def = spy.context_def(false);
    def.frames_in_flight = 3;
    def.flags = BRASA_CONTEXT_NO_RENDERER;
    Context context = make_context(def);
    const Scenery scenery(context.get());
    check(brasa_begin_frame(context.get()));
    const brasa_memory_report before = memory_of(context.get());
    EXPECT_EQ(before.renderer, 0U);
    const std::map<std::string, int> live = spy.live;

    // The validation layer objects if any of this goes before the commands have run.
    device().run([&](VkCommandBuffer commands) {
        check(brasa_cmd_step(context.get(), commands, step_seconds));
        check(brasa_cmd_probe(context.get(), commands));
        scenery.destroy(context.get());
    });
    const uint64_t retired = memory_of(context.get()).retired;
    EXPECT_GT(retired, mebibyte);
    for (int frame = 0; frame < 3; ++frame) {
        EXPECT_EQ(spy.live, live);
        EXPECT_EQ(memory_of(context.get()).total, before.total);
        check(brasa_begin_frame(context.get()));
    }
    EXPECT_EQ(memory_of(context.get()).total, before.total - retired);
    EXPECT_EQ(memory_of(context.get()).retired, 0U);
    EXPECT_EQ(spy.live["Pipeline"], live.at("Pipeline") - 1);

    // The context takes with it what is still waiting.
    const Scenery again(context.get());
    step(context.get());
    again.destroy(context.get());
    context.reset();
    expect_nothing_left(spy);
}

/// Runs `call` with each request that it makes refused in turn, and then undisturbed. Returns the refusals.
int refuse_each_request(Spy& spy, const std::function<brasa_result()>& call, const std::function<uint64_t()>& bytes) {
    // Kernels are kept once they are compiled, and a later attempt then asks for less.
    const auto resources = [&] {
        std::map<std::string, int> live = spy.live;
        std::erase_if(live, [](const auto& kind) { return kind.second == 0 || kind.first == "Pipeline"; });
        return live;
    };
    const auto before = std::tuple(resources(), spy.bytes_given, bytes());
    constexpr std::array failures{VK_ERROR_OUT_OF_DEVICE_MEMORY, VK_ERROR_OUT_OF_HOST_MEMORY};
    for (int successes = 0, refusals = 0;; ++refusals) {
        const int pipelines = spy.live["Pipeline"];
        brasa_result result = BRASA_OK;
        const std::function<void()> work = [&] { result = call(); };
        spy.errors.clear();
        spy.refuse_after(successes, failures[static_cast<size_t>(refusals % 2)]);
        spy.watch_heap(work);
        if (!spy.has_refused()) {
            EXPECT_EQ(result, BRASA_OK) << brasa_last_error();
            return refusals;
        }
        EXPECT_EQ(result, BRASA_ERROR_OUT_OF_MEMORY) << "after " << successes;
        EXPECT_THAT(spy.errors, ElementsAre(AllOf(HasSubstr("out of memory"), testing::StrEq(brasa_last_error()))));
        EXPECT_EQ(std::tuple(resources(), spy.bytes_given, bytes()), before) << brasa_last_error();
        if (testing::Test::HasFailure()) throw std::runtime_error("a refusal changed something");
        successes = spy.live["Pipeline"] == pipelines ? successes + 1 : std::max(successes - 4, 0);
    }
}

void expect_refusals_to_change_nothing(uint32_t flags, bool own_memory) {
    Spy spy;
    brasa_context_def def = spy.context_def(own_memory);
    def.flags = flags;
    def.frames_in_flight = 2;
    brasa_context* made = nullptr;
    const auto bytes = [&] { return brasa_device_bytes(made); };
    int refusals = refuse_each_request(
        spy, [&] { return brasa_create_context(&def, &made); }, bytes);
    Context context(made);
    const Scenery tried(made, [&](const Scenery::Call& call) { refusals += refuse_each_request(spy, call, bytes); });
    EXPECT_GT(refusals, 400);

    const Rig untroubled;
    const Scenery plain(untroubled.context());
    step(made);
    step(untroubled.context());
    for (size_t i = 0; i < plain.gases.size(); ++i) {
        const Fields fields(host::read_gas(device(), made, tried.gases[i]));
        EXPECT_GT(fields.peak(heat), 0.1F);
        EXPECT_TRUE(fields.snapshot == untroubled.read(plain.gases[i]).snapshot);
    }
    context.reset();
    expect_nothing_left(spy);
}

TEST(Host, EachAllocationMayFailAndThatChangesNothing) {
    expect_refusals_to_change_nothing(BRASA_CONTEXT_NO_RENDERER, false);
}

TEST(LongHost, TheSameWithTheRendererAndTheHostsAllocator) {
    expect_refusals_to_change_nothing(0, true);
}

TEST(Host, ALostDeviceIsReportedAndTeardownStillWorks) {
    Spy spy;
    Context context = make_context(spy.context_def(false));
    const Scenery scenery(context.get());
    spy.device_is_lost = true;
    const brasa_gas_def def = small_box();
    brasa_gas gas{};
    EXPECT_EQ(brasa_create_gas(context.get(), &def, &gas), BRASA_ERROR_DEVICE);
    EXPECT_THAT(spy.errors, ElementsAre(HasSubstr("the device was lost")));
    check(brasa_begin_frame(context.get()));
    scenery.destroy(context.get());
    context.reset();
    expect_nothing_left(spy);
}

TEST(Host, MemoryThatBreaksTheContractIsRefusedAndGivenBack) {
    Spy spy;
    brasa_context_def def = spy.context_def(true);
    def.flags = BRASA_CONTEXT_NO_RENDERER;
    Context context = make_context(def);
    const brasa_probe_def sensor = brasa_default_probe_def();
    const uint64_t before = brasa_device_bytes(context.get());
    brasa_probe probe{};
    spy.tamper = [](brasa_memory& memory) { ++memory.offset; };
    EXPECT_EQ(brasa_create_probe(context.get(), &sensor, &probe), BRASA_ERROR_ARGUMENT);
    spy.tamper = [](brasa_memory& memory) { memory.mapped = nullptr; };
    EXPECT_EQ(brasa_create_probe(context.get(), &sensor, &probe), BRASA_ERROR_ARGUMENT);
    EXPECT_THAT(spy.errors, ElementsAre(HasSubstr("no multiple of"), HasSubstr("not mapped")));
    EXPECT_EQ(brasa_device_bytes(context.get()), before);
    context.reset();
    expect_nothing_left(spy);
}

TEST(Host, PoolsAndBoxesShareOneBudget) {
    Spy spy;
    brasa_context_def def = spy.context_def(true);
    def.memory_budget = 104 * mebibyte;
    const Context context = make_context(def);
    const auto create = [&](const brasa_gas_def& gas) {
        brasa_gas made{};
        return brasa_create_gas(context.get(), &gas, &made);
    };

    // The world's brick_budget is ten times the cap.
    brasa_gas_def fine = unbounded_gas(0.1F);
    fine.detail = 2;
    EXPECT_EQ(create(unbounded_gas(0.1F)), BRASA_OK) << brasa_last_error();
    EXPECT_EQ(create(fine), BRASA_OK) << brasa_last_error();
    EXPECT_THAT(spy.warnings, ElementsAre(HasSubstr("pool of detail 1"), HasSubstr("pool of detail 2")));

    int boxes = 0;
    uint64_t held = 0;
    brasa_result result = BRASA_OK;
    for (; result == BRASA_OK; ++boxes) {
        held = brasa_device_bytes(context.get());
        result = create(small_box());
    }
    EXPECT_GT(boxes, 1);
    EXPECT_EQ(result, BRASA_ERROR_LIMIT);
    EXPECT_THAT(brasa_last_error(), HasSubstr("memory_budget of 104.0 MiB"));
    EXPECT_EQ(brasa_device_bytes(context.get()), held);
    EXPECT_THAT(spy.most_bytes_given, AllOf(testing::Le(def.memory_budget), testing::Gt(def.memory_budget * 3 / 4)));
    // Another gas in a pool that exists costs nothing.
    EXPECT_EQ(create(fine), BRASA_OK);
}

TEST(Host, ItIsWarnedOnceWhenAGasLosesBricks) {
    Spy spy;
    Rig rig = Rig::with([&](brasa_context_def& def) {
        def.on_message = spy.context_def(false).on_message;
        def.user = &spy;
    });
    check(set_brick_budget(rig.context(), 2));
    rig.add(inert(unbounded_gas(0.1F)));
    rig.add(smoker({0, 0, 0}, 0.3F));
    for (int frame = 0; frame < 2; ++frame) {
        rig.step();
        check(brasa_begin_frame(rig.context()));
    }
    EXPECT_THAT(spy.warnings, ElementsAre(HasSubstr("lost its least visible bricks")));
}

}  // namespace
}  // namespace brasa::test
