#include "api/guard.hpp"

#include <array>
#include <cstdio>
#include <new>

namespace brasa::api {
namespace {

// Fixed, so that reporting a lack of memory needs none.
thread_local std::array<char, 1024> last_error{};

brasa_result report(brasa_result code, const char* message) {
    static_cast<void>(std::snprintf(last_error.data(), last_error.size(), "%s", message));
    return code;
}

}  // namespace

brasa_result report_exception() noexcept {
    try {
        throw;
    } catch (const Error& error) {
        return report(error.code(), error.what());
    } catch (const std::bad_alloc&) {
        return report(BRASA_ERROR_OUT_OF_MEMORY, "the host is out of memory");
    } catch (const std::exception& error) {
        return report(BRASA_ERROR_INTERNAL, error.what());
    } catch (...) {
        return report(BRASA_ERROR_INTERNAL, "a callback threw an exception");
    }
}

brasa_result announced(const brasa_context_def& host, brasa_result result) noexcept {
    if (result == BRASA_OK || host.on_message == nullptr) return result;
    try {
        host.on_message(host.user, BRASA_SEVERITY_ERROR, last_error.data());
    } catch (...) {
        // The call has failed already, and for a better reason.
    }
    return result;
}

}  // namespace brasa::api

const char* brasa_last_error() {
    return brasa::api::last_error.data();
}
