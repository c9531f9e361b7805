#include "backends/vulkan/descriptors.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "gpu/shared.h"

namespace brasa::vulkan {
namespace {

constexpr uint32_t sets_per_pool = 256;

// A million dispatches, where a step takes a few dozen.
constexpr size_t most_pools = 4096;

VkDescriptorType slot_type(uint32_t slot) {
    if (slot < SLOT_SAMPLED) return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    return slot < SLOT_IMAGE ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER : VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
}

}  // namespace

Descriptors::Descriptors(const Device& device) : device_(device) {
    try {
        create_samplers();
    } catch (...) {
        destroy();
        throw;
    }
}

void Descriptors::destroy() {
    const Functions& vk = device_.vk;
    for (const Pool& pool : pools_) device_.destroy(vk.DestroyDescriptorPool, pool.handle);
    for (VkSampler each : samplers_) device_.destroy(vk.DestroySampler, each);
    for (const auto& [slots, layouts] : layouts_) {
        device_.destroy(vk.DestroyPipelineLayout, layouts.pipeline);
        device_.destroy(vk.DestroyDescriptorSetLayout, layouts.set);
    }
}

/// Pushed descriptors share one layout, so that they stay bound from kernel to kernel. A set has only its kernel's
/// slots: lavapipe 22 crashes on a sampler that was never written, even if it is unused.
Descriptors::Layouts Descriptors::layouts_for(std::span<const brasa_binding> bindings) {
    static_assert(SLOT_COUNT == 32);
    const bool is_pushed = device_.vk.push_descriptors != nullptr;
    uint32_t slots = is_pushed ? ~0U : 0U;
    for (const brasa_binding& binding : bindings) slots |= 1U << binding.slot;

    const std::scoped_lock lock(layouts_mutex_);
    Layouts& layouts = layouts_[slots];
    if (layouts.set == VK_NULL_HANDLE) {
        std::array<VkDescriptorSetLayoutBinding, SLOT_COUNT> used{};
        VkDescriptorSetLayoutCreateInfo set{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            .pBindings = used.data()};
        for (uint32_t slot = 0; slot < SLOT_COUNT; ++slot) {
            if (((slots >> slot) & 1U) != 0)
                used[set.bindingCount++] = {slot, slot_type(slot), 1, VK_SHADER_STAGE_COMPUTE_BIT, nullptr};
        }
        if (is_pushed) set.flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR;
        layouts.set = device_.create(device_.vk.CreateDescriptorSetLayout, set);
    }
    if (layouts.pipeline == VK_NULL_HANDLE) {
        const VkPushConstantRange push{VK_SHADER_STAGE_COMPUTE_BIT, 0, PUSH_BYTES};
        const VkPipelineLayoutCreateInfo pipeline{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                                  .setLayoutCount = 1,
                                                  .pSetLayouts = &layouts.set,
                                                  .pushConstantRangeCount = 1,
                                                  .pPushConstantRanges = &push};
        layouts.pipeline = device_.create(device_.vk.CreatePipelineLayout, pipeline);
    }
    return layouts;
}

void Descriptors::create_samplers() {
    const bool has_minmax = (device_.def.features & BRASA_FEATURE_SAMPLER_FILTER_MINMAX) != 0;
    for (size_t kind = 0; kind < (has_minmax ? BRASA_SAMPLER_COUNT : BRASA_SAMPLER_MINIMUM); ++kind) {
        const VkSamplerReductionModeCreateInfo reduction{.sType = VK_STRUCTURE_TYPE_SAMPLER_REDUCTION_MODE_CREATE_INFO,
                                                         .reductionMode = kind == BRASA_SAMPLER_MINIMUM
                                                                              ? VK_SAMPLER_REDUCTION_MODE_MIN
                                                                              : VK_SAMPLER_REDUCTION_MODE_MAX};
        const VkFilter filter = kind == BRASA_SAMPLER_NEAREST ? VK_FILTER_NEAREST : VK_FILTER_LINEAR;
        const VkSamplerAddressMode edge = kind == BRASA_SAMPLER_LINEAR_REPEAT ? VK_SAMPLER_ADDRESS_MODE_REPEAT
                                                                              : VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
        const VkSamplerCreateInfo info{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                       .pNext = kind >= BRASA_SAMPLER_MINIMUM ? &reduction : nullptr,
                                       .magFilter = filter,
                                       .minFilter = filter,
                                       .addressModeU = edge,
                                       .addressModeV = edge,
                                       .addressModeW = edge};
        samplers_[kind] = device_.create(device_.vk.CreateSampler, info);
    }
}

bool Descriptors::is_bound(const brasa_binding& binding) const {
    const brasa_binding& held = bound_[binding.slot];
    return held.resource == binding.resource && held.sampler == binding.sampler && held.layout == binding.layout;
}

void Descriptors::bind(VkCommandBuffer commands, std::span<const brasa_binding> bindings) {
    const Layouts layouts = layouts_for(bindings);
    if (layouts.pipeline != bound_layouts_.pipeline) forget();
    bound_layouts_ = layouts;
    if (std::ranges::all_of(bindings, [&](const brasa_binding& binding) { return is_bound(binding); })) return;
    const Functions& vk = device_.vk;
    VkDescriptorSet set = VK_NULL_HANDLE;
    if (vk.push_descriptors == nullptr) {
        set = take_set();
        forget();
    }
    std::array<VkWriteDescriptorSet, SLOT_COUNT> writes;
    std::array<VkDescriptorBufferInfo, SLOT_COUNT> buffers;
    std::array<VkDescriptorImageInfo, SLOT_COUNT> images;
    uint32_t count = 0;
    for (const brasa_binding& binding : bindings) {
        if (is_bound(binding)) continue;
        bound_[binding.slot] = binding;
        VkWriteDescriptorSet& write = writes[count];
        write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                 .dstSet = set,
                 .dstBinding = binding.slot,
                 .descriptorCount = 1,
                 .descriptorType = slot_type(binding.slot)};
        if (binding.type == BRASA_BINDING_BUFFER) {
            write.pBufferInfo = &(buffers[count] = {handle_of<VkBuffer>(binding.resource), 0, VK_WHOLE_SIZE});
        } else {
            write.pImageInfo =
                &(images[count] = {
                      binding.type == BRASA_BINDING_SAMPLED_IMAGE ? sampler(binding.sampler) : VK_NULL_HANDLE,
                      handle_of<VkImageView>(binding.resource),
                      binding.layout != 0 ? static_cast<VkImageLayout>(binding.layout) : VK_IMAGE_LAYOUT_GENERAL});
        }
        ++count;
    }
    if (set == VK_NULL_HANDLE)
        return vk.push_descriptors(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layouts.pipeline, 0, count, writes.data());
    vk.UpdateDescriptorSets(device_.def.device, count, writes.data(), 0, nullptr);
    vk.CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layouts.pipeline, 0, 1, &set, 0, nullptr);
}

