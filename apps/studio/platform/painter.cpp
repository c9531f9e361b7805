#include "platform/painter.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <thread>
#include <utility>

#include "base/error.hpp"
#include "host/device.hpp"
#include "platform/screen.hpp"
#include "studio_kernels.hpp"

namespace brasa::studio {
namespace {

using host::check_vulkan;

constexpr uint32_t most_textures = 256;
constexpr uint32_t longest_side = 4096;  ///< that Vulkan promises

struct Texture {
    std::shared_ptr<const formats::Image8> source;
    bool needs_image = true, is_uploaded = false;
    Filter filter = Filter::smooth;
    VkExtent3D size{};
    VkImage image = VK_NULL_HANDLE;
    VkDeviceMemory memory = VK_NULL_HANDLE;
    VkImageView view = VK_NULL_HANDLE;
    VkDescriptorSet set = VK_NULL_HANDLE;

    [[nodiscard]] size_t bytes() const { return size_t{4} * size.width * size.height; }
};

void copy_texels(const Texture& texture, std::byte* to) {
    const formats::Image8& from = *texture.source;
    if (from.rgba.size() == texture.bytes()) {
        std::memcpy(to, from.rgba.data(), from.rgba.size());
        return;
    }
    for (size_t y = 0; y < texture.size.height; ++y) {
        const uint8_t* row = &from.rgba[4 * (y * from.height / texture.size.height) * from.width];
        for (size_t x = 0; x < texture.size.width; ++x, to += 4)
            std::memcpy(to, row + 4 * (x * from.width / texture.size.width), 4);
    }
}

}  // namespace

/// They outlive a device, since ImGui's lists and its font hold their addresses.
struct Painter::Textures : std::map<std::string, Texture> {};

/// All that belongs to one device.
struct Painter::State {
    State(GLFWwindow* window, Textures& kept) : screen(window), textures(kept) {}
    State(const State&) = delete;
    State& operator=(const State&) = delete;

    ~State() {
        vk.vkDeviceWaitIdle(device);
        for (auto& [name, texture] : textures) {
            destroy_image(texture);
            texture = {.source = texture.source, .filter = texture.filter, .size = texture.size};
        }
        destroy_buffer();
        vk.vkDestroyPipeline(device, pipeline, nullptr);
        vk.vkDestroyPipelineLayout(device, layout, nullptr);
        vk.vkDestroyDescriptorPool(device, sets, nullptr);
        vk.vkDestroyDescriptorSetLayout(device, set_layout, nullptr);
        for (VkSampler sampler : samplers) vk.vkDestroySampler(device, sampler, nullptr);
    }

    void create_layouts();
    void create_pipeline();
    void create_image(Texture& texture);
    void reserve(size_t bytes);
    void upload(VkCommandBuffer commands, const ImDrawData& lists);
    void draw(VkCommandBuffer commands, const ImDrawData& lists) const;

    void destroy_image(Texture& texture) const {
        vk.vkDestroyImageView(device, std::exchange(texture.view, {}), nullptr);
        vk.vkDestroyImage(device, std::exchange(texture.image, {}), nullptr);
        vk.vkFreeMemory(device, std::exchange(texture.memory, {}), nullptr);
    }

    void destroy_buffer() {
        vk.vkDestroyBuffer(device, std::exchange(buffer, {}), nullptr);
        vk.vkFreeMemory(device, std::exchange(buffer_memory, {}), nullptr);
    }

    Screen screen;
    const VolkDeviceTable& vk = screen.vk();
    VkDevice device = screen.device();
    std::array<VkSampler, 2> samplers{};  ///< by Filter
    VkDescriptorSetLayout set_layout = VK_NULL_HANDLE;
    VkDescriptorPool sets = VK_NULL_HANDLE;
    VkPipelineLayout layout = VK_NULL_HANDLE;
    VkPipeline pipeline = VK_NULL_HANDLE;
    Textures& textures;

