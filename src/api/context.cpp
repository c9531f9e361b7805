// The calls that make a context, and describe it.
#include "api/context.hpp"

#include "library_kernels.hpp"
#include "world/sizing.hpp"

namespace api = brasa::api;
using brasa::export_struct;
using brasa::fail;
using brasa::import_def;
using brasa::import_struct;
using brasa::required;
using brasa::api::with_context;

void api::check_settings(uint32_t flags, uint32_t frames_in_flight) {
    if ((flags & ~uint32_t{BRASA_CONTEXT_NO_RENDERER | BRASA_CONTEXT_GAS_DEPTH}) != 0) {
        fail(BRASA_ERROR_ARGUMENT, "flags is {}, which holds a flag that this library lacks", flags);
    }
    if (frames_in_flight > BRASA_MAX_FRAMES_IN_FLIGHT) {
        fail(BRASA_ERROR_ARGUMENT, "frames_in_flight is {}, outside its range of 0 to {}", frames_in_flight,
             BRASA_MAX_FRAMES_IN_FLIGHT);
    }
}

uint32_t brasa_version() {
    return BRASA_VERSION;
}

brasa_result brasa_create_backend_context(const brasa_host_def* def, brasa_context** context) {
    brasa_host_def ours{};
    const brasa_result result = api::guarded([&] {
        ours = import_struct(def, "the host def", SIZE_THROUGH(brasa_host_def, on_wait));
        brasa_context*& made = required(context, "the place for the context");
        api::check_settings(ours.flags, ours.frames_in_flight);
        made = std::make_unique<brasa_context>(ours).release();
    });
    return api::announced(ours.on_message, ours.user, result);
}

brasa_result brasa_get_backend(brasa_context* context, brasa_backend* backend) {
    return with_context(context, [&](brasa_context& self) {
        brasa_backend table = self.device.backend();
        table.release = nullptr;
        export_struct(table, backend, "the back end", SIZE_THROUGH(brasa_backend, release));
    });
}

void brasa_destroy_context(brasa_context* context) {
    if (context == nullptr || context->device.memory().is_rehearsal()) return;
    const brasa_backend backend = context->device.backend();
    delete context;
    if (backend.release != nullptr) backend.release(backend.user);
}

brasa_result brasa_prepare(brasa_context* context, brasa_rehearse_callback rehearse, void* user) {
    brasa_result rehearsed = BRASA_OK;
    // This may be another thread, so it reads only what never changes, and tells the host's callback nothing.
    const brasa_result result = api::guarded([&] {
        const brasa::gpu::Device& device = required(context, "the context").device;
        if (rehearse == nullptr) fail(BRASA_ERROR_ARGUMENT, "the callback is null");
        const brasa_host_def& def = device.def();
        const auto rehearsal = std::make_unique<brasa_context>(brasa_host_def{.flags = def.flags,
                                                                              .backend = def.backend,
                                                                              .frames_in_flight = def.frames_in_flight,
                                                                              .memory_budget = def.memory_budget},
                                                               device.store());
        rehearsal->device.memory().begin_rehearsal();
        rehearsed = rehearse(user, rehearsal.get());
        if (rehearsed != BRASA_OK) return;
        rehearsal->renderer.prepare_atlas();
        device.store()->is_prepared = true;
    });
    return result != BRASA_OK ? result : rehearsed;
}

brasa_result brasa_release_prepared(brasa_context* context) {
    return with_context(context, [&](brasa_context& self) {
        self.device.store()->release();
        self.renderer.provide();
    });
}

uint32_t brasa_get_kernel_count() {
    return static_cast<uint32_t>(brasa::spirv::library_kernels.size());
}

brasa_result brasa_get_kernel(uint32_t index, brasa_kernel_desc* desc) {
    return api::guarded([&] {
        if (index >= brasa_get_kernel_count())
            fail(BRASA_ERROR_ARGUMENT, "there is no kernel {}: the library has {}", index, brasa_get_kernel_count());
        export_struct(brasa::gpu::reflect(*brasa::spirv::library_kernels[index], nullptr), desc, "the kernel desc",
                      SIZE_THROUGH(brasa_kernel_desc, bindings));
    });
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
