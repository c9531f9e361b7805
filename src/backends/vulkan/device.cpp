#include "backends/vulkan/device.hpp"

#include <algorithm>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "gpu/shared.h"

namespace brasa::vulkan {
namespace {

template <typename Function>
Function instance_function(const brasa_context_def& def, const char* name) {
    auto function = reinterpret_cast<Function>(def.get_instance_proc_addr(def.instance, name));
    if (function == nullptr) fail(BRASA_ERROR_DEVICE, "the Vulkan instance has no {}", name);
    return function;
}
#define INSTANCE_FUNCTION(name) instance_function<PFN_##name>(def, #name)

template <typename Function>
void load(Function& function, PFN_vkGetDeviceProcAddr find, VkDevice device, const char* name) {
    function = reinterpret_cast<Function>(find(device, name));
    if (function == nullptr) fail(BRASA_ERROR_DEVICE, "the device has no {}", name);
}

bool offers_extension(const brasa_context_def& def, std::string_view wanted) {
    const auto list = INSTANCE_FUNCTION(vkEnumerateDeviceExtensionProperties);
    uint32_t count = 0;
    check(list(def.physical_device, nullptr, &count, nullptr));
    std::vector<VkExtensionProperties> offered(count);
    check(list(def.physical_device, nullptr, &count, offered.data()));
    return std::ranges::any_of(offered, [&](const auto& extension) { return wanted == extension.extensionName; });
}

bool has_features(const brasa_context_def& def, VkFormat format, VkFormatFeatureFlags wanted) {
    VkFormatProperties offered{};
    INSTANCE_FUNCTION(vkGetPhysicalDeviceFormatProperties)(def.physical_device, format, &offered);
    return (offered.optimalTilingFeatures & wanted) == wanted;
}

/// Kernels read all four channels. Without filterMinmaxImageComponentMapping, only red would be defined.
bool filters_minmax(const brasa_context_def& def) {
    VkPhysicalDeviceVulkan12Features offered{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
    VkPhysicalDeviceFeatures2 query{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &offered};
    INSTANCE_FUNCTION(vkGetPhysicalDeviceFeatures2)(def.physical_device, &query);
    VkPhysicalDeviceSamplerFilterMinmaxProperties minmax{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SAMPLER_FILTER_MINMAX_PROPERTIES};
    VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &minmax};
    INSTANCE_FUNCTION(vkGetPhysicalDeviceProperties2)(def.physical_device, &properties);
    return offered.samplerFilterMinmax == VK_TRUE && minmax.filterMinmaxImageComponentMapping == VK_TRUE &&
           has_features(def, VK_FORMAT_R16G16B16A16_SFLOAT, VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_MINMAX_BIT);
}

void check_limits(const char* name, const VkPhysicalDeviceLimits& limits) {
    const auto require = [&](uint32_t offered, uint32_t needed, const char* what) {
        if (offered < needed)
            fail(BRASA_ERROR_DEVICE, "{} allows {} {}, and {} are needed", name, offered, what, needed);
    };
    const auto& sides = limits.maxComputeWorkGroupSize;
    require(std::min(limits.maxComputeWorkGroupInvocations, sides[0]), 512, "threads in a workgroup");
    require(std::min(sides[1], sides[2]), 64, "threads along a workgroup's y and z");
    require(std::ranges::min(limits.maxComputeWorkGroupCount), 65535, "workgroups along an axis");
    require(limits.maxComputeSharedMemorySize, 32768, "bytes of shared memory");
    require(limits.maxPushConstantsSize, PUSH_BYTES, "bytes of push constants");
    require(limits.maxPerStageResources, SLOT_COUNT, "resources in a shader");
    require(std::min(limits.maxPerStageDescriptorStorageBuffers, limits.maxDescriptorSetStorageBuffers), SLOT_SAMPLED,
            "storage buffers in a shader");
    require(std::min({limits.maxPerStageDescriptorSampledImages, limits.maxPerStageDescriptorSamplers,
                      limits.maxDescriptorSetSampledImages, limits.maxDescriptorSetSamplers}),
            SLOT_IMAGE - SLOT_SAMPLED, "sampled images in a shader");
    require(std::min(limits.maxPerStageDescriptorStorageImages, limits.maxDescriptorSetStorageImages),
            SLOT_COUNT - SLOT_IMAGE, "storage images in a shader");
    require(limits.maxStorageBufferRange, 1U << 27, "bytes in a storage buffer");
    require(limits.maxImageDimension3D, 2048, "texels along a 3D image");
}

}  // namespace

void check(VkResult result) {
    switch (result) {
        case VK_SUCCESS:
            return;
        case VK_ERROR_OUT_OF_HOST_MEMORY:
            fail(BRASA_ERROR_OUT_OF_MEMORY, "the host ran out of memory");
        case VK_ERROR_OUT_OF_DEVICE_MEMORY:
            fail(BRASA_ERROR_OUT_OF_MEMORY, "the device ran out of memory");
        case VK_ERROR_DEVICE_LOST:
            fail(BRASA_ERROR_DEVICE, "the device was lost");
        default:
            fail(BRASA_ERROR_DEVICE, "Vulkan gave error {}", static_cast<int>(result));
    }
}

Offer check_physical_device(const brasa_context_def& def) {
    VkPhysicalDeviceProperties properties{};
    INSTANCE_FUNCTION(vkGetPhysicalDeviceProperties)(def.physical_device, &properties);
    const char* name = properties.deviceName;
    if (properties.apiVersion < VK_API_VERSION_1_1) fail(BRASA_ERROR_DEVICE, "{} lacks Vulkan 1.1", name);
    check_limits(name, properties.limits);
    constexpr VkFormatFeatureFlags uses = VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT | VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT |
                                          VK_FORMAT_FEATURE_TRANSFER_SRC_BIT | VK_FORMAT_FEATURE_TRANSFER_DST_BIT;
    if (!has_features(def, VK_FORMAT_R16G16B16A16_SFLOAT, uses | VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT))
        fail(BRASA_ERROR_DEVICE, "{} cannot filter, store and copy VK_FORMAT_R16G16B16A16_SFLOAT", name);
    if (!has_features(def, VK_FORMAT_R32_SFLOAT, uses))
        fail(BRASA_ERROR_DEVICE, "{} cannot sample, store and copy VK_FORMAT_R32_SFLOAT", name);
    const bool minmax = properties.apiVersion >= VK_API_VERSION_1_2 && filters_minmax(def);
    return {.features = minmax ? uint32_t{BRASA_FEATURE_SAMPLER_FILTER_MINMAX} : 0,
            .has_push_descriptors = offers_extension(def, BRASA_DEVICE_EXTENSION)};
}

Device::Device(const brasa_context_def& host) : def(host) {
    const Offer offer = check_physical_device(def);
    def.features &= offer.features | BRASA_FEATURE_DEBUG_UTILS;
    INSTANCE_FUNCTION(vkGetPhysicalDeviceProperties)(def.physical_device, &properties);
    INSTANCE_FUNCTION(vkGetPhysicalDeviceMemoryProperties)(def.physical_device, &memory);
    if (def.allocation_callbacks != nullptr) {
        callbacks_ = *def.allocation_callbacks;
        def.allocation_callbacks = &callbacks_;
    }

    const auto find = INSTANCE_FUNCTION(vkGetDeviceProcAddr);
#define BRASA_LOAD(name) load(vk.name, find, def.device, "vk" #name);
    BRASA_DEVICE_FUNCTIONS(BRASA_LOAD)
#undef BRASA_LOAD
    // Vulkan gives null for the function of an extension that was not enabled.
    if (offer.has_push_descriptors)
        vk.push_descriptors =
            reinterpret_cast<PFN_vkCmdPushDescriptorSetKHR>(find(def.device, "vkCmdPushDescriptorSetKHR"));
    if ((def.features & BRASA_FEATURE_DEBUG_UTILS) == 0) return;
    vk.set_name = INSTANCE_FUNCTION(vkSetDebugUtilsObjectNameEXT);
    vk.begin_label = INSTANCE_FUNCTION(vkCmdBeginDebugUtilsLabelEXT);
    vk.end_label = INSTANCE_FUNCTION(vkCmdEndDebugUtilsLabelEXT);
}

}  // namespace brasa::vulkan