    // A frame's vertices, indices and new texels. Each frame is waited for, so one buffer serves.
    VkBuffer buffer = VK_NULL_HANDLE;
    VkDeviceMemory buffer_memory = VK_NULL_HANDLE;
    std::span<std::byte> mapped;
    size_t indices_at = 0;
};

void Painter::State::create_layouts() {
    for (const Filter filter : {Filter::smooth, Filter::pixels}) {
        const VkFilter mode = filter == Filter::smooth ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
        const VkSamplerCreateInfo info{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                       .magFilter = mode,
                                       .minFilter = mode,
                                       .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                       .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE};
        check_vulkan(vk.vkCreateSampler(device, &info, nullptr, &samplers.at(static_cast<size_t>(filter))),
                     "make a sampler");
    }
    const VkDescriptorSetLayoutBinding binding{0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1,
                                               VK_SHADER_STAGE_FRAGMENT_BIT};
    const VkDescriptorSetLayoutCreateInfo set_info{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1, .pBindings = &binding};
    check_vulkan(vk.vkCreateDescriptorSetLayout(device, &set_info, nullptr, &set_layout), "make a descriptor layout");
    const VkDescriptorPoolSize room{binding.descriptorType, most_textures};
    const VkDescriptorPoolCreateInfo pool_info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                               .maxSets = most_textures,
                                               .poolSizeCount = 1,
                                               .pPoolSizes = &room};
    check_vulkan(vk.vkCreateDescriptorPool(device, &pool_info, nullptr, &sets), "make a descriptor pool");
    const VkPushConstantRange screen_size{VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(ImVec2)};
    const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .setLayoutCount = 1,
                                          .pSetLayouts = &set_layout,
                                          .pushConstantRangeCount = 1,
                                          .pPushConstantRanges = &screen_size};
    check_vulkan(vk.vkCreatePipelineLayout(device, &info, nullptr, &layout), "make a pipeline layout");
}

void Painter::State::create_pipeline() {
    const auto stage_of = [&](VkShaderStageFlagBits kind, std::span<const uint32_t> words) {
        const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                            .codeSize = words.size_bytes(),
                                            .pCode = words.data()};
        VkPipelineShaderStageCreateInfo made{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = kind, .pName = "main"};
        check_vulkan(vk.vkCreateShaderModule(device, &info, nullptr, &made.module), "load the interface's shaders");
        return made;
    };
    const std::array stages{stage_of(VK_SHADER_STAGE_VERTEX_BIT, spirv::interface_vertices),
                            stage_of(VK_SHADER_STAGE_FRAGMENT_BIT, spirv::interface_pixels)};
    const VkVertexInputBindingDescription stream{0, sizeof(ImDrawVert), VK_VERTEX_INPUT_RATE_VERTEX};
    const auto attributes =
        std::to_array<VkVertexInputAttributeDescription>({{0, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(ImDrawVert, pos)},
                                                          {1, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(ImDrawVert, uv)},
                                                          {2, 0, VK_FORMAT_R8G8B8A8_UNORM, offsetof(ImDrawVert, col)}});
    const VkPipelineVertexInputStateCreateInfo input{.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                                     .vertexBindingDescriptionCount = 1,
                                                     .pVertexBindingDescriptions = &stream,
                                                     .vertexAttributeDescriptionCount = attributes.size(),
                                                     .pVertexAttributeDescriptions = attributes.data()};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineViewportStateCreateInfo viewport{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineColorBlendAttachmentState over{.blendEnable = VK_TRUE,
                                                   .srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA,
                                                   .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                                                   .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
                                                   .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                                                   .colorWriteMask = 0xf};
    const VkPipelineColorBlendStateCreateInfo blend{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1, .pAttachments = &over};
    const std::array changing{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const VkPipelineDynamicStateCreateInfo dynamic{.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                   .dynamicStateCount = changing.size(),
                                                   .pDynamicStates = changing.data()};
    const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            .stageCount = stages.size(),
                                            .pStages = stages.data(),
                                            .pVertexInputState = &input,
                                            .pInputAssemblyState = &assembly,
                                            .pViewportState = &viewport,
                                            .pRasterizationState = &raster,
                                            .pMultisampleState = &samples,
                                            .pColorBlendState = &blend,
                                            .pDynamicState = &dynamic,
                                            .layout = layout,
                                            .renderPass = screen.render_pass()};
    const VkResult made = vk.vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline);
    for (const auto& shader : stages) vk.vkDestroyShaderModule(device, shader.module, nullptr);
    check_vulkan(made, "compile the interface's shaders");
}

