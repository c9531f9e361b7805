// The Vulkan loader, an instance, and the validation layer.
#pragma once

#include <volk.h>

#include <functional>
#include <string>
#include <vector>

namespace brasa::host {

class Instance {
public:
    using MessageHandler = std::function<void(const std::string&)>;

    /// With a handler, the validation layer is on, and reports its warnings and errors there.
    explicit Instance(MessageHandler on_validation_message = {}, std::vector<const char*> extensions = {});
    ~Instance();
    Instance(const Instance&) = delete;
    Instance& operator=(const Instance&) = delete;

    [[nodiscard]] VkInstance handle() const { return instance_; }

private:
    MessageHandler on_message_;
    VkInstance instance_ = VK_NULL_HANDLE;
    VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
};

/// Empty unless `forced` or BRASA_VALIDATE asks for validation. Then it is `handler`, or one that prints to stderr.
Instance::MessageHandler validation_handler(bool forced = false, Instance::MessageHandler handler = {});

[[noreturn]] void fail_without_driver();

}  // namespace brasa::host
