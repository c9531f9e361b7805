// A borrowed Vulkan device: what it must offer, and its functions.
#pragma once

#include <bit>

#include "brasa/brasa_vulkan.h"

namespace brasa::vulkan {

// Our own table: a loader's globals would clash with the host's.
// clang-format off
#define BRASA_DEVICE_FUNCTIONS(X) \
    X(AllocateMemory) X(FreeMemory) X(MapMemory) X(CreateBuffer) \
    X(DestroyBuffer) X(GetBufferMemoryRequirements) X(BindBufferMemory) X(CreateImage) \
    X(DestroyImage) X(GetImageMemoryRequirements) X(BindImageMemory) X(CreateImageView) \
    X(DestroyImageView) X(CreateSampler) X(DestroySampler) X(CreateDescriptorSetLayout) \
    X(DestroyDescriptorSetLayout) X(CreatePipelineLayout) X(DestroyPipelineLayout) X(CreateShaderModule) \
    X(DestroyShaderModule) X(CreateComputePipelines) X(DestroyPipeline) X(CmdBindPipeline) \
    X(CmdPushConstants) X(CmdDispatch) X(CmdDispatchIndirect) X(CmdPipelineBarrier) \
    X(CmdUpdateBuffer) X(CmdFillBuffer) X(CmdCopyBuffer) X(CmdCopyImageToBuffer) \
    X(CmdCopyBufferToImage) X(CreateDescriptorPool) X(DestroyDescriptorPool) X(ResetDescriptorPool) \
    X(AllocateDescriptorSets) X(UpdateDescriptorSets) X(CmdBindDescriptorSets) X(CreateQueryPool) \
    X(DestroyQueryPool) X(CmdResetQueryPool) X(CmdWriteTimestamp) X(GetQueryPoolResults)
// clang-format on

struct Functions {
#define BRASA_DECLARE(name) PFN_vk##name name = nullptr;
    BRASA_DEVICE_FUNCTIONS(BRASA_DECLARE)  // NOLINT(readability-identifier-naming): Vulkan's own names
#undef BRASA_DECLARE
    PFN_vkCmdPushDescriptorSetKHR push_descriptors = nullptr;  ///< null unless the host enabled them
    // Null without BRASA_FEATURE_DEBUG_UTILS.
    PFN_vkSetDebugUtilsObjectNameEXT set_name = nullptr;
    PFN_vkCmdBeginDebugUtilsLabelEXT begin_label = nullptr;
    PFN_vkCmdEndDebugUtilsLabelEXT end_label = nullptr;
};

/// A handle is a pointer on some platforms, and an integer on others.
template <typename Handle>
brasa_resource resource_of(Handle handle) {
    return std::bit_cast<brasa_resource>(handle);
}

template <typename Handle>
Handle handle_of(brasa_resource resource) {
    return std::bit_cast<Handle>(resource);
}

/// The library adds to the message what it was doing.
void check(VkResult result);

struct Offer {
    uint32_t features = 0;  ///< brasa_device_feature bits
    bool has_push_descriptors = false;
};

/// Throws unless the library can run on the def's physical device.
Offer check_physical_device(const brasa_context_def& def);

class Device {
public:
    explicit Device(const brasa_context_def& host);
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;

    /// Calls a vkCreate* function. Its output is undefined after a failure, so nothing may keep that.
    template <typename Info, typename Object>
    Object create(VkResult(VKAPI_PTR* function)(VkDevice, const Info*, const VkAllocationCallbacks*, Object*),
                  const Info& info) const {
        Object made = VK_NULL_HANDLE;
        check(function(def.device, &info, def.allocation_callbacks, &made));
        return made;
    }

    template <typename Object>
    void destroy(void(VKAPI_PTR* function)(VkDevice, Object, const VkAllocationCallbacks*), Object object) const {
        if (object != VK_NULL_HANDLE) function(def.device, object, def.allocation_callbacks);
    }

    brasa_context_def def;  ///< its features are those that were enabled, and that work
    Functions vk;
    VkPhysicalDeviceProperties properties{};
    VkPhysicalDeviceMemoryProperties memory{};

private:
    VkAllocationCallbacks callbacks_{};
};

}  // namespace brasa::vulkan