void Painter::State::create_image(Texture& texture) {
    destroy_image(texture);
    const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                 .imageType = VK_IMAGE_TYPE_2D,
                                 .format = VK_FORMAT_R8G8B8A8_UNORM,
                                 .extent = texture.size,
                                 .mipLevels = 1,
                                 .arrayLayers = 1,
                                 .samples = VK_SAMPLE_COUNT_1_BIT,
                                 .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    check_vulkan(vk.vkCreateImage(device, &info, nullptr, &texture.image), "make a texture");
    VkMemoryRequirements needs{};
    vk.vkGetImageMemoryRequirements(device, texture.image, &needs);
    texture.memory = screen.allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    check_vulkan(vk.vkBindImageMemory(device, texture.image, texture.memory, 0), "make a texture");
    const VkImageViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                     .image = texture.image,
                                     .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                     .format = info.format,
                                     .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    check_vulkan(vk.vkCreateImageView(device, &view, nullptr, &texture.view), "make an image view");
    const VkDescriptorSetAllocateInfo one{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                          .descriptorPool = sets,
                                          .descriptorSetCount = 1,
                                          .pSetLayouts = &set_layout};
    if (texture.set == VK_NULL_HANDLE)
        check_vulkan(vk.vkAllocateDescriptorSets(device, &one, &texture.set), "make a descriptor set");
    const VkDescriptorImageInfo sampled{samplers.at(static_cast<size_t>(texture.filter)), texture.view,
                                        VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = texture.set,
                                     .descriptorCount = 1,
                                     .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                     .pImageInfo = &sampled};
    vk.vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
}

void Painter::State::reserve(size_t bytes) {
    if (bytes <= mapped.size() && buffer != VK_NULL_HANDLE) return;
    destroy_buffer();
    const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                  .size = bytes + bytes / 2 + 4096,
                                  .usage = VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                                           VK_BUFFER_USAGE_TRANSFER_SRC_BIT};
    check_vulkan(vk.vkCreateBuffer(device, &info, nullptr, &buffer), "make a buffer");
    VkMemoryRequirements needs{};
    vk.vkGetBufferMemoryRequirements(device, buffer, &needs);
    buffer_memory = screen.allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    check_vulkan(vk.vkBindBufferMemory(device, buffer, buffer_memory, 0), "make a buffer");
    void* address = nullptr;
    check_vulkan(vk.vkMapMemory(device, buffer_memory, 0, VK_WHOLE_SIZE, 0, &address), "map a buffer");
    mapped = {static_cast<std::byte*>(address), info.size};
}

void Painter::State::upload(VkCommandBuffer commands, const ImDrawData& lists) {
    indices_at = sizeof(ImDrawVert) * static_cast<size_t>(lists.TotalVtxCount);
    size_t texels_at = (indices_at + sizeof(ImDrawIdx) * static_cast<size_t>(lists.TotalIdxCount) + 3) / 4 * 4;
    size_t bytes = texels_at;
    for (const auto& [name, texture] : textures) bytes += texture.is_uploaded ? 0 : texture.bytes();
    reserve(bytes);
    std::byte* vertices = mapped.data();
    std::byte* indices = &mapped[indices_at];
    for (const ImDrawList* list : std::span(lists.CmdLists, static_cast<size_t>(lists.CmdListsCount))) {
        vertices =
            std::ranges::copy(std::as_bytes(std::span(list->VtxBuffer.begin(), list->VtxBuffer.end())), vertices).out;
        indices =
            std::ranges::copy(std::as_bytes(std::span(list->IdxBuffer.begin(), list->IdxBuffer.end())), indices).out;
    }
    for (auto& [name, texture] : textures) {
        if (std::exchange(texture.is_uploaded, true)) continue;
        copy_texels(texture, &mapped[texels_at]);
        VkImageMemoryBarrier change{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                    .newLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                    .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .image = texture.image,
                                    .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
        vk.vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0,
                                nullptr, 0, nullptr, 1, &change);
        const VkBufferImageCopy whole{.bufferOffset = std::exchange(texels_at, texels_at + texture.bytes()),
                                      .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                      .imageExtent = texture.size};
        vk.vkCmdCopyBufferToImage(commands, buffer, texture.image, change.newLayout, 1, &whole);
        change.srcAccessMask = std::exchange(change.dstAccessMask, VK_ACCESS_SHADER_READ_BIT);
        change.oldLayout = std::exchange(change.newLayout, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
        vk.vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, 0, 0,
                                nullptr, 0, nullptr, 1, &change);
    }
}

