// The calls that make a context on a Vulkan device.
#include "api/context.hpp"

#include "backends/vulkan/backend.hpp"

namespace api = brasa::api;
namespace vulkan = brasa::vulkan;
using brasa::fail;

namespace {

constexpr std::array<const char*, 1> device_extensions{BRASA_DEVICE_EXTENSION};

brasa_context_def import_context_def(const brasa_context_def* def) {
    return brasa::import_struct(def, "the context def", offsetof(brasa_context_def, user) + sizeof(void*));
}

void check_context_def(const brasa_context_def& def) {
    if (def.get_instance_proc_addr == nullptr || def.instance == VK_NULL_HANDLE ||
        def.physical_device == VK_NULL_HANDLE || def.device == VK_NULL_HANDLE) {
        fail(BRASA_ERROR_ARGUMENT,
             "the context def needs get_instance_proc_addr, instance, physical_device and device");
    }
    if ((def.on_allocate == nullptr) != (def.on_free == nullptr))
        fail(BRASA_ERROR_ARGUMENT, "on_allocate and on_free must be given together");
    const VkAllocationCallbacks* heap = def.allocation_callbacks;
    if (heap != nullptr &&
        (heap->pfnAllocation == nullptr || heap->pfnReallocation == nullptr || heap->pfnFree == nullptr))
        fail(BRASA_ERROR_ARGUMENT, "allocation_callbacks needs pfnAllocation, pfnReallocation and pfnFree");
    if ((def.reader_stages & VK_PIPELINE_STAGE_HOST_BIT) != 0)
        fail(BRASA_ERROR_ARGUMENT, "reader_stages holds the host's stage, which runs no shader");
}

const brasa_context_def& def_in(void* backend) {
    return static_cast<vulkan::Backend*>(backend)->device.def;
}

/// Its callbacks pass their calls on to those of the Vulkan def, which the back end keeps.
brasa_host_def host_def_for(const brasa_context_def& def, const brasa_backend& backend) {
    brasa_host_def host{.flags = def.flags,
                        .backend = &backend,
                        .frames_in_flight = def.frames_in_flight,
                        .memory_budget = def.memory_budget,
                        .user = backend.user};
    if (def.on_message != nullptr) {
        host.on_message = [](void* user, brasa_severity severity, const char* message) {
            def_in(user).on_message(def_in(user).user, severity, message);
        };
    }
    if (def.on_pass != nullptr) {
        host.on_pass = [](void* user, brasa_commands commands, const char* pass) {
            def_in(user).on_pass(def_in(user).user, static_cast<VkCommandBuffer>(commands), pass);
        };
    }
    if (def.on_wait != nullptr) {
        host.on_wait = [](void* user, brasa_commands commands) {
            const VkResult result = def_in(user).on_wait(def_in(user).user, static_cast<VkCommandBuffer>(commands));
            return api::guarded([&] { vulkan::check(result); });
        };
    }
    return host;
}

}  // namespace

brasa_result brasa_get_device_needs(PFN_vkGetInstanceProcAddr get_instance_proc_addr, VkInstance instance,
                                    VkPhysicalDevice physical_device, brasa_device_needs* needs) {
    return api::guarded([&] {
        vulkan::Offer offer{.features = BRASA_FEATURE_SAMPLER_FILTER_MINMAX, .has_push_descriptors = true};
        if (physical_device != VK_NULL_HANDLE) {
            if (get_instance_proc_addr == nullptr || instance == VK_NULL_HANDLE)
                fail(BRASA_ERROR_ARGUMENT, "a physical device needs get_instance_proc_addr and its instance");
            offer = vulkan::check_physical_device({.get_instance_proc_addr = get_instance_proc_addr,
                                                   .instance = instance,
                                                   .physical_device = physical_device});
        }
        brasa::export_struct(
            brasa_device_needs{.api_version = offer.features != 0 ? VK_API_VERSION_1_2 : VK_API_VERSION_1_1,
                               .queue_flags = VK_QUEUE_COMPUTE_BIT,
                               .extension_count = offer.has_push_descriptors ? 1U : 0U,
                               .extensions = device_extensions.data(),
                               .features = offer.features},
            needs, "the needs", SIZE_THROUGH(brasa_device_needs, features));
    });
}

brasa_result brasa_create_vulkan_backend(const brasa_context_def* def, brasa_backend* backend) {
    return api::guarded([&] {
        constexpr size_t first_size = SIZE_THROUGH(brasa_backend, release);
        const brasa_context_def ours = import_context_def(def);
        check_context_def(ours);
        brasa::shared_size(backend, "the back end", first_size);
        brasa::export_struct(vulkan::Backend::create(ours), backend, "the back end", first_size);
    });
}

brasa_result brasa_create_context(const brasa_context_def* def, brasa_context** context) {
    brasa_context_def ours{};
    brasa_backend backend{};
    const brasa_result result = api::guarded([&] {
        ours = import_context_def(def);
        brasa_context*& made = brasa::required(context, "the place for the context");
        check_context_def(ours);
        api::check_settings(ours.flags, ours.frames_in_flight);
        backend = vulkan::Backend::create(ours);
        made = std::make_unique<brasa_context>(host_def_for(ours, backend)).release();
    });
    if (result != BRASA_OK && backend.release != nullptr) backend.release(backend.user);
    return api::announced(ours.on_message, ours.user, result);
}
