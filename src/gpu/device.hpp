// A borrowed Vulkan device, and the few objects that all kernels share.
#pragma once

#include <array>
#include <map>
#include <span>

#include "brasa/brasa_vulkan.h"

namespace brasa::gpu {

// Our own table: a loader's globals would clash with the host's.
// clang-format off
#define BRASA_DEVICE_FUNCTIONS(X) \
    X(AllocateMemory) X(FreeMemory) X(MapMemory) X(CreateBuffer) \
    X(DestroyBuffer) X(GetBufferMemoryRequirements) X(BindBufferMemory) X(CreateImage) \
    X(DestroyImage) X(GetImageMemoryRequirements) X(BindImageMemory) X(CreateImageView) \
    X(DestroyImageView) X(CreateSampler) X(DestroySampler) X(CreateDescriptorSetLayout) \
    X(DestroyDescriptorSetLayout) X(CreatePipelineLayout) X(DestroyPipelineLayout) X(CreateShaderModule) \
    X(DestroyShaderModule) X(CreateComputePipelines) X(DestroyPipeline) X(CmdBindPipeline) \
    X(CmdPushConstants) X(CmdPushDescriptorSetKHR) X(CmdDispatch) X(CmdDispatchIndirect) \
    X(CmdPipelineBarrier) X(CmdUpdateBuffer) X(CmdFillBuffer) X(CmdCopyBuffer)
// clang-format on

struct Functions {
#define BRASA_DECLARE(name) PFN_vk##name name = nullptr;
    BRASA_DEVICE_FUNCTIONS(BRASA_DECLARE)
#undef BRASA_DECLARE
};

enum class Sampler : uint8_t { nearest, linear, repeat, minimum, maximum };

using Spirv = std::span<const uint32_t>;
using Constants = std::array<uint32_t, 6>;  ///< specialization constants, by id
using Kernel = VkPipeline;

void check(VkResult result, const char* doing);

class Device {
public:
    explicit Device(const brasa_context_def& def);
    ~Device();
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;

    [[nodiscard]] const Functions& vk() const { return vk_; }
    [[nodiscard]] VkDevice handle() const { return def_.device; }
    [[nodiscard]] const brasa_context_def& def() const { return def_; }
    [[nodiscard]] const char* name() const { return properties_.deviceName; }
    [[nodiscard]] const VkPhysicalDeviceLimits& limits() const { return properties_.limits; }
    [[nodiscard]] VkPipelineLayout layout() const { return layout_; }
    [[nodiscard]] VkSampler sampler(Sampler kind) const { return samplers_[static_cast<size_t>(kind)]; }

    /// Without it, the minimum and maximum samplers filter linearly.
    [[nodiscard]] bool has_minmax_samplers() const { return minmax_; }

    /// Threads for a kernel that runs as a single workgroup.
    [[nodiscard]] uint32_t widest_group() const;

    /// Compiled once, and kept as long as the device. `code` must be static.
    Kernel kernel(Spirv code, const Constants& constants = {});

    /// The caller destroys this one.
    [[nodiscard]] Kernel compile(Spirv code, const Constants& constants = {}) const;

    [[nodiscard]] VkDeviceMemory allocate(const VkMemoryRequirements& needs, bool host_visible);
    void release(VkDeviceMemory memory, VkDeviceSize bytes);
    [[nodiscard]] uint64_t bytes_held() const { return bytes_held_; }
    [[nodiscard]] uint64_t largest_heap() const;

private:
    void inspect();
    void create_layout();
    void create_samplers();
    void destroy();

    brasa_context_def def_;
    Functions vk_;
    VkPhysicalDeviceProperties properties_{};
    VkPhysicalDeviceMemoryProperties memory_{};
    bool minmax_ = false;
    VkDescriptorSetLayout set_layout_ = VK_NULL_HANDLE;
    VkPipelineLayout layout_ = VK_NULL_HANDLE;
    std::array<VkSampler, 5> samplers_{};
    std::map<std::pair<const uint32_t*, Constants>, Kernel> kernels_;
    uint64_t bytes_held_ = 0;
};

}  // namespace brasa::gpu
