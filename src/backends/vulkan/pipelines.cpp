#include "backends/vulkan/pipelines.hpp"

#include <array>

namespace brasa::vulkan {
namespace {

template <typename T>
T* pointer_of(brasa_resource resource) {
    return reinterpret_cast<T*>(static_cast<uintptr_t>(resource));  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

Pipeline::Pipeline(const Device& device, const brasa_kernel_desc& desc, VkPipelineLayout layout)
    : device_(device), desc_(desc), layout_(layout) {}

brasa_resource Pipeline::create(const Device& device, const brasa_kernel_desc& desc, VkPipelineLayout layout) {
    auto own = std::make_unique<Share>(std::make_shared<Pipeline>(device, desc, layout));
    // A host's shader has no name. Its code does not last, and its faults belong to the call that gave it.
    if (device.def.on_task == nullptr || desc.name == nullptr) {
        check((*own)->compile());
    } else {
        const auto run = [](void* task) {
            const std::unique_ptr<Share> share(static_cast<Share*>(task));
            static_cast<void>((*share)->compile());
        };
        device.def.on_task(device.def.user, run, new Share(*own));
    }
    return reinterpret_cast<uintptr_t>(own.release());
}

void Pipeline::destroy(brasa_resource kernel) {
    const std::unique_ptr<Share> share(pointer_of<Share>(kernel));
    Pipeline& self = **share;
    const std::scoped_lock lock(self.mutex_);
    self.device_.destroy(self.device_.vk.DestroyPipeline, self.handle_);
    self.is_destroyed_ = true;
}

VkPipeline Pipeline::of(brasa_resource kernel) {
    Pipeline& self = **pointer_of<Share>(kernel);
    check(self.compile());
    return self.handle_;
}

VkResult Pipeline::compile() {
    const std::scoped_lock lock(mutex_);
    if (is_destroyed_ || handle_ != VK_NULL_HANDLE) return VK_SUCCESS;
    const brasa_context_def& def = device_.def;
    const VkShaderModuleCreateInfo source{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                          .codeSize = sizeof(uint32_t) * desc_.word_count,
                                          .pCode = desc_.spirv};
    VkShaderModule module = VK_NULL_HANDLE;
    VkResult result = device_.vk.CreateShaderModule(def.device, &source, def.allocation_callbacks, &module);
    if (result != VK_SUCCESS) return result;

    std::array<VkSpecializationMapEntry, BRASA_MAX_CONSTANTS> entries{};
    for (uint32_t id = 0; id < entries.size(); ++id) entries[id] = {id, id * 4, sizeof(uint32_t)};
    const VkSpecializationInfo specialization{entries.size(), entries.data(), sizeof desc_.constants, desc_.constants};
    const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                           .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                     .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                     .module = module,
                                                     .pName = "main",
                                                     .pSpecializationInfo = &specialization},
                                           .layout = layout_};
    VkPipeline made = VK_NULL_HANDLE;
    result =
        device_.vk.CreateComputePipelines(def.device, def.pipeline_cache, 1, &info, def.allocation_callbacks, &made);
    device_.destroy(device_.vk.DestroyShaderModule, module);
    if (result == VK_SUCCESS) handle_ = made;
    return result;
}

}  // namespace brasa::vulkan
