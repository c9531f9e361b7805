#pragma once

#include <span>

#include "brasa/brasa_vulkan.h"
#include "formats/parallel.hpp"
#include "host/instance.hpp"
#include "host/pipeline_cache.hpp"

namespace brasa::host {

bool has_extension(VkPhysicalDevice device, std::string_view name);

/// To create a device with: `wanted`, and VK_KHR_portability_subset, which Vulkan requires wherever it is offered.
std::vector<const char*> device_extensions(VkPhysicalDevice device, std::vector<const char*> wanted);

std::vector<DeviceInfo> list_vulkan_devices();

class VulkanDevice final : public Device {
public:
    /// Also enables those of `extensions` that the device has.
    explicit VulkanDevice(const DeviceOptions& options = {}, std::span<const char* const> extensions = {});
    ~VulkanDevice() override { destroy(); }

    [[nodiscard]] VkDevice handle() const { return def_.device; }
    [[nodiscard]] VkPhysicalDevice physical_device() const { return def_.physical_device; }
    [[nodiscard]] uint32_t queue_family() const { return queue_family_; }

    /// What brasa_create_context() needs to run here, optional features included.
    [[nodiscard]] brasa_context_def context_def() const { return def_; }

    [[nodiscard]] std::unique_ptr<Timestamps> make_timestamps() override;

    /// As Device::run(), for Vulkan's own commands.
    void run(const std::function<void(VkCommandBuffer)>& record) {
        Device::run([&](brasa_commands /*commands*/) { record(commands_); });
    }

    /// Signals it after all that has run, and waits until then.
    void signal(VkSemaphore semaphore);

private:
    void submit_and_wait(const VkSubmitInfo& work);
    void create_device(bool minimal, std::span<const char* const> optional);
    void create_objects();
    void start_task(std::function<void()> task);
    void destroy();
    brasa_commands begin() override;
    void submit_and_wait() override;

    Instance instance_;
    brasa_context_def def_{.struct_size = sizeof def_};
    VkPhysicalDeviceProperties properties_{};
    uint32_t queue_family_ = 0, timestamp_bits_ = 0;
    VkQueue queue_ = VK_NULL_HANDLE;
    VkCommandPool pool_ = VK_NULL_HANDLE;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
    VkFence fence_ = VK_NULL_HANDLE;
    std::optional<PipelineCache> pipeline_cache_;
    formats::Background compiling_;
    std::mutex postponed_mutex_;
    std::vector<std::function<void()>> postponed_;
};

}  // namespace brasa::host
