// Every function of the C API, with each of its arguments spoilt in turn.
#include <gmock/gmock.h>

#include <cstring>
#include <fstream>

#include "brasa/brasa_conformance.h"
#include "brasa/brasa_level.h"
#include "brasa/brasa_state.h"
#include "gas/rig.hpp"
#include "host/spy.hpp"
#include "host_kernels.hpp"
#include "support/device.hpp"
#include "support/resources.hpp"

namespace brasa::test {
namespace {

using testing::HasSubstr;

template <typename T>
concept Handle = requires(T handle) { handle.generation; };

template <typename T>
concept SizedPointer = requires(T pointer) { pointer->struct_size; };

template <typename T>
concept PlacedPointer = requires(T pointer) { pointer->position[0]; };

class Refusals : public testing::Test {
protected:
    /// `good` would succeed. Pointers become null, structs lose their size or their place, handles become none or
    /// stale, and times become NaN or negative.
    template <typename... Params>
    void spoil_each(const char* name, brasa_result (*function)(Params...), std::type_identity_t<Params>... good) {
        tried.insert(name);
        const std::tuple<Params...> args(good...);
        const auto spoil = [&]<size_t Index>(std::integral_constant<size_t, Index>) {
            auto changed = args;
            auto& arg = std::get<Index>(changed);
            spoil_one(arg, [&](brasa_result code) {
                SCOPED_TRACE(testing::Message() << name << ", argument " << Index);
                expect_refusal([&] { return std::apply(function, changed); }, code);
            });
        };
        [&]<size_t... Indices>(std::index_sequence<Indices...>) {
            (spoil(std::integral_constant<size_t, Indices>{}), ...);
        }(std::index_sequence_for<Params...>{});
    }

    template <typename T>
    static void spoil_one(T& arg, const std::function<void(brasa_result)>& attempt) {
        if constexpr (SizedPointer<T>) {
            const auto good = *arg;
            auto copy = good;
            arg = &copy;
            for (const uint32_t size : {0U, 0xcdcdcdcdU}) {
                copy.struct_size = size;
                attempt(BRASA_ERROR_ARGUMENT);
            }
            if constexpr (PlacedPointer<T>) {
                copy = good;
                copy.position[1] = NAN;
                attempt(BRASA_ERROR_ARGUMENT);
            }
            arg = nullptr;
        }
        if constexpr (std::is_pointer_v<T>) {
            arg = nullptr;
            attempt(BRASA_ERROR_ARGUMENT);
        } else if constexpr (Handle<T>) {
            for (const T bad : {T{}, T{arg.slot, arg.generation + 1}, T{UINT32_MAX, 1}}) {
                arg = bad;
                attempt(BRASA_ERROR_STALE_HANDLE);
            }
        } else if constexpr (std::is_same_v<T, float>) {
            for (const float bad : {NAN, -1.0F, INFINITY}) {
                arg = bad;
                attempt(BRASA_ERROR_ARGUMENT);
            }
        }
    }

    void expect_refusal(const std::function<brasa_result()>& call, brasa_result code, const char* cause = "") {
        brasa_get_param(static_cast<brasa_kind>(15), 0);
        const std::string older = brasa_last_error();
        spy.calls.clear();
        EXPECT_EQ(call(), code);
        EXPECT_THAT(brasa_last_error(), testing::AllOf(testing::StrNe(older), HasSubstr(cause)));
        EXPECT_THAT(spy.calls, testing::IsEmpty()) << "nothing may be recorded or made";
    }

    Spy spy;
    void spoil_backend_calls(const brasa_context_def& vulkan, brasa_context* context, brasa_gas gas);
    void spoil_host_calls(brasa_context* context, brasa_gas gas, brasa_light light);