VkDescriptorSet Descriptors::take_set() {
    // Each frame has pools of its own, so that the number of pools settles in the first few frames.
    if (current_ == pools_.size() || pools_[current_].used == sets_per_pool || pools_[current_].frame != frame_)
        current_ = static_cast<size_t>(std::ranges::find(pools_, 0U, &Pool::used) - pools_.begin());
    if (current_ == most_pools)
        fail(BRASA_ERROR_LIMIT, "no descriptor set was left, since only brasa_begin_frame() frees them,");
    if (current_ == pools_.size()) {
        const std::array<VkDescriptorPoolSize, 3> sizes{
            {{slot_type(SLOT_BUFFER), SLOT_SAMPLED * sets_per_pool},
             {slot_type(SLOT_SAMPLED), (SLOT_IMAGE - SLOT_SAMPLED) * sets_per_pool},
             {slot_type(SLOT_IMAGE), (SLOT_COUNT - SLOT_IMAGE) * sets_per_pool}}};
        const VkDescriptorPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                              .maxSets = sets_per_pool,
                                              .poolSizeCount = sizes.size(),
                                              .pPoolSizes = sizes.data()};
        pools_.reserve(pools_.size() + 1);  // so that a pool that has been made is never lost
        pools_.push_back({device_.create(device_.vk.CreateDescriptorPool, info)});
    }
    Pool& pool = pools_[current_];
    ++pool.used;
    pool.frame = frame_;
    const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                           .descriptorPool = pool.handle,
                                           .descriptorSetCount = 1,
                                           .pSetLayouts = &bound_layouts_.set};
    VkDescriptorSet set = VK_NULL_HANDLE;
    check(device_.vk.AllocateDescriptorSets(device_.def.device, &info, &set));
    return set;
}

void Descriptors::end_frame(uint32_t pending) {
    ++frame_;
    for (Pool& pool : pools_) {
        if (pool.used == 0 || pool.frame + pending >= frame_) continue;
        check(device_.vk.ResetDescriptorPool(device_.def.device, pool.handle, 0));
        pool.used = 0;
    }
}

}  // namespace brasa::vulkan
