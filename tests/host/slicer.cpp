#include "host/slicer.hpp"

#include <bit>
#include <cstring>

#include "host_kernels.hpp"
#include "support/device.hpp"

namespace brasa::test {
namespace {

constexpr VkFormat format = VK_FORMAT_R32G32B32A32_SFLOAT;
constexpr VkShaderStageFlags both_stages = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;
constexpr VkRect2D whole{{0, 0}, {Slicer::side, Slicer::side}};
constexpr uint32_t first_binding = 3;

void ok(VkResult result) {
    host::check_vulkan(result, "set up the slicer");
}

}  // namespace

glm::vec3 Slice::position(size_t pixel) const {
    const size_t row = pixel / Slicer::side;
    return corner + static_cast<float>(pixel % Slicer::side) * across + static_cast<float>(row) * down;
}

Slicer::Slicer() : device_(device().handle()), copy_(device(), sizeof(glm::vec4) * side * side) {
    create_target();
    create_layout();
    create_pipeline();
}

Slicer::~Slicer() {
    vkDestroyPipeline(device_, pipeline_, nullptr);
    vkDestroyPipelineLayout(device_, layout_, nullptr);
    for (VkDescriptorSetLayout set : sets_) vkDestroyDescriptorSetLayout(device_, set, nullptr);
    vkDestroyFramebuffer(device_, framebuffer_, nullptr);
    vkDestroyRenderPass(device_, pass_, nullptr);
    vkDestroyImageView(device_, view_, nullptr);
    vkDestroyImage(device_, image_, nullptr);
    vkFreeMemory(device_, memory_, nullptr);
}

void Slicer::create_target() {
    const VkImageCreateInfo image{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                  .imageType = VK_IMAGE_TYPE_2D,
                                  .format = format,
                                  .extent = {side, side, 1},
                                  .mipLevels = 1,
                                  .arrayLayers = 1,
                                  .samples = VK_SAMPLE_COUNT_1_BIT,
                                  .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT};
    ok(vkCreateImage(device_, &image, nullptr, &image_));
    VkMemoryRequirements needs{};
    vkGetImageMemoryRequirements(device_, image_, &needs);
    const VkMemoryAllocateInfo memory{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                      .allocationSize = needs.size,
                                      .memoryTypeIndex = static_cast<uint32_t>(std::countr_zero(needs.memoryTypeBits))};
    ok(vkAllocateMemory(device_, &memory, nullptr, &memory_));
    ok(vkBindImageMemory(device_, image_, memory_, 0));
    const VkImageViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                     .image = image_,
                                     .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                     .format = format,
                                     .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    ok(vkCreateImageView(device_, &view, nullptr, &view_));

    const VkAttachmentDescription colour{.format = format,
                                         .samples = VK_SAMPLE_COUNT_1_BIT,
                                         .loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                         .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                         .finalLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL};
    const VkAttachmentReference used{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkSubpassDescription subpass{.colorAttachmentCount = 1, .pColorAttachments = &used};
    constexpr VkPipelineStageFlags drawing = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    constexpr VkPipelineStageFlags copying = VK_PIPELINE_STAGE_TRANSFER_BIT;
    constexpr VkAccessFlags drawn = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT;
    const std::array<VkSubpassDependency, 2> order{
        {{VK_SUBPASS_EXTERNAL, 0, copying, drawing, 0, drawn},
         {0, VK_SUBPASS_EXTERNAL, drawing, copying, drawn, VK_ACCESS_TRANSFER_READ_BIT}}};
    const VkRenderPassCreateInfo pass{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                      .attachmentCount = 1,
                                      .pAttachments = &colour,
                                      .subpassCount = 1,
                                      .pSubpasses = &subpass,
                                      .dependencyCount = order.size(),
                                      .pDependencies = order.data()};
    ok(vkCreateRenderPass(device_, &pass, nullptr, &pass_));
    const VkFramebufferCreateInfo framebuffer{.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                              .renderPass = pass_,
                                              .attachmentCount = 1,
                                              .pAttachments = &view_,
                                              .width = side,
                                              .height = side,
                                              .layers = 1};
    ok(vkCreateFramebuffer(device_, &framebuffer, nullptr, &framebuffer_));
}

void Slicer::create_layout() {
    VkDescriptorSetLayoutCreateInfo set{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO};
    ok(vkCreateDescriptorSetLayout(device_, &set, nullptr, sets_.data()));
    const std::array<VkDescriptorSetLayoutBinding, 3> bindings{
        {{first_binding, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, both_stages},
         {first_binding + 1, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, both_stages},
         {first_binding + 2, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, both_stages}}};
    set.flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR;
    set.bindingCount = bindings.size();
    set.pBindings = bindings.data();
    ok(vkCreateDescriptorSetLayout(device_, &set, nullptr, &sets_[1]));
    const VkPushConstantRange push{both_stages, 0, sizeof(Slice)};
    const VkPipelineLayoutCreateInfo layout{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                            .setLayoutCount = 2,
                                            .pSetLayouts = sets_.data(),
                                            .pushConstantRangeCount = 1,
                                            .pPushConstantRanges = &push};
    ok(vkCreatePipelineLayout(device_, &layout, nullptr, &layout_));
}

void Slicer::create_pipeline() {
    const auto load = [&](VkShaderStageFlagBits stage, std::span<const uint32_t> code) {
        VkPipelineShaderStageCreateInfo loaded{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = stage, .pName = "main"};
        const VkShaderModuleCreateInfo module{
            .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = code.size_bytes(), .pCode = code.data()};
        ok(vkCreateShaderModule(device_, &module, nullptr, &loaded.module));
        return loaded;
    };
    const std::array stages{load(VK_SHADER_STAGE_VERTEX_BIT, spirv::slice_vertices.words),
                            load(VK_SHADER_STAGE_FRAGMENT_BIT, spirv::slice_pixels.words)};
    const VkPipelineVertexInputStateCreateInfo vertices{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo triangles{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkViewport viewport{0, 0, side, side, 0, 1};
    const VkPipelineViewportStateCreateInfo view{.sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                                 .viewportCount = 1,
                                                 .pViewports = &viewport,
                                                 .scissorCount = 1,
                                                 .pScissors = &whole};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineColorBlendAttachmentState all_channels{.colorWriteMask = 0xf};
    const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                    .attachmentCount = 1,
                                                    .pAttachments = &all_channels};
    const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            .stageCount = stages.size(),
                                            .pStages = stages.data(),
                                            .pVertexInputState = &vertices,
                                            .pInputAssemblyState = &triangles,
                                            .pViewportState = &view,
                                            .pRasterizationState = &raster,
                                            .pMultisampleState = &samples,
                                            .pColorBlendState = &blend,
                                            .layout = layout_,
                                            .renderPass = pass_};
    ok(vkCreateGraphicsPipelines(device_, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline_));
    for (const auto& stage : stages) vkDestroyShaderModule(device_, stage.module, nullptr);
}

void Slicer::draw(VkCommandBuffer commands, const brasa_sample_resources& resources, const Slice& slice) const {
    const VkRenderPassBeginInfo begin{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                      .renderPass = pass_,
                                      .framebuffer = framebuffer_,
                                      .renderArea = whole};
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_);
    const VkDescriptorBufferInfo map{resources.map, 0, VK_WHOLE_SIZE};
    const VkDescriptorImageInfo scalars{resources.sampler, resources.scalars, VK_IMAGE_LAYOUT_GENERAL};
    const VkDescriptorImageInfo velocity{resources.sampler, resources.velocity, VK_IMAGE_LAYOUT_GENERAL};
    const auto write = [&](uint32_t index, const VkDescriptorImageInfo* image) {
        return VkWriteDescriptorSet{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                    .dstBinding = first_binding + index,
                                    .descriptorCount = 1,
                                    .descriptorType = image != nullptr ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER
                                                                       : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                    .pImageInfo = image,
                                    .pBufferInfo = &map};
    };
    const std::array writes{write(0, nullptr), write(1, &scalars), write(2, &velocity)};
    vkCmdPushDescriptorSetKHR(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 1, writes.size(), writes.data());
    vkCmdPushConstants(commands, layout_, both_stages, 0, sizeof slice, &slice);
    vkCmdDraw(commands, 3, 1, 0, 0);
    vkCmdEndRenderPass(commands);
    const VkBufferImageCopy all{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                .imageExtent = {side, side, 1}};
    vkCmdCopyImageToBuffer(commands, image_, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, copy_.handle(), 1, &all);
}

std::vector<glm::vec4> Slicer::pixels() const {
    std::vector<glm::vec4> read(size_t{side} * side);
    std::memcpy(read.data(), copy_.bytes().data(), sizeof(glm::vec4) * read.size());
    return read;
}

}  // namespace brasa::test
