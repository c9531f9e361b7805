// The calls that make a context, and describe it.
#include "api/context.hpp"

#include "api/structs.hpp"
#include "world/sizing.hpp"

namespace api = brasa::api;
using brasa::fail;
using brasa::import_def;
using brasa::api::export_struct;
using brasa::api::import_struct;
using brasa::api::required;
using brasa::api::with_context;

namespace {

constexpr std::array<const char*, 1> device_extensions{BRASA_DEVICE_EXTENSION};

void check_context_def(const brasa_context_def& def) {
    if (def.get_instance_proc_addr == nullptr || def.instance == VK_NULL_HANDLE ||
        def.physical_device == VK_NULL_HANDLE || def.device == VK_NULL_HANDLE) {
        fail(BRASA_ERROR_ARGUMENT,
             "the context def needs get_instance_proc_addr, instance, physical_device and device");
    }
    // An unknown feature is only an offer, but an unknown flag asks for something.
    if ((def.flags & ~uint32_t{BRASA_CONTEXT_NO_RENDERER}) != 0) {
        fail(BRASA_ERROR_ARGUMENT, "flags is {}, which holds a flag that this library lacks", def.flags);
    }
    if (def.frames_in_flight > BRASA_MAX_FRAMES_IN_FLIGHT) {
        fail(BRASA_ERROR_ARGUMENT, "frames_in_flight is {}, outside its range of 0 to {}", def.frames_in_flight,
             BRASA_MAX_FRAMES_IN_FLIGHT);
    }
    if ((def.on_allocate == nullptr) != (def.on_free == nullptr)) {
        fail(BRASA_ERROR_ARGUMENT, "on_allocate and on_free must be given together");
    }
    const VkAllocationCallbacks* heap = def.allocation_callbacks;
    if (heap != nullptr &&
        (heap->pfnAllocation == nullptr || heap->pfnReallocation == nullptr || heap->pfnFree == nullptr)) {
        fail(BRASA_ERROR_ARGUMENT, "allocation_callbacks needs pfnAllocation, pfnReallocation and pfnFree");
    }
    if ((def.reader_stages & VK_PIPELINE_STAGE_HOST_BIT) != 0) {
        fail(BRASA_ERROR_ARGUMENT, "reader_stages holds the host's stage, which runs no shader");
    }
}

}  // namespace

uint32_t brasa_version() {
    return BRASA_VERSION;
}

brasa_result brasa_get_device_needs(PFN_vkGetInstanceProcAddr get_instance_proc_addr, VkInstance instance,
                                    VkPhysicalDevice physical_device, brasa_device_needs* needs) {
    return api::guarded([&] {
        brasa_device_needs ours{.api_version = VK_API_VERSION_1_2,
                                .queue_flags = VK_QUEUE_COMPUTE_BIT,
                                .extension_count = device_extensions.size(),
                                .extensions = device_extensions.data(),
                                .features = BRASA_FEATURE_SAMPLER_FILTER_MINMAX};
        if (physical_device != VK_NULL_HANDLE) {
            if (get_instance_proc_addr == nullptr || instance == VK_NULL_HANDLE) {
                fail(BRASA_ERROR_ARGUMENT, "a physical device needs get_instance_proc_addr and its instance");
            }
            ours.features = brasa::gpu::check_physical_device({.get_instance_proc_addr = get_instance_proc_addr,
                                                               .instance = instance,
                                                               .physical_device = physical_device});
        }
        export_struct(ours, needs, "the needs", SIZE_THROUGH(brasa_device_needs, features));
    });
}

brasa_result brasa_create_context(const brasa_context_def* def, brasa_context** context) {
    brasa_context_def ours{};
    const brasa_result result = api::guarded([&] {
        ours = import_struct(def, "the context def", offsetof(brasa_context_def, user) + sizeof(void*));
        brasa_context*& made = required(context, "the place for the context");
        check_context_def(ours);
        made = std::make_unique<brasa_context>(ours).release();
    });
    return api::announced(ours, result);
}

void brasa_destroy_context(brasa_context* context) {
    const std::unique_ptr<brasa_context> owned(context);
}

brasa_result brasa_get_memory_report(brasa_context* context, brasa_memory_report* report) {
    return with_context(context, [&](brasa_context& self) {
        export_struct(self.device.memory().report(), report, "the report", SIZE_THROUGH(brasa_memory_report, retired));
    });
}

uint64_t brasa_device_bytes(const brasa_context* context) {
    return context != nullptr ? context->device.bytes_held() : 0;
}

float brasa_brick_budget_for(const brasa_gas_def* def) {
    float budget = 0;
    api::guarded([&] { budget = brasa::world::brick_budget_for(import_def(def)); });
    return budget;
}
