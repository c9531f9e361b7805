#include "raster.hpp"

#include <bit>
#include <cstring>

namespace {

constexpr uint32_t vertex_spirv[] = {
#include "room.vert.inc"
};
constexpr uint32_t fragment_spirv[] = {
#include "room.frag.inc"
};

constexpr VkFormat colour_format = VK_FORMAT_R16G16B16A16_SFLOAT;
constexpr VkFormat depth_format = VK_FORMAT_D32_SFLOAT;
constexpr VkImageLayout depth_layout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL;
constexpr VkShaderStageFlags both_stages = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

}  // namespace

Raster::Raster(const Gpu& gpu, uint32_t width, uint32_t height)
    : gpu_(gpu),
      colour_(image_create(&gpu, width, height, colour_format,
                           VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT)),
      depth_(image_create(&gpu, width, height, depth_format,
                          VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT)) {
    create_pass();
    create_pipeline();
    create_sampler();
    const size_t bytes = meshes_.vertices().size() * sizeof(Vertex);
    vertices_ = buffer_create(&gpu_, bytes, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
    std::memcpy(vertices_.mapped, meshes_.vertices().data(), bytes);
}

Raster::~Raster() {
    buffer_destroy(&gpu_, vertices_);
    vkDestroySampler(gpu_.device, sampler_, nullptr);
    vkDestroyPipeline(gpu_.device, pipeline_, nullptr);
    layout_destroy(&gpu_, &layout_);
    vkDestroyFramebuffer(gpu_.device, framebuffer_, nullptr);
    vkDestroyRenderPass(gpu_.device, pass_, nullptr);
    image_destroy(&gpu_, depth_);
    image_destroy(&gpu_, colour_);
}

void Raster::create_pass() {
    const auto attachment = [](VkFormat format, VkImageLayout afterwards) {
        return VkAttachmentDescription{.format = format,
                                       .samples = VK_SAMPLE_COUNT_1_BIT,
                                       .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                       .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                       .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                       .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                       .finalLayout = afterwards};
    };
    const std::array attachments{attachment(colour_format, VK_IMAGE_LAYOUT_GENERAL),
                                 attachment(depth_format, depth_layout)};
    const VkAttachmentReference colour{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkAttachmentReference depth{1, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    const VkSubpassDescription subpass{
        .colorAttachmentCount = 1, .pColorAttachments = &colour, .pDepthStencilAttachment = &depth};

    // Brasa's barriers know nothing of attachments, so the pass orders itself against Brasa's compute shaders.
    constexpr VkPipelineStageFlags drawing = VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT |
                                             VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT |
                                             VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    constexpr VkAccessFlags writes =
        VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT;
    const std::array<VkSubpassDependency, 2> dependencies{{
        {VK_SUBPASS_EXTERNAL, 0, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, drawing, 0,
         writes | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT},
        {0, VK_SUBPASS_EXTERNAL, drawing, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, writes, VK_ACCESS_SHADER_READ_BIT},
    }};
    const VkRenderPassCreateInfo pass{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                      .attachmentCount = attachments.size(),
                                      .pAttachments = attachments.data(),
                                      .subpassCount = 1,
                                      .pSubpasses = &subpass,
                                      .dependencyCount = dependencies.size(),
                                      .pDependencies = dependencies.data()};
    VULKAN(vkCreateRenderPass(gpu_.device, &pass, nullptr, &pass_));

    const std::array views{colour_.view, depth_.view};
    const VkFramebufferCreateInfo framebuffer{.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                              .renderPass = pass_,
                                              .attachmentCount = views.size(),
                                              .pAttachments = views.data(),
                                              .width = colour_.width,
                                              .height = colour_.height,
                                              .layers = 1};
    VULKAN(vkCreateFramebuffer(gpu_.device, &framebuffer, nullptr, &framebuffer_));
}

void Raster::create_pipeline() {
    // trace.glsl's five bindings.
    const std::array types{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                           VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                           VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER};
    layout_ = layout_create(&gpu_, both_stages, types.data(), types.size());
    const std::array stages{shader_stage(&gpu_, VK_SHADER_STAGE_VERTEX_BIT, vertex_spirv, sizeof vertex_spirv),
                            shader_stage(&gpu_, VK_SHADER_STAGE_FRAGMENT_BIT, fragment_spirv, sizeof fragment_spirv)};

    const VkVertexInputBindingDescription stream{0, sizeof(Vertex), VK_VERTEX_INPUT_RATE_VERTEX};
    const std::array<VkVertexInputAttributeDescription, 3> attributes{{
        {0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(Vertex, position)},
        {1, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(Vertex, normal)},
        {2, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(Vertex, colour)},
    }};
    const VkPipelineVertexInputStateCreateInfo input{.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                                     .vertexBindingDescriptionCount = 1,
                                                     .pVertexBindingDescriptions = &stream,
                                                     .vertexAttributeDescriptionCount = attributes.size(),
                                                     .pVertexAttributeDescriptions = attributes.data()};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkViewport viewport{0, 0, static_cast<float>(colour_.width), static_cast<float>(colour_.height), 0, 1};
    const VkRect2D scissor{.extent = {colour_.width, colour_.height}};
    const VkPipelineViewportStateCreateInfo view{.sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                                 .viewportCount = 1,
                                                 .pViewports = &viewport,
                                                 .scissorCount = 1,
                                                 .pScissors = &scissor};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineDepthStencilStateCreateInfo depth{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = VK_TRUE,
        .depthCompareOp = VK_COMPARE_OP_GREATER};
    const VkPipelineColorBlendAttachmentState opaque{.colorWriteMask = 0xf};
    const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                    .attachmentCount = 1,
                                                    .pAttachments = &opaque};
    const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            .stageCount = stages.size(),
                                            .pStages = stages.data(),
                                            .pVertexInputState = &input,
                                            .pInputAssemblyState = &assembly,
                                            .pViewportState = &view,
                                            .pRasterizationState = &raster,
                                            .pMultisampleState = &samples,
                                            .pDepthStencilState = &depth,
                                            .pColorBlendState = &blend,
                                            .layout = layout_.pipeline,
                                            .renderPass = pass_};
    VULKAN(vkCreateGraphicsPipelines(gpu_.device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline_));
    for (const auto& stage : stages) vkDestroyShaderModule(gpu_.device, stage.module, nullptr);
}

void Raster::create_sampler() {
    const VkSamplerCreateInfo info{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                   .magFilter = VK_FILTER_LINEAR,
                                   .minFilter = VK_FILTER_LINEAR,
                                   .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                   .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                   .addressModeW = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE};
    VULKAN(vkCreateSampler(gpu_.device, &info, nullptr, &sampler_));
}

glm::mat4 Raster::projection() const {
    const float zoom = 1 / std::tan(glm::radians(field_of_view) / 2);
    const float aspect = static_cast<float>(colour_.width) / static_cast<float>(colour_.height);
    return {{zoom / aspect, 0, 0, 0}, {0, -zoom, 0, 0}, {0, 0, 0, -1}, {0, 0, near_plane, 0}};
}

brasa_draw_target Raster::target(const Image& picture) const {
    return {.struct_size = sizeof(brasa_draw_target),
            .width = picture.width,
            .height = picture.height,
            .colour = std::bit_cast<brasa_resource>(picture.view),
            .background = std::bit_cast<brasa_resource>(colour_.view),
            .depth = std::bit_cast<brasa_resource>(depth_.view),
            .depth_layout = depth_layout};
}

void Raster::draw(VkCommandBuffer commands, const Player& player, bool alarm, const brasa_lit_scene& lit) const {
    const std::array<VkClearValue, 2> zeros{};
    const VkRenderPassBeginInfo begin{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                      .renderPass = pass_,
                                      .framebuffer = framebuffer_,
                                      .renderArea = {.extent = {colour_.width, colour_.height}},
                                      .clearValueCount = zeros.size(),
                                      .pClearValues = zeros.data()};
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_);
    const std::array<Binding, 5> bindings{{{.buffer = std::bit_cast<VkBuffer>(lit.scene)},
                                           {.buffer = std::bit_cast<VkBuffer>(lit.tiles)},
                                           {.view = std::bit_cast<VkImageView>(lit.fields), .sampler = sampler_},
                                           {.view = std::bit_cast<VkImageView>(lit.light), .sampler = sampler_},
                                           {.view = std::bit_cast<VkImageView>(lit.shadow), .sampler = sampler_}}};
    layout_bind(&gpu_, commands, VK_PIPELINE_BIND_POINT_GRAPHICS, &layout_, bindings.data());
    const VkDeviceSize start = 0;
    vkCmdBindVertexBuffers(commands, 0, 1, &vertices_.buffer, &start);

    for (const Draw& mesh : meshes_.draws(projection() * player.view(), player, alarm)) {
        vkCmdPushConstants(commands, layout_.pipeline, both_stages, 0, sizeof mesh.constants, &mesh.constants);
        vkCmdDraw(commands, mesh.count, 1, mesh.first, 0);
    }
    vkCmdEndRenderPass(commands);
}
