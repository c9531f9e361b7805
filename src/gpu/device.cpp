#include "gpu/device.hpp"

#include <algorithm>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "gpu/shared.h"

namespace brasa::gpu {
namespace {

constexpr uint32_t threads_needed = 512;
constexpr uint32_t shared_bytes_needed = 32768;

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
    if (function == nullptr) {
        fail(BRASA_ERROR_DEVICE, "the device has no {}: create it with {}", name, BRASA_DEVICE_EXTENSION);
    }
}

VkDescriptorType slot_type(uint32_t slot) {
    if (slot < SLOT_SAMPLED) return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    return slot < SLOT_IMAGE ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER : VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
}

bool offers_extension(const brasa_context_def& def, std::string_view wanted) {
    const auto list = INSTANCE_FUNCTION(vkEnumerateDeviceExtensionProperties);
    uint32_t count = 0;
    check(list(def.physical_device, nullptr, &count, nullptr), "listing the device's extensions");
    std::vector<VkExtensionProperties> offered(count);
    check(list(def.physical_device, nullptr, &count, offered.data()), "listing the device's extensions");
    return std::ranges::any_of(offered, [&](const auto& extension) { return wanted == extension.extensionName; });
}

VkPhysicalDeviceProperties properties_of(const brasa_context_def& def) {
    VkPhysicalDeviceProperties properties{};
    INSTANCE_FUNCTION(vkGetPhysicalDeviceProperties)(def.physical_device, &properties);
    return properties;
}

VkPhysicalDeviceMemoryProperties memory_of(const brasa_context_def& def) {
    VkPhysicalDeviceMemoryProperties memory{};
    INSTANCE_FUNCTION(vkGetPhysicalDeviceMemoryProperties)(def.physical_device, &memory);
    return memory;
}

/// Kernels read all four channels. Without filterMinmaxImageComponentMapping, only red would be defined.
bool filters_minmax(const brasa_context_def& def) {
    VkPhysicalDeviceVulkan12Features offered{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
    VkPhysicalDeviceFeatures2 query{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &offered};
    INSTANCE_FUNCTION(vkGetPhysicalDeviceFeatures2)(def.physical_device, &query);
    VkFormatProperties field{};
    INSTANCE_FUNCTION(vkGetPhysicalDeviceFormatProperties)(def.physical_device, VK_FORMAT_R16G16B16A16_SFLOAT, &field);
    VkPhysicalDeviceSamplerFilterMinmaxProperties minmax{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SAMPLER_FILTER_MINMAX_PROPERTIES};
    VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &minmax};
    INSTANCE_FUNCTION(vkGetPhysicalDeviceProperties2)(def.physical_device, &properties);
    return offered.samplerFilterMinmax == VK_TRUE && minmax.filterMinmaxImageComponentMapping == VK_TRUE &&
           (field.optimalTilingFeatures & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_MINMAX_BIT) != 0;
}

}  // namespace

void check(VkResult result, const char* doing) {
    switch (result) {
        case VK_SUCCESS:
            return;
        case VK_ERROR_OUT_OF_HOST_MEMORY:
            fail(BRASA_ERROR_OUT_OF_MEMORY, "the host ran out of memory while {}", doing);
        case VK_ERROR_OUT_OF_DEVICE_MEMORY:
            fail(BRASA_ERROR_OUT_OF_MEMORY, "the device ran out of memory while {}", doing);
        case VK_ERROR_DEVICE_LOST:
            fail(BRASA_ERROR_DEVICE, "the device was lost while {}", doing);
        default:
            fail(BRASA_ERROR_DEVICE, "Vulkan gave error {} while {}", static_cast<int>(result), doing);
    }
}

