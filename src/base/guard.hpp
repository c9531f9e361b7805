// No exception crosses a C function: it becomes a code and a message.
#pragma once

#include <array>
#include <cstdio>
#include <new>

#include "base/error.hpp"

namespace brasa {

/// Of fixed size, so that reporting a lack of memory needs none.
using Message = std::array<char, 1024>;

/// Writes the message of the exception in flight, and returns its code.
inline brasa_result describe_exception(Message& message) noexcept {
    const auto report = [&](brasa_result code, const char* text) {
        static_cast<void>(std::snprintf(message.data(), message.size(), "%s", text));
        return code;
    };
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

template <typename Body>
brasa_result guarded(Message& message, Body&& body) noexcept {
    try {
        body();
        return BRASA_OK;
    } catch (...) {
        return describe_exception(message);
    }
}

template <typename T>
T& required(T* pointer, const char* name) {
    if (pointer == nullptr) fail(BRASA_ERROR_ARGUMENT, "{} is null", name);
    return *pointer;
}

}  // namespace brasa
