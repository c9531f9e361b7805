// The calls of brasa_d3d11.h.
#include "backends/d3d11/backend.hpp"
#include "base/structs.hpp"

namespace {

thread_local brasa::Message last_error{};

}  // namespace

brasa_result brasa_d3d11_create_backend(const brasa_d3d11_def* def, brasa_backend* backend) {
    return brasa::guarded(last_error, [&] {
        constexpr size_t first_size = SIZE_THROUGH(brasa_backend, release);
        const auto ours = brasa::import_struct(def, "the def", SIZE_THROUGH(brasa_d3d11_def, compile));
        brasa::required(ours.device, "the device");
        brasa::shared_size(backend, "the back end", first_size);
        brasa::export_struct(brasa::d3d11::Backend::create(ours), backend, "the back end", first_size);
    });
}

const char* brasa_d3d11_last_error() {
    return last_error.data();
}