    std::set<std::string> tried;
};

std::set<std::string> functions_that_return_a_result() {
    std::set<std::string> names;
    std::ifstream pinned(BRASA_ABI_FILE);
    const std::string prefix = "function brasa_result ";
    for (std::string line; std::getline(pinned, line);) {
        // The other libraries have tests of their own.
        const auto is_of = [&](const char* library) { return line.starts_with(prefix + "brasa_" + library); };
        if (is_of("") && std::ranges::none_of(std::array{"scene_", "opengl_", "assets_", "d3d11_"}, is_of))
            names.insert(line.substr(prefix.size(), line.find(" (") - prefix.size()));
    }
    return names;
}

#define SPOIL(function, ...) spoil_each(#function, function, __VA_ARGS__)

// Makes one for good, and then misuses its three functions.
#define SPOIL_OBJECT(kind, def)                           \
    brasa_##kind kind{};                                  \
    check(brasa_create_##kind(context, &(def), &(kind))); \
    SPOIL(brasa_create_##kind, context, &(def), &(kind)); \
    SPOIL(brasa_set_##kind, context, kind, &(def));       \
    SPOIL(brasa_destroy_##kind, context, kind)

void Refusals::spoil_backend_calls(const brasa_context_def& vulkan, brasa_context* context, brasa_gas gas) {
    brasa_backend backend{.struct_size = sizeof backend};
    SPOIL(brasa_create_vulkan_backend, &vulkan, &backend);
    SPOIL(brasa_get_backend, context, &backend);
    check(brasa_get_backend(context, &backend));
    const brasa_host_def host{.struct_size = sizeof host, .backend = &backend};
    brasa_context* unmade = nullptr;
    SPOIL(brasa_create_backend_context, &host, &unmade);
    const brasa_conformance_def suite{.struct_size = sizeof suite, .backend = &backend};
    SPOIL(brasa_check_backend, &suite);
    brasa_kernel_desc kernel{.struct_size = sizeof kernel};
    SPOIL(brasa_get_kernel, 0, &kernel);
    brasa_gas_storage storage{.struct_size = sizeof storage};
    SPOIL(brasa_get_gas_storage, context, gas, &storage);
    uint64_t bytes = 0;
    check(brasa_get_state_size(context, &bytes));
    const HostBuffer state(device(), bytes);
    device().run([&](VkCommandBuffer commands) {
        check(brasa_cmd_save_state_to(context, commands, state.resource(), state.bytes().data(), bytes));
        SPOIL(brasa_cmd_save_state_to, context, commands, state.resource(), state.bytes().data(), bytes);
        SPOIL(brasa_cmd_restore_state_from, context, commands, state.resource(), state.bytes().data(), bytes);
    });
    SPOIL(brasa_pack_state, state.bytes().data(), &bytes);
}

void Refusals::spoil_host_calls(brasa_context* context, brasa_gas gas, brasa_light light) {
    const brasa_space space{.struct_size = sizeof space};
    SPOIL(brasa_set_space, context, &space);
    brasa_space_matrices matrices{.struct_size = sizeof matrices};
    SPOIL(brasa_get_space_matrices, context, &matrices);
    check(brasa_get_space_matrices(context, &matrices));
    SPOIL(brasa_move_origin, context, matrices.moved);
    brasa_force_def force = brasa_default_force_def();
    SPOIL(brasa_place_def, context, BRASA_KIND_FORCE, &force, matrices.to_world);
    SPOIL(brasa_release_prepared, context);
    const brasa_camera_def eye = brasa_default_camera_def();
    const brasa_view sight{.struct_size = sizeof sight, .camera = &eye};
    const brasa_viewer viewer{sizeof viewer, 64, 64, &sight};
    SPOIL(brasa_set_viewers, context, &viewer, 1);
    SPOIL(brasa_set_time_budget, context, 1);
    brasa_time_report times{.struct_size = sizeof times};
    SPOIL(brasa_get_time_report, context, &times);
    brasa_copy copy{};
    check(brasa_create_copy(context, gas, matrices.to_world, &copy));
    SPOIL(brasa_create_copy, context, gas, matrices.to_world, &copy);
    SPOIL(brasa_set_copy_transform, context, copy, matrices.to_world);
    SPOIL(brasa_destroy_copy, context, copy);
    // Null is a good value for what these leave out.
    spoil_each(
        "brasa_set_gas_transform",
        +[](brasa_context* in, brasa_gas which) { return brasa_set_gas_transform(in, which, nullptr); }, context, gas);
    spoil_each(
        "brasa_prepare",
        +[](brasa_context* in, brasa_rehearse_callback rehearse) { return brasa_prepare(in, rehearse, nullptr); },
        context, [](void*, brasa_context*) { return BRASA_OK; });
    spoil_each(
        "brasa_set_fog",
        +[](brasa_context* in, float density) {
            const brasa_fog fog{.struct_size = sizeof fog, .density = density};
            return brasa_set_fog(in, &fog);
        },
        context, 1);
    spoil_each(
        "brasa_set_shadow_map",
        +[](brasa_context* in, brasa_light lamp) {
            const brasa_shadow_map map{.struct_size = sizeof map, .cascade_count = 1, .light = lamp, .image = 1};
            return brasa_set_shadow_map(in, &map);
        },
        context, light);
    spoil_each(
        "brasa_set_environment_map",
        +[](brasa_context* in, brasa_light lamp) { return brasa_set_environment_map(in, lamp, nullptr); }, context,
        light);

    const brasa_particles_def sparks = brasa_default_particles_def();
    SPOIL_OBJECT(particles, sparks);
    SPOIL(brasa_teleport_particles, context, particles);
    SPOIL(brasa_reset_particles, context, particles);
    SPOIL(brasa_set_particles_speed, context, particles, 1.0F);
    brasa_particle_storage ring{.struct_size = sizeof ring};
    SPOIL(brasa_get_particle_storage, context, particles, &ring);

    brasa_lit_scene lit{.struct_size = sizeof lit};
    SPOIL(brasa_get_lit_scene, context, &lit);
    check(brasa_get_lit_scene(context, &lit));
    device().run([&](VkCommandBuffer commands) {
        SPOIL(brasa_cmd_step_frame, context, commands, step_seconds, 2);
        SPOIL(brasa_cmd_warm_up_particles, context, commands, particles, step_seconds);
        brasa_shared_fields fields{.struct_size = sizeof fields};
        SPOIL(brasa_cmd_share_fields, context, commands, gas, &fields);
        const brasa_camera_def camera = brasa_default_camera_def();
        const brasa_view view{.struct_size = sizeof view, .camera = &camera};
        const brasa_draw_target target{.struct_size = sizeof target, .width = 1, .height = 1, .colour = lit.fields};
        SPOIL(brasa_cmd_draw, context, commands, &view, &target);
        const brasa_light_grid grid{sizeof grid, {1, 1, 1}, lit.fields, {0, 0, 0}, {1, 1, 1}};
        SPOIL(brasa_cmd_fill_light_grid, context, commands, &grid);
    });
}

TEST_F(Refusals, EveryFunctionRefusesEveryBadArgument) {
    const brasa_context_def host = spy.context_def(false);
    const Context owner = make_context(host);
    brasa_context* context = owner.get();
    brasa_context* unmade = nullptr;
    SPOIL(brasa_create_context, &host, &unmade);
    EXPECT_EQ(unmade, nullptr);

    const brasa_world_def world = brasa_default_world_def();
    SPOIL(brasa_set_world, context, &world);
    const brasa_renderer_def renderer = brasa_default_renderer_def();
    SPOIL(brasa_set_renderer, context, &renderer);
    const brasa_gas_def air = box_gas({16, 16, 16}, 0.1F);
    SPOIL_OBJECT(gas, air);
    brasa_liquid_def water = brasa_default_liquid_def();
    water.voxel_size = 0.25F;
    brasa_liquid liquid{};
    check(brasa_create_liquid(context, &water, &liquid));
    SPOIL(brasa_create_liquid, context, &water, &liquid);
    SPOIL(brasa_set_liquid, context, liquid, &water);
    brasa_liquid_status wet{.struct_size = sizeof wet};
    SPOIL(brasa_get_liquid_status, context, liquid, &wet);
    SPOIL(brasa_teleport_liquid, context, liquid);
    brasa_particle_storage flecks{.struct_size = sizeof flecks};
    device().run(
        [&](VkCommandBuffer commands) { SPOIL(brasa_cmd_list_white_water, context, commands, liquid, &flecks); });
    check(brasa_destroy_gas(context, liquid));
    const brasa_emitter_def source = burner({0, 0.8, 0}, 0.2F);
    SPOIL_OBJECT(emitter, source);
    brasa_collider_def ball = brasa_default_collider_def();
    ball.enabled = 0;
    SPOIL_OBJECT(collider, ball);
    const brasa_force_def gust = brasa_default_force_def();
    SPOIL_OBJECT(force, gust);
    const brasa_probe_def sensor = brasa_default_probe_def();
    SPOIL_OBJECT(probe, sensor);
    const brasa_light_def sun = brasa_default_light_def();
    SPOIL_OBJECT(light, sun);
    const brasa_volume_def cloud = brasa_default_volume_def();
    SPOIL_OBJECT(volume, cloud);
    const brasa_voxels voxels{.struct_size = sizeof voxels, .axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    SPOIL(brasa_set_volume_voxels, context, volume, &voxels);

    const std::array<float, 9> corners{0, 0, 0, 1, 0, 0, 0, 1, 0};
    const std::array<uint32_t, 3> triangle{0, 1, 2};
    brasa_mesh mesh{};
    check(brasa_create_mesh(context, corners.data(), 3, triangle.data(), 1, &mesh));
    SPOIL(brasa_create_mesh, context, corners.data(), 3, triangle.data(), 1, &mesh);
    SPOIL(brasa_set_mesh_positions, context, mesh, corners.data(), 3);
    SPOIL(brasa_destroy_mesh, context, mesh);
    brasa_shader shader{};
    check(brasa_create_shader(context, spirv::smoke_emitter.words.data(), spirv::smoke_emitter.words.size(), &shader));
    SPOIL(brasa_create_shader, context, spirv::smoke_emitter.words.data(), spirv::smoke_emitter.words.size(), &shader);
    SPOIL(brasa_destroy_shader, context, shader);

    SPOIL(brasa_pause_gas, context, gas, 1);
    SPOIL(brasa_set_gas_speed, context, gas, 1.0F);
    SPOIL(brasa_reset_gas, context, gas);
    SPOIL(brasa_begin_frame, context);
    SPOIL(brasa_teleport_emitter, context, emitter);
    SPOIL(brasa_teleport_collider, context, collider);
    SPOIL(brasa_refuel_collider, context, collider);
    brasa_burn_status burnt{.struct_size = sizeof burnt};
    SPOIL(brasa_get_burn_status, context, collider, &burnt);
    SPOIL(brasa_teleport_force, context, force);
    brasa_camera_def camera = brasa_default_camera_def();
    device().run([&](VkCommandBuffer commands) {
        check(brasa_cmd_step(context, commands, step_seconds));
        SPOIL(brasa_cmd_step, context, commands, step_seconds);
        SPOIL(brasa_cmd_warm_up, context, commands, gas, step_seconds);
        SPOIL(brasa_cmd_probe, context, commands);
        SPOIL(brasa_discard_commands, context, commands);
        brasa_sample_resources shared{.struct_size = sizeof shared};
        SPOIL(brasa_cmd_share_gas, context, commands, gas, &shared);
        SPOIL(brasa_cmd_light, context, commands, &camera);

        // Any view will do, since nothing may be recorded.
        brasa_gas_fields fields{.struct_size = sizeof fields};
        check(brasa_get_gas_fields(context, gas, &fields));
        SPOIL(brasa_get_gas_fields, context, gas, &fields);
        const brasa_render_target target{
            .struct_size = sizeof target, .width = 1, .height = 1, .colour = fields.scalars_view};
        SPOIL(brasa_cmd_render, context, commands, &camera, &target);
        const brasa_light_volume lit{sizeof lit, {1, 1, 1}, fields.scalars_view, {0, 0, 0}, {1, 1, 1}};
        SPOIL(brasa_cmd_fill_light_volume, context, commands, &lit);
    });
    uint64_t bytes = 0;
    check(brasa_get_state_size(context, &bytes));
    SPOIL(brasa_get_state_size, context, &bytes);
    const HostBuffer state(device(), bytes);
    device().run([&](VkCommandBuffer commands) {
        check(brasa_cmd_save_state(context, commands, state.handle(), state.bytes().data(), bytes));
        SPOIL(brasa_cmd_save_state, context, commands, state.handle(), state.bytes().data(), bytes);
        SPOIL(brasa_cmd_restore_state, context, commands, state.handle(), state.bytes().data(), bytes);
    });
    brasa_gas_status status{.struct_size = sizeof status};
    SPOIL(brasa_get_gas_status, context, gas, &status);
    brasa_reading reading{.struct_size = sizeof reading};
    SPOIL(brasa_read_probe, context, probe, &reading);
    brasa_memory_report report{.struct_size = sizeof report};
    SPOIL(brasa_get_memory_report, context, &report);
    brasa_trace_resources traced{.struct_size = sizeof traced};
    SPOIL(brasa_get_trace_resources, context, &traced);
    SPOIL(brasa_init_def, BRASA_KIND_CAMERA, &camera, sizeof camera);
    SPOIL(brasa_check_def, BRASA_KIND_CAMERA, &camera);
    brasa_force_def fitted = brasa_default_force_def();
    SPOIL(brasa_fit_def, BRASA_KIND_FORCE, &fitted, BRASA_EFFECT_FIRE, 1, 0);
    // A shutter may open in the past, so only the time at which it closes is spoilt.
    const auto close_shutter = +[](brasa_context* own, float time) { return brasa_set_shutter(own, 0, time); };
    spoil_each("brasa_set_shutter", close_shutter, context, 0.01F);
    expect_refusal([&] { return brasa_set_shutter(context, NAN, 0); }, BRASA_ERROR_ARGUMENT, "shutter");
    brasa_device_needs needs{.struct_size = sizeof needs};
    const auto needs_of = +[](PFN_vkGetInstanceProcAddr loader, VkInstance instance, brasa_device_needs* place) {
        return brasa_get_device_needs(loader, instance, device().physical_device(), place);
    };
    spoil_each("brasa_get_device_needs", needs_of, vkGetInstanceProcAddr, host.instance, &needs);
    spoil_backend_calls(host, context, gas);
    spoil_host_calls(context, gas, light);

    EXPECT_THAT(tried, testing::ContainerEq(functions_that_return_a_result()));
    // It was not paused, reset, stepped or destroyed by any of that.
    device().run([&](VkCommandBuffer commands) { check(brasa_cmd_step(context, commands, step_seconds)); });
    check(brasa_get_gas_status(context, gas, &status));
    EXPECT_NEAR(status.age, 2 * step_seconds, 1e-6);
}

TEST_F(Refusals, ABadContextDefIsNamed) {
    const auto refusal = [&](const std::function<void(brasa_context_def&)>& change, const char* cause) {
        brasa_context_def def = spy.context_def(true);
        change(def);
        brasa_context* context = nullptr;
        expect_refusal([&] { return brasa_create_context(&def, &context); }, BRASA_ERROR_ARGUMENT, cause);
        EXPECT_THAT(std::exchange(spy.errors, {}), testing::ElementsAre(HasSubstr(cause)));
    };
    refusal([](auto& def) { def.device = VK_NULL_HANDLE; }, "needs get_instance_proc_addr");
    refusal([](auto& def) { def.flags = 64; }, "flags is 64");
    refusal([](auto& def) { def.frames_in_flight = 17; }, "frames_in_flight is 17");
    refusal([](auto& def) { def.on_free = nullptr; }, "together");
    refusal([](auto& def) { def.reader_stages = VK_PIPELINE_STAGE_HOST_BIT; }, "reader_stages");
    const VkAllocationCallbacks empty{};
    refusal([&](auto& def) { def.allocation_callbacks = &empty; }, "pfnAllocation");
}

TEST_F(Refusals, FunctionsWithNoResultSurviveNulls) {
    brasa_destroy_context(nullptr);
    EXPECT_EQ(brasa_device_bytes(nullptr), 0U);
    EXPECT_EQ(brasa_brick_budget_for(nullptr), 0);
    EXPECT_THAT(brasa_last_error(), HasSubstr("gas def is null"));
    EXPECT_EQ(brasa_get_param(BRASA_KIND_PROBE, 3), nullptr);
}

TEST_F(Refusals, AFlatProbeAndADeadTargetAreRefused) {
    Rig rig;
    brasa_probe_def def = brasa_default_probe_def();
    brasa_probe probe{};
    const auto create = [&] { return brasa_create_probe(rig.context(), &def, &probe); };
    put(def.size, {1, 0, 1});
    expect_refusal(create, BRASA_ERROR_ARGUMENT, "all zeros for a point");
    put(def.size, vec3(0));
    def.target = {3, 1};
    expect_refusal(create, BRASA_ERROR_STALE_HANDLE, "gas handle is stale");
}

TEST_F(Refusals, ANewerBinarysStructKeepsWhatThisLibraryDoesNotKnow) {
    const Rig rig;
    struct {
        brasa_memory_report known;
        uint64_t later;
    } newer{{.struct_size = sizeof newer}, 77};
    EXPECT_EQ(brasa_get_memory_report(rig.context(), &newer.known), BRASA_OK);
    EXPECT_EQ(newer.known.total, brasa_device_bytes(rig.context()));
    EXPECT_EQ(newer.known.struct_size, sizeof newer);
    EXPECT_EQ(newer.later, 77U);
}

}  // namespace
}  // namespace brasa::test
