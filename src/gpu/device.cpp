#include "gpu/device.hpp"

#include <algorithm>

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
#define INSTANCE_FUNCTION(name) instance_function<PFN_##name>(def_, #name)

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

Device::Device(const brasa_context_def& def) : def_(def) {
    const auto find = INSTANCE_FUNCTION(vkGetDeviceProcAddr);
#define BRASA_LOAD(name) load(vk_.name, find, def.device, "vk" #name);
    BRASA_DEVICE_FUNCTIONS(BRASA_LOAD)
#undef BRASA_LOAD
    inspect();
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
    for (const auto& [key, pipeline] : kernels_) vk_.DestroyPipeline(handle(), pipeline, nullptr);
    for (VkSampler each : samplers_) vk_.DestroySampler(handle(), each, nullptr);
    vk_.DestroyPipelineLayout(handle(), layout_, nullptr);
    vk_.DestroyDescriptorSetLayout(handle(), set_layout_, nullptr);
}

void Device::inspect() {
    INSTANCE_FUNCTION(vkGetPhysicalDeviceProperties)(def_.physical_device, &properties_);
    INSTANCE_FUNCTION(vkGetPhysicalDeviceMemoryProperties)(def_.physical_device, &memory_);
    if (properties_.apiVersion < VK_API_VERSION_1_2) fail(BRASA_ERROR_DEVICE, "{} lacks Vulkan 1.2", name());
    if (limits().maxComputeWorkGroupInvocations < threads_needed ||
        limits().maxComputeWorkGroupSize[0] < threads_needed ||
        limits().maxComputeSharedMemorySize < shared_bytes_needed ||
        limits().maxPerStageDescriptorStorageBuffers < SLOT_SAMPLED) {
        fail(BRASA_ERROR_DEVICE, "{} lacks workgroups of {} threads, {} bytes of shared memory or {} storage buffers",
             name(), threads_needed, shared_bytes_needed, SLOT_SAMPLED);
    }
    VkFormatProperties field{};
    INSTANCE_FUNCTION(vkGetPhysicalDeviceFormatProperties)(def_.physical_device, VK_FORMAT_R16G16B16A16_SFLOAT, &field);
    minmax_ = (def_.features & BRASA_FEATURE_SAMPLER_FILTER_MINMAX) != 0 &&
              (field.optimalTilingFeatures & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_MINMAX_BIT) != 0;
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
    check(vk_.CreateDescriptorSetLayout(handle(), &set, nullptr, &set_layout_), "creating a descriptor layout");
    const VkPushConstantRange push{VK_SHADER_STAGE_COMPUTE_BIT, 0, PUSH_BYTES};
    const VkPipelineLayoutCreateInfo pipeline{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                              .setLayoutCount = 1,
                                              .pSetLayouts = &set_layout_,
                                              .pushConstantRangeCount = 1,
                                              .pPushConstantRanges = &push};
    check(vk_.CreatePipelineLayout(handle(), &pipeline, nullptr, &layout_), "creating a pipeline layout");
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
        check(vk_.CreateSampler(handle(), &info, nullptr, &samplers_[index]), "creating a sampler");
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
    VkShaderModule module = VK_NULL_HANDLE;
    check(vk_.CreateShaderModule(handle(), &source, nullptr, &module), "loading a kernel");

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
    const VkResult result = vk_.CreateComputePipelines(handle(), def_.pipeline_cache, 1, &info, nullptr, &pipeline);
    vk_.DestroyShaderModule(handle(), module, nullptr);
    check(result, "compiling a kernel");
    return pipeline;
}

VkDeviceMemory Device::allocate(const VkMemoryRequirements& needs, bool host_visible) {
    const VkMemoryPropertyFlags wanted =
        host_visible ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
                     : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    for (uint32_t type = 0; type < memory_.memoryTypeCount; ++type) {
        if ((needs.memoryTypeBits >> type & 1U) == 0 || (memory_.memoryTypes[type].propertyFlags & wanted) != wanted) {
            continue;
        }
        if (needs.size > memory_.memoryHeaps[memory_.memoryTypes[type].heapIndex].size) continue;
        const VkMemoryAllocateInfo info{
            .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size, .memoryTypeIndex = type};
        VkDeviceMemory memory = VK_NULL_HANDLE;
        check(vk_.AllocateMemory(handle(), &info, nullptr, &memory),
              fmt::format("allocating {} MiB beside the {} MiB in use", needs.size >> 20, bytes_held_ >> 20).c_str());
        bytes_held_ += needs.size;
        return memory;
    }
    fail(BRASA_ERROR_OUT_OF_MEMORY, "{} has no memory that holds {} MiB", name(), needs.size >> 20);
}

void Device::release(VkDeviceMemory memory, VkDeviceSize bytes) {
    if (memory == VK_NULL_HANDLE) return;
    vk_.FreeMemory(handle(), memory, nullptr);
    bytes_held_ -= bytes;
}

uint64_t Device::largest_heap() const {
    uint64_t largest = 0;
    for (const VkMemoryHeap& heap : std::span(memory_.memoryHeaps, memory_.memoryHeapCount)) {
        if ((heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0) largest = std::max(largest, heap.size);
    }
    return largest;
}

}  // namespace brasa::gpu
