#pragma once

#include "base/error.hpp"

namespace brasa::api {

/// Keeps the message of the exception in flight for brasa_last_error(), and returns its code.
brasa_result report_exception() noexcept;

/// Passes a failure's message on to the host's callback, and returns `result`.
brasa_result announced(const brasa_context_def& host, brasa_result result) noexcept;

/// No exception crosses the C API.
template <typename Body>
brasa_result guarded(Body&& body) noexcept {
    try {
        body();
        return BRASA_OK;
    } catch (...) {
        return report_exception();
    }
}

template <typename T>
T& required(T* pointer, const char* name) {
    if (pointer == nullptr) fail(BRASA_ERROR_ARGUMENT, "{} is null", name);
    return *pointer;
}

}  // namespace brasa::api
