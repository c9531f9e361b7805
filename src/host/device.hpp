// The tools' own Vulkan device, made as a game would make it.
#pragma once

#include <volk.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "brasa/brasa_vulkan.h"

namespace brasa::host {

/// Throws unless `result` is VK_SUCCESS. `action` completes "cannot ...".
void check_vulkan(VkResult result, const char* action);

/// To create a device with: `wanted`, and VK_KHR_portability_subset, which Vulkan requires wherever it is offered.
std::vector<const char*> device_extensions(VkPhysicalDevice device, std::vector<const char*> wanted);

struct DeviceInfo {
    uint32_t index = 0;
    std::string name;
    std::string type;  ///< "discrete", "integrated", "virtual", "cpu" or "other"
    std::string driver;
    std::string vulkan_version;
    uint64_t memory_bytes = 0;
    std::string unusable_because;  ///< empty if Brasa can run on it
    bool best = false;
};

/// Throws if there is no Vulkan loader or driver.
std::vector<DeviceInfo> list_devices();

struct DeviceOptions {
    std::string choice;     ///< an index or part of a name; empty takes BRASA_DEVICE, or else picks the best
    bool validate = false;  ///< as BRASA_VALIDATE=1: the validation layer, with synchronization checks; must exist
    std::function<void(const std::string&)> on_validation_message;  ///< without it, messages go to stderr
};

class Device {
public:
    explicit Device(const DeviceOptions& options = {});
    ~Device();
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;

    [[nodiscard]] const DeviceInfo& info() const;
    [[nodiscard]] VkDevice handle() const;
    [[nodiscard]] VkPhysicalDevice physical_device() const;

    /// What brasa_create_context() needs to run here, optional features included.
    [[nodiscard]] brasa_context_def context_def() const;

    /// Nanoseconds in one tick of a timestamp.
    [[nodiscard]] double timestamp_period() const;

    /// How many low bits of a timestamp count; 0 if the queue writes none.
    [[nodiscard]] uint32_t timestamp_bits() const;

    /// Records, submits and waits. Afterwards the host sees all that the commands wrote.
    void run(const std::function<void(VkCommandBuffer)>& record);

    /// Inside run(): submits what has been recorded, waits for it, and begins the same command buffer again, with
    /// nothing bound.
    void flush();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace brasa::host
