// The Vulkan loader, an instance, and the validation layer.
#pragma once

#include <volk.h>

#include "host/device.hpp"

namespace brasa::host {

/// Throws unless `result` is VK_SUCCESS. `action` completes "cannot ...".
void check_vulkan(VkResult result, const char* action);

class Instance {
public:
    /// With a handler, the validation layer is on, and reports its warnings and errors there.
    explicit Instance(MessageHandler on_validation_message = {}, uint32_t version = VK_API_VERSION_1_2);
    ~Instance();
    Instance(const Instance&) = delete;
    Instance& operator=(const Instance&) = delete;

    [[nodiscard]] VkInstance handle() const { return instance_; }

private:
    MessageHandler on_message_;
    VkInstance instance_ = VK_NULL_HANDLE;
    VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
};

[[noreturn]] void fail_without_driver();

}  // namespace brasa::host
