#include "gpu/device.hpp"

#include "base/structs.hpp"
#include "gpu/shared.h"

namespace brasa::gpu {
namespace {

static_assert(SLOT_COUNT == BRASA_MAX_BINDINGS && PUSH_BYTES == BRASA_MAX_ARGUMENT_BYTES);

constexpr uint32_t threads_needed = 512;

brasa_backend checked_backend(const brasa_backend* theirs) {
    brasa_backend table = import_struct(theirs, "the back end", SIZE_THROUGH(brasa_backend, release));
#define REQUIRE(member) \
    if (!table.member) fail(BRASA_ERROR_ARGUMENT, "the back end has no " #member)
    REQUIRE(create_buffer);
    REQUIRE(create_image);
    REQUIRE(create_kernel);
    REQUIRE(destroy);
    REQUIRE(upload);
    REQUIRE(fill);
    REQUIRE(copy);
    REQUIRE(dispatch);
    REQUIRE(read_back);
    REQUIRE(max_buffer_bytes);
    REQUIRE(max_image_2d);
    REQUIRE(max_image_3d);
#undef REQUIRE
    if (table.device_name == nullptr) table.device_name = "the device";
    if (table.max_group_threads < threads_needed) {
        fail(BRASA_ERROR_DEVICE, "{} allows {} threads in a workgroup, and {} are needed", table.device_name,
             table.max_group_threads, threads_needed);
    }
    return table;
}

}  // namespace

Device::Device(const brasa_host_def& def, std::shared_ptr<Store> store)
    : def_(def),
      backend_(checked_backend(def.backend)),
      store_(store ? std::move(store) : std::make_shared<Store>(backend_)) {
    def_.backend = &backend_;
}

uint32_t Device::widest_group() const {
    // A CPU runs a workgroup's threads in turn, so more of them only add barrier work.
    if (has(BRASA_BACKEND_CPU)) return threads_needed / 2;
    return backend_.max_group_threads >= 2 * threads_needed ? 2 * threads_needed : threads_needed;
}

Kernel Device::kernel(Spirv code, const Constants& constants) {
    bool is_compiled = false;
    CompiledKernel* kernel = store_->find(code, constants, is_compiled);
    if (!is_compiled) store_->set(*kernel, compile(reflect(code, &constants)));
    return kernel;
}

CompiledKernel Device::compile(const brasa_kernel_desc& desc) const {
    CompiledKernel kernel{.desc = desc};
    check(backend_.create_kernel(backend_.user, &desc, &kernel.handle), "compiling a kernel");
    if (kernel.handle == 0) fail(BRASA_ERROR_ARGUMENT, "the back end gave no kernel, yet no error");
    kernel.desc.spirv = nullptr;
    return kernel;
}

void Device::check(brasa_result result, const char* doing) const {
    if (result == BRASA_OK) return;
    const char* cause = backend_.last_error != nullptr ? backend_.last_error(backend_.user) : nullptr;
    fail(result, "{} while {}", cause != nullptr ? cause : "the back end failed", doing);
}

void Device::end_frame(uint32_t pending) const {
    if (backend_.end_frame != nullptr) check(backend_.end_frame(backend_.user, pending), "ending a frame");
}

void Device::tell(brasa_severity severity, const char* message) const {
    if (def_.on_message != nullptr) def_.on_message(def_.user, severity, message);
}

}  // namespace brasa::gpu
