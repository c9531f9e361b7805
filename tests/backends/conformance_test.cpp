// The conformance suite, on each back end that is shipped and on some that a host might write.
#include <gmock/gmock.h>

#include "backends/render_graph.hpp"
#include "brasa/brasa_conformance.h"
#include "gas/rig.hpp"
#include "support/device.hpp"

namespace brasa::test {
namespace {

using testing::HasSubstr;

struct Outcome {
    brasa_result result = BRASA_OK;
    std::map<std::string, double> values;
};

Outcome run_suite(host::Device& on, const brasa_backend& backend) {
    struct Host {
        host::Device& device;
        brasa_commands commands;
        Outcome outcome;
    } host{on};
    const brasa_conformance_def def{
        .struct_size = sizeof def,
        .backend = &backend,
        .user = &host,
        .begin = [](void* user) { return static_cast<Host*>(user)->commands; },
        .submit_and_wait = [](void* user,
                              brasa_commands) { return static_cast<Host*>(user)->device.flush(), BRASA_OK; },
        .on_check =
            [](void* user, const brasa_check* check) {
                static_cast<Host*>(user)->outcome.values[check->name] = check->value;
                std::printf("%-14s %.5g %s\n", check->name, check->value, check->error != nullptr ? check->error : "");
            }};
    on.run([&](brasa_commands commands) {
        host.commands = commands;
        host.outcome.result = brasa_check_backend(&def);
    });
    return host.outcome;
}

Outcome expect_to_conform(host::Device& on) {
    Outcome outcome = run_suite(on, *on.host_def().backend);
    EXPECT_EQ(outcome.result, BRASA_OK) << brasa_last_error();
    EXPECT_EQ(outcome.values.size(), 11);
    return outcome;
}

TEST(Conformance, VulkanAndOpenglPassAndTheirPlumesAgree) {
    Outcome vulkan = expect_to_conform(device());
    Outcome opengl = expect_to_conform(*host::open_device(validated({.api = host::Api::opengl})));
    for (const char* figure : {"plume rise", "plume mass"})
        EXPECT_NEAR(opengl.values[figure] / vulkan.values[figure], 1, 0.05) << figure;
}

TEST(Conformance, VulkanOneOnePassesWithoutPushDescriptors) {
    host::VulkanDevice plain(validated({.minimal = true}));
    ASSERT_EQ(vkGetDeviceProcAddr(plain.handle(), "vkCmdPushDescriptorSetKHR"), nullptr);
    expect_to_conform(plain);
}

TEST(Conformance, ARenderGraphPassesWithItsOwnBarriersAndLateReadBacks) {
    const RenderGraph graph(*device().host_def().backend);
    EXPECT_EQ(run_suite(device(), graph.table).result, BRASA_OK) << brasa_last_error();
}

TEST(Conformance, ABackEndThatMixesUpItsSamplersFails) {
    static const brasa_backend real = *device().host_def().backend;
    brasa_backend broken = real;
    broken.dispatch = [](void* user, brasa_commands commands, const brasa_dispatch* dispatch) {
        std::vector bindings(dispatch->bindings, dispatch->bindings + dispatch->binding_count);
        for (brasa_binding& binding : bindings) binding.sampler = BRASA_SAMPLER_NEAREST;
        brasa_dispatch changed = *dispatch;
        changed.bindings = bindings.data();
        return real.dispatch(user, commands, &changed);
    };
    EXPECT_EQ(run_suite(device(), broken).result, BRASA_ERROR_DEVICE);
    EXPECT_THAT(brasa_last_error(), HasSubstr("outside"));
}

TEST(Backend, ATableWithAGapIsRefusedByName) {
    brasa_backend backend = *device().host_def().backend;
    backend.fill = nullptr;
    const brasa_host_def def{.struct_size = sizeof def, .backend = &backend};
    brasa_context* context = nullptr;
    EXPECT_EQ(brasa_create_backend_context(&def, &context), BRASA_ERROR_ARGUMENT);
    EXPECT_THAT(brasa_last_error(), HasSubstr("has no fill"));
}

TEST(Backend, TheContextReleasesItOnceAndVulkansCallsRefuseAnother) {
    RenderGraph graph(*device().host_def().backend);
    static int releases = 0;
    graph.table.release = [](void*) { ++releases; };
    {
        const Context context =
            make_context(brasa_host_def{.struct_size = sizeof(brasa_host_def), .backend = &graph.table});
        brasa_trace_resources resources{.struct_size = sizeof resources};
        EXPECT_EQ(brasa_get_trace_resources(context.get(), &resources), BRASA_ERROR_ARGUMENT);
        EXPECT_THAT(brasa_last_error(), HasSubstr("Vulkan back end"));
        EXPECT_EQ(releases, 0);
    }
    EXPECT_EQ(releases, 1);
}

/// A jet whose substeps follow its measured speed, in a pool whose bricks are counted.
brasa_gas_status play_jet(host::Device& on, const brasa_backend& backend) {
    const Context context = make_context(brasa_host_def{.struct_size = sizeof(brasa_host_def),
                                                        .flags = BRASA_CONTEXT_NO_RENDERER,
                                                        .backend = &backend,
                                                        .frames_in_flight = 2});
    brasa_world_def world = brasa_default_world_def();
    world.brick_budget = 16;
    world.gravity[1] = -1000;
    check(brasa_set_world(context.get(), &world));
    brasa_gas_def def = box_gas(glm::ivec3(16, 48, 16), 0.03F);
    def.storage = BRASA_STORAGE_BRICKS;
    brasa_gas gas{};
    check(brasa_create_gas(context.get(), &def, &gas));
    const brasa_emitter_def fire = burner({0, 0.15F, 0}, 0.1F);
    brasa_emitter emitter{};
    check(brasa_create_emitter(context.get(), &fire, &emitter));
    for (int frame = 0; frame < 6; ++frame) {
        check(brasa_begin_frame(context.get()));
        on.run([&](brasa_commands commands) { check(brasa_cmd_step(context.get(), commands, step_seconds)); });
    }
    brasa_gas_status status{.struct_size = sizeof status};
    check(brasa_get_gas_status(context.get(), gas, &status));
    return status;
}

TEST(Backend, SpeedsAndCountsArriveThroughLateReadBacks) {
    const brasa_gas_status direct = play_jet(device(), *device().host_def().backend);
    const RenderGraph graph(*device().host_def().backend);
    const brasa_gas_status late = play_jet(device(), graph.table);
    EXPECT_GT(direct.substeps, 1);
    EXPECT_EQ(late.substeps, direct.substeps);
    EXPECT_GT(late.live_bricks, 0);
}

}  // namespace
}  // namespace brasa::test
