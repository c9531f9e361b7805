#include "gpu.h"

Layout layout_create(const Gpu* gpu, VkShaderStageFlags stages, const VkDescriptorType* types, uint32_t count) {
    Layout made = {.count = count};
    VkDescriptorSetLayoutBinding bindings[MOST_BINDINGS];
    for (uint32_t i = 0; i < count; ++i) {
        made.types[i] = types[i];
        bindings[i] = (VkDescriptorSetLayoutBinding){i, types[i], 1, stages, NULL};
    }
    const VkDescriptorSetLayoutCreateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                 .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR,
                                                 .bindingCount = count,
                                                 .pBindings = bindings};
    VULKAN(vkCreateDescriptorSetLayout(gpu->device, &set, NULL, &made.set));
    const VkPushConstantRange constants = {stages, 0, 128};
    const VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                             .setLayoutCount = 1,
                                             .pSetLayouts = &made.set,
                                             .pushConstantRangeCount = 1,
                                             .pPushConstantRanges = &constants};
    VULKAN(vkCreatePipelineLayout(gpu->device, &info, NULL, &made.pipeline));
    return made;
}

void layout_bind(const Gpu* gpu, VkCommandBuffer commands, VkPipelineBindPoint point, const Layout* layout,
                 const Binding* bindings) {
    VkDescriptorBufferInfo buffers[MOST_BINDINGS];
    VkDescriptorImageInfo images[MOST_BINDINGS];
    VkWriteDescriptorSet writes[MOST_BINDINGS];
    for (uint32_t i = 0; i < layout->count; ++i) {
        buffers[i] = (VkDescriptorBufferInfo){bindings[i].buffer, 0, VK_WHOLE_SIZE};
        images[i] = (VkDescriptorImageInfo){bindings[i].sampler, bindings[i].view, VK_IMAGE_LAYOUT_GENERAL};
        writes[i] = (VkWriteDescriptorSet){.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                           .dstBinding = i,
                                           .descriptorCount = 1,
                                           .descriptorType = layout->types[i],
                                           .pImageInfo = &images[i],
                                           .pBufferInfo = &buffers[i]};
    }
    gpu->push_descriptors(commands, point, layout->pipeline, 0, layout->count, writes);
}

void layout_destroy(const Gpu* gpu, const Layout* layout) {
    vkDestroyPipelineLayout(gpu->device, layout->pipeline, NULL);
    vkDestroyDescriptorSetLayout(gpu->device, layout->set, NULL);
}

VkPipelineShaderStageCreateInfo shader_stage(const Gpu* gpu, VkShaderStageFlagBits stage, const uint32_t* spirv,
                                             size_t bytes) {
    const VkShaderModuleCreateInfo code = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = bytes, .pCode = spirv};
    VkPipelineShaderStageCreateInfo made = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = stage, .pName = "main"};
    VULKAN(vkCreateShaderModule(gpu->device, &code, NULL, &made.module));
    return made;
}

Kernel kernel_create(const Gpu* gpu, const uint32_t* spirv, size_t bytes, const VkDescriptorType* types,
                     uint32_t count) {
    Kernel made = {.layout = layout_create(gpu, VK_SHADER_STAGE_COMPUTE_BIT, types, count)};
    const VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                              .stage = shader_stage(gpu, VK_SHADER_STAGE_COMPUTE_BIT, spirv, bytes),
                                              .layout = made.layout.pipeline};
    VULKAN(vkCreateComputePipelines(gpu->device, VK_NULL_HANDLE, 1, &info, NULL, &made.pipeline));
    vkDestroyShaderModule(gpu->device, info.stage.module, NULL);
    return made;
}

void kernel_run(const Gpu* gpu, VkCommandBuffer commands, const Kernel* kernel, const Binding* bindings, uint32_t width,
                uint32_t height) {
    const VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                                     .dstAccessMask = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 1,
                         &barrier, 0, NULL, 0, NULL);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, kernel->pipeline);
    layout_bind(gpu, commands, VK_PIPELINE_BIND_POINT_COMPUTE, &kernel->layout, bindings);
    vkCmdDispatch(commands, (width + 7) / 8, (height + 7) / 8, 1);
}

void kernel_destroy(const Gpu* gpu, const Kernel* kernel) {
    vkDestroyPipeline(gpu->device, kernel->pipeline, NULL);
    layout_destroy(gpu, &kernel->layout);
}
