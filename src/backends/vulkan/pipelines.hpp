// A compute pipeline, compiled at once, or by whichever comes first of a host's task and its first use.
#pragma once

#include <memory>
#include <mutex>

#include "backends/vulkan/device.hpp"

namespace brasa::vulkan {

class Pipeline {
public:
    /// The result is a kernel's handle.
    static brasa_resource create(const Device& device, const brasa_kernel_desc& desc, VkPipelineLayout layout);

    /// Waits for a task that is compiling it. One that has not begun will do nothing.
    static void destroy(brasa_resource kernel);

    /// Throws if it does not compile.
    static VkPipeline of(brasa_resource kernel);

    Pipeline(const Device& device, const brasa_kernel_desc& desc, VkPipelineLayout layout);

private:
    /// The kernel's handle has one, and its task another, since that may outlive the back end.
    using Share = std::shared_ptr<Pipeline>;

    VkResult compile();

    const Device& device_;
    brasa_kernel_desc desc_;
    VkPipelineLayout layout_;
    std::mutex mutex_;
    VkPipeline handle_ = VK_NULL_HANDLE;
    bool is_destroyed_ = false;
};

}  // namespace brasa::vulkan
