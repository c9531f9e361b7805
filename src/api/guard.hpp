#pragma once

#include "base/structs.hpp"

namespace brasa::api {

/// This thread's brasa_last_error().
Message& last_error() noexcept;

/// Passes a failure's message on to the host's callback, if it has one, and returns `result`.
brasa_result announced(brasa_message_callback on_message, void* user, brasa_result result) noexcept;

template <typename Body>
brasa_result guarded(Body&& body) noexcept {
    return brasa::guarded(last_error(), body);
}

}  // namespace brasa::api
