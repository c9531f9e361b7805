// The calls of brasa_opengl.h.
#include "backends/opengl/backend.hpp"
#include "base/structs.hpp"

namespace {

thread_local brasa::Message last_error{};

}  // namespace

brasa_result brasa_opengl_create_backend(brasa_opengl_loader loader, brasa_backend* backend) {
    return brasa::guarded(last_error, [&] {
        constexpr size_t first_size = SIZE_THROUGH(brasa_backend, release);
        if (loader == nullptr) brasa::fail(BRASA_ERROR_ARGUMENT, "the loader is null");
        brasa::shared_size(backend, "the back end", first_size);
        brasa::export_struct(brasa::opengl::Backend::create(loader), backend, "the back end", first_size);
    });
}

const char* brasa_opengl_last_error() {
    return last_error.data();
}
