// A borrowed Vulkan device, and the few objects that all kernels share.
#pragma once

#include <array>
#include <map>
#include <span>

#include "gpu/memory.hpp"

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
    X(CmdPipelineBarrier) X(CmdUpdateBuffer) X(CmdFillBuffer) X(CmdCopyBuffer) \
    X(CmdCopyImageToBuffer) X(CmdCopyBufferToImage)
// clang-format on

struct Functions {
#define BRASA_DECLARE(name) PFN_vk##name name = nullptr;
    BRASA_DEVICE_FUNCTIONS(BRASA_DECLARE)  // NOLINT(readability-identifier-naming): Vulkan's own names
#undef BRASA_DECLARE
    // Null without BRASA_FEATURE_DEBUG_UTILS.
    PFN_vkSetDebugUtilsObjectNameEXT set_name = nullptr;
    PFN_vkCmdBeginDebugUtilsLabelEXT begin_label = nullptr;
    PFN_vkCmdEndDebugUtilsLabelEXT end_label = nullptr;
};

enum class Sampler : uint8_t { nearest, linear, repeat, minimum, maximum };

using Spirv = std::span<const uint32_t>;
using Constants = std::array<uint32_t, 8>;  ///< specialization constants, by id
using Kernel = VkPipeline;

void check(VkResult result, const char* doing);

/// Throws unless the library can run on the def's physical device. Returns the optional features that it offers.
uint32_t check_physical_device(const brasa_context_def& def);

class Device {
public:
    explicit Device(const brasa_context_def& def);
    ~Device();
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;

    [[nodiscard]] const Functions& vk() const { return vk_; }
    [[nodiscard]] VkDevice handle() const { return def_.device; }
    [[nodiscard]] const brasa_context_def& def() const { return def_; }
    [[nodiscard]] const VkAllocationCallbacks* callbacks() const { return def_.allocation_callbacks; }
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

    /// The caller destroys this one; a Pipeline does that at the right time.
    [[nodiscard]] Kernel compile(Spirv code, const Constants& constants = {}) const;

    [[nodiscard]] Memory& memory() { return memory_; }
    [[nodiscard]] uint64_t bytes_held() const { return memory_.report().total; }

    /// Calls a vkCreate* function. Its output is undefined after a failure, so nothing may keep that.
    template <typename Info, typename Object>
    Object create(VkResult(VKAPI_PTR* function)(VkDevice, const Info*, const VkAllocationCallbacks*, Object*),
                  const Info& info, const char* doing) const {
        Object made = VK_NULL_HANDLE;
        check(function(handle(), &info, callbacks(), &made), doing);
        return made;
    }

    /// For captures. Does nothing unless the host has debug utilities.
    void set_name(VkObjectType type, uint64_t object, const char* name) const;

    /// Passes a message to the host's callback, if it has one.
    void tell(brasa_severity severity, const char* message) const;

private:
    void load_functions();
    void create_layout();
    void create_samplers();
    void destroy();

    brasa_context_def def_;
    VkAllocationCallbacks callbacks_{};
    Functions vk_;
    VkPhysicalDeviceProperties properties_{};
    bool minmax_ = false;
    VkDescriptorSetLayout set_layout_ = VK_NULL_HANDLE;
    VkPipelineLayout layout_ = VK_NULL_HANDLE;
    std::array<VkSampler, 5> samplers_{};
    std::map<std::pair<const uint32_t*, Constants>, Kernel> kernels_;
    Memory memory_;
};

}  // namespace brasa::gpu