uint32_t check_physical_device(const brasa_context_def& def) {
    const VkPhysicalDeviceProperties properties = properties_of(def);
    const char* name = properties.deviceName;
    const VkPhysicalDeviceLimits& limits = properties.limits;
    if (properties.apiVersion < VK_API_VERSION_1_2) fail(BRASA_ERROR_DEVICE, "{} lacks Vulkan 1.2", name);
    if (!offers_extension(def, BRASA_DEVICE_EXTENSION)) {
        fail(BRASA_ERROR_DEVICE, "{} lacks {}", name, BRASA_DEVICE_EXTENSION);
    }
    const auto require = [&](uint32_t offered, uint32_t needed, const char* what) {
        if (offered < needed)
            fail(BRASA_ERROR_DEVICE, "{} allows {} {}, and {} are needed", name, offered, what, needed);
    };
    require(std::min(limits.maxComputeWorkGroupInvocations, limits.maxComputeWorkGroupSize[0]), threads_needed,
            "threads in a workgroup");
    require(limits.maxComputeSharedMemorySize, shared_bytes_needed, "bytes of shared memory");
    require(limits.maxPerStageDescriptorStorageBuffers, SLOT_SAMPLED, "storage buffers in a shader");
    return filters_minmax(def) ? BRASA_FEATURE_SAMPLER_FILTER_MINMAX : 0;
}

Device::Device(const brasa_context_def& def)
    : def_(def),
      properties_(properties_of(def)),
      minmax_((check_physical_device(def) & def.features & BRASA_FEATURE_SAMPLER_FILTER_MINMAX) != 0),
      memory_(*this, memory_of(def)) {
    if (def.allocation_callbacks != nullptr) {
        callbacks_ = *def.allocation_callbacks;
        def_.allocation_callbacks = &callbacks_;
    }
    load_functions();
    try {
        create_layout();
        create_samplers();
    } catch (...) {
        destroy();
        throw;
    }
}

Device::~Device() {
    destroy();
}

void Device::destroy() {
    memory_.free_retired();
    for (const auto& [key, pipeline] : kernels_) vk_.DestroyPipeline(handle(), pipeline, callbacks());
    for (VkSampler each : samplers_) vk_.DestroySampler(handle(), each, callbacks());
    vk_.DestroyPipelineLayout(handle(), layout_, callbacks());
    vk_.DestroyDescriptorSetLayout(handle(), set_layout_, callbacks());
}

void Device::load_functions() {
    const brasa_context_def& def = def_;
    const auto find = INSTANCE_FUNCTION(vkGetDeviceProcAddr);
#define BRASA_LOAD(name) load(vk_.name, find, def.device, "vk" #name);
    BRASA_DEVICE_FUNCTIONS(BRASA_LOAD)
#undef BRASA_LOAD
    if ((def.features & BRASA_FEATURE_DEBUG_UTILS) == 0) return;
    vk_.set_name = INSTANCE_FUNCTION(vkSetDebugUtilsObjectNameEXT);
    vk_.begin_label = INSTANCE_FUNCTION(vkCmdBeginDebugUtilsLabelEXT);
    vk_.end_label = INSTANCE_FUNCTION(vkCmdEndDebugUtilsLabelEXT);
}

void Device::create_layout() {
    std::array<VkDescriptorSetLayoutBinding, SLOT_COUNT> bindings{};
    for (uint32_t slot = 0; slot < SLOT_COUNT; ++slot) {
        bindings[slot] = {slot, slot_type(slot), 1, VK_SHADER_STAGE_COMPUTE_BIT, nullptr};
    }
    const VkDescriptorSetLayoutCreateInfo set{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                              .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR,
                                              .bindingCount = SLOT_COUNT,
                                              .pBindings = bindings.data()};
    set_layout_ = create(vk_.CreateDescriptorSetLayout, set, "creating a descriptor layout");
    const VkPushConstantRange push{VK_SHADER_STAGE_COMPUTE_BIT, 0, PUSH_BYTES};
    const VkPipelineLayoutCreateInfo pipeline{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                              .setLayoutCount = 1,
                                              .pSetLayouts = &set_layout_,
                                              .pushConstantRangeCount = 1,
                                              .pPushConstantRanges = &push};
    layout_ = create(vk_.CreatePipelineLayout, pipeline, "creating a pipeline layout");
}