void Painter::State::draw(VkCommandBuffer commands, const ImDrawData& lists) const {
    const ImVec2 size = lists.DisplaySize;
    const VkViewport whole{0, 0, size.x, size.y, 0, 1};
    const VkDeviceSize start = 0;
    vk.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vk.vkCmdSetViewport(commands, 0, 1, &whole);
    vk.vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof size, &size);
    vk.vkCmdBindVertexBuffers(commands, 0, 1, &buffer, &start);
    static_assert(sizeof(ImDrawIdx) == 2);
    vk.vkCmdBindIndexBuffer(commands, buffer, indices_at, VK_INDEX_TYPE_UINT16);
    uint32_t first_vertex = 0, first_index = 0;
    for (const ImDrawList* list : std::span(lists.CmdLists, static_cast<size_t>(lists.CmdListsCount))) {
        for (const ImDrawCmd& part : list->CmdBuffer) {
            const float left = std::max(part.ClipRect.x, 0.F), top = std::max(part.ClipRect.y, 0.F);
            const float width = std::min(part.ClipRect.z, size.x) - left,
                        height = std::min(part.ClipRect.w, size.y) - top;
            if (width < 1 || height < 1 || part.ElemCount == 0) continue;
            const VkRect2D clip{{static_cast<int32_t>(left), static_cast<int32_t>(top)},
                                {static_cast<uint32_t>(width), static_cast<uint32_t>(height)}};
            vk.vkCmdSetScissor(commands, 0, 1, &clip);
            vk.vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1,
                                       &static_cast<const Texture*>(part.TextureId)->set, 0, nullptr);
            vk.vkCmdDrawIndexed(commands, part.ElemCount, 1, first_index + part.IdxOffset,
                                static_cast<int32_t>(first_vertex + part.VtxOffset), 0);
        }
        first_vertex += static_cast<uint32_t>(list->VtxBuffer.Size);
        first_index += static_cast<uint32_t>(list->IdxBuffer.Size);
    }
}

void Painter::open_device() {
    state_ = std::make_unique<State>(window_, *textures_);
    state_->create_layouts();
    state_->create_pipeline();
}

Painter::Painter(GLFWwindow* window) : window_(window), textures_(std::make_unique<Textures>()) {
    open_device();
    ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
}

Painter::~Painter() = default;

ImTextureID Painter::texture(const std::string& name, std::shared_ptr<const formats::Image8> image, Filter filter) {
    static const auto clear = std::make_shared<const formats::Image8>(formats::Image8{1, 1, {0, 0, 0, 0}});
    if (!image || image->rgba.empty()) image = clear;
    Texture& texture = (*textures_)[name];
    if (texture.source == image && texture.filter == filter) return &texture;
    const VkExtent3D size{std::min(image->width, longest_side), std::min(image->height, longest_side), 1};
    const bool fits =
        size.width == texture.size.width && size.height == texture.size.height && filter == texture.filter;
    texture.source = std::move(image);
    texture.size = size;
    texture.filter = filter;
    texture.is_uploaded = false;
    if (!fits) texture.needs_image = true;
    return &texture;
}

void Painter::paint(const ImDrawData& lists, const ImVec4& background) {
    // After a reset, a card may take seconds to come back.
    constexpr int most_tries = 30;
    constexpr std::chrono::milliseconds pause(500);
    for (int tries = 1;; ++tries) {
        try {
            if (!state_) open_device();
            return show(lists, background);
        } catch (const Error& error) {
            if (error.code() != BRASA_ERROR_DEVICE || tries == most_tries) throw;
            state_.reset();
            if (tries > 1) std::this_thread::sleep_for(pause);
        }
    }
}

void Painter::show(const ImDrawData& lists, const ImVec4& background) {
    for (auto& [name, texture] : *textures_) {
        if (std::exchange(texture.needs_image, false)) state_->create_image(texture);
    }
    state_->screen.show(
        {static_cast<uint32_t>(lists.DisplaySize.x), static_cast<uint32_t>(lists.DisplaySize.y)},
        {{background.x, background.y, background.z, 1}},
        [&](VkCommandBuffer commands) { state_->upload(commands, lists); },
        [&](VkCommandBuffer commands) { state_->draw(commands, lists); });
}

}  // namespace brasa::studio
