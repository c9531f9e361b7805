#include "api/guard.hpp"

namespace brasa::api {

Message& last_error() noexcept {
    thread_local Message message{};
    return message;
}

brasa_result announced(brasa_message_callback on_message, void* user, brasa_result result) noexcept {
    if (result == BRASA_OK || on_message == nullptr) return result;
    try {
        on_message(user, BRASA_SEVERITY_ERROR, last_error().data());
    } catch (...) {
        // The call has failed already, and for a better reason.
    }
    return result;
}

}  // namespace brasa::api

const char* brasa_last_error() {
    return brasa::api::last_error().data();
}