void Device::create_samplers() {
    for (size_t index = 0; index < samplers_.size(); ++index) {
        const auto kind = static_cast<Sampler>(index);
        const VkSamplerReductionModeCreateInfo reduction{
            .sType = VK_STRUCTURE_TYPE_SAMPLER_REDUCTION_MODE_CREATE_INFO,
            .reductionMode = kind == Sampler::minimum ? VK_SAMPLER_REDUCTION_MODE_MIN : VK_SAMPLER_REDUCTION_MODE_MAX};
        const bool reduces = minmax_ && (kind == Sampler::minimum || kind == Sampler::maximum);
        const VkFilter filter = kind == Sampler::nearest ? VK_FILTER_NEAREST : VK_FILTER_LINEAR;
        const VkSamplerAddressMode edge =
            kind == Sampler::repeat ? VK_SAMPLER_ADDRESS_MODE_REPEAT : VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
        const VkSamplerCreateInfo info{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                       .pNext = reduces ? &reduction : nullptr,
                                       .magFilter = filter,
                                       .minFilter = filter,
                                       .addressModeU = edge,
                                       .addressModeV = edge,
                                       .addressModeW = edge};
        samplers_[index] = create(vk_.CreateSampler, info, "creating a sampler");
    }
}

uint32_t Device::widest_group() const {
    // A CPU runs a workgroup's threads in turn, so more of them only add barrier work.
    if (properties_.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) return threads_needed / 2;
    constexpr uint32_t wide = 1024;
    const bool fits = limits().maxComputeWorkGroupInvocations >= wide && limits().maxComputeWorkGroupSize[0] >= wide;
    return fits ? wide : threads_needed;
}

Kernel Device::kernel(Spirv code, const Constants& constants) {
    Kernel& pipeline = kernels_[{code.data(), constants}];
    if (pipeline == VK_NULL_HANDLE) pipeline = compile(code, constants);
    return pipeline;
}

Kernel Device::compile(Spirv code, const Constants& constants) const {
    const VkShaderModuleCreateInfo source{
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = code.size_bytes(), .pCode = code.data()};
    VkShaderModule module = create(vk_.CreateShaderModule, source, "loading a kernel");

    std::array<VkSpecializationMapEntry, std::tuple_size_v<Constants>> entries{};
    for (uint32_t id = 0; id < entries.size(); ++id) entries[id] = {id, id * 4, sizeof(uint32_t)};
    const VkSpecializationInfo specialization{static_cast<uint32_t>(entries.size()), entries.data(), sizeof constants,
                                              constants.data()};
    const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                           .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                     .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                     .module = module,
                                                     .pName = "main",
                                                     .pSpecializationInfo = &specialization},
                                           .layout = layout_};
    Kernel pipeline = VK_NULL_HANDLE;
    const VkResult result = vk_.CreateComputePipelines(handle(), def_.pipeline_cache, 1, &info, callbacks(), &pipeline);
    vk_.DestroyShaderModule(handle(), module, callbacks());
    check(result, "compiling a kernel");
    return pipeline;
}

void Device::set_name(VkObjectType type, uint64_t object, const char* name) const {
    if (vk_.set_name == nullptr) return;
    const std::string whole = fmt::format("brasa {}", name);
    const VkDebugUtilsObjectNameInfoEXT info{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                             .objectType = type,
                                             .objectHandle = object,
                                             .pObjectName = whole.c_str()};
    check(vk_.set_name(handle(), &info), "naming a resource");
}

void Device::tell(brasa_severity severity, const char* message) const {
    if (def_.on_message != nullptr) def_.on_message(def_.user, severity, message);
}

}  // namespace brasa::gpu
