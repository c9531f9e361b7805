#include "gpu/commands.hpp"

#include <algorithm>
#include <utility>

#include "gpu/receipts.hpp"

namespace brasa::gpu {
namespace {

constexpr VkPipelineStageFlags compute = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
constexpr VkPipelineStageFlags all_our_stages =
    compute | VK_PIPELINE_STAGE_TRANSFER_BIT | VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT;
constexpr VkAccessFlags all_our_writes = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;
constexpr VkAccessFlags all_our_uses =
    all_our_writes | VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_INDIRECT_COMMAND_READ_BIT;

VkBufferImageCopy whole_image(const Image& image, VkDeviceSize offset) {
    const glm::uvec3 size = image.size();
    return {.bufferOffset = offset,
            .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
            .imageExtent = {size.x, size.y, std::max(size.z, 1U)}};
}

}  // namespace

Commands::Commands(Device& device, VkCommandBuffer commands, Receipts* receipts)
    : device_(device), vk_(device.vk()), commands_(commands), receipts_(receipts) {
    device_.memory().begin_recording();
}

Commands::~Commands() {
    // For the receipt, and for whatever else the commands left for the host.
    if (serial_ != 0) host_barrier();
    if (in_label_) vk_.end_label(commands_);
    device_.memory().end_recording();
}

void Commands::pass(const char* name) const {
    if (in_label_) vk_.end_label(commands_);
    const brasa_context_def& def = device_.def();
    if (def.on_pass != nullptr) def.on_pass(def.user, commands_, name);
    if (vk_.begin_label == nullptr) return;
    const VkDebugUtilsLabelEXT label{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, .pLabelName = name};
    vk_.begin_label(commands_, &label);
    in_label_ = true;
}

void Commands::bind(std::initializer_list<Binding> bindings) const {
    std::array<VkWriteDescriptorSet, SLOT_COUNT> writes{};
    std::array<VkDescriptorBufferInfo, SLOT_COUNT> buffers{};
    std::array<VkDescriptorImageInfo, SLOT_COUNT> images{};
    uint32_t count = 0;
    for (const Binding& binding : bindings) {
        VkWriteDescriptorSet& write = writes[count];
        write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .dstBinding = binding.slot, .descriptorCount = 1};
        if (binding.slot < SLOT_SAMPLED) {
            buffers[count] = {binding.buffer, 0, VK_WHOLE_SIZE};
            write.descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
            write.pBufferInfo = &buffers[count];
        } else {
            const bool filtered = binding.slot < SLOT_IMAGE;
            images[count] = {filtered ? device_.sampler(binding.sampler) : VK_NULL_HANDLE, binding.view,
                             binding.layout};
            write.descriptorType =
                filtered ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER : VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
            write.pImageInfo = &images[count];
        }
        ++count;
    }
    vk_.CmdPushDescriptorSetKHR(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, device_.layout(), 0, count, writes.data());
}

void Commands::dispatch(Kernel kernel, glm::uvec3 groups, Then then) const {
    vk_.CmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, kernel);
    vk_.CmdDispatch(commands_, groups.x, groups.y, groups.z);
    finish(then);
}

void Commands::dispatch_indirect(Kernel kernel, const Buffer& groups, VkDeviceSize offset, Then then) const {
    vk_.CmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, kernel);
    vk_.CmdDispatchIndirect(commands_, groups.handle(), offset);
    finish(then);
}

void Commands::barrier(VkPipelineStageFlags from, VkAccessFlags written, VkPipelineStageFlags to,
                       VkAccessFlags used) const {
    const VkMemoryBarrier memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, written, used};
    vk_.CmdPipelineBarrier(commands_, from, to, 0, 1, &memory, 0, nullptr, 0, nullptr);
}

void Commands::finish(Then then) const {
    constexpr VkAccessFlags used = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT;
    if (then == Then::wait) barrier(compute, VK_ACCESS_SHADER_WRITE_BIT, compute, used);
    if (then == Then::wait_for_counts) {
        barrier(compute, VK_ACCESS_SHADER_WRITE_BIT, compute | VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT,
                used | VK_ACCESS_INDIRECT_COMMAND_READ_BIT);
    }
}

void Commands::full_barrier() const {
    const VkPipelineStageFlags stages = all_our_stages | device_.def().reader_stages;
    barrier(stages, all_our_writes, stages, all_our_uses);
    if (receipts_ == nullptr || serial_ != 0) return;
    // Here it runs beside the uploads that usually follow, and costs no barrier of its own.
    serial_ = receipts_->issue(commands_);
    fill(receipts_->buffer(), static_cast<uint32_t>(serial_), sizeof(uint32_t), Receipts::offset_of(serial_));
}

void Commands::wait() const {
    host_barrier();
    if (std::exchange(in_label_, false)) vk_.end_label(commands_);
    check(device_.def().on_wait(device_.def().user, commands_), "waiting for the commands");
}

void Commands::host_barrier() const {
    barrier(all_our_stages, all_our_writes, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
}

void Commands::upload(const Buffer& target, std::span<const std::byte> data, VkDeviceSize offset) const {
    constexpr size_t most = 65536;  // vkCmdUpdateBuffer's limit
    for (size_t done = 0; done < data.size(); done += most) {
        vk_.CmdUpdateBuffer(commands_, target.handle(), offset + done, std::min(most, data.size() - done), &data[done]);
    }
}

void Commands::fill(const Buffer& target, uint32_t word, VkDeviceSize bytes, VkDeviceSize offset) const {
    vk_.CmdFillBuffer(commands_, target.handle(), offset, bytes, word);
}

void Commands::copy(const Buffer& source, VkBuffer target) const {
    copy(source.handle(), target, {.size = source.size()});
}

void Commands::copy(VkBuffer source, VkBuffer target, const VkBufferCopy& range) const {
    vk_.CmdCopyBuffer(commands_, source, target, 1, &range);
}

void Commands::copy(const Image& source, VkBuffer target, VkDeviceSize offset) const {
    constexpr VkImageLayout readable = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    const VkBufferImageCopy whole = whole_image(source, offset);
    change_layout(source, VK_IMAGE_LAYOUT_GENERAL, readable);
    vk_.CmdCopyImageToBuffer(commands_, source.handle(), readable, target, 1, &whole);
    change_layout(source, readable, VK_IMAGE_LAYOUT_GENERAL);
}

void Commands::copy(VkBuffer source, VkDeviceSize offset, const Image& target) const {
    constexpr VkImageLayout writable = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    const VkBufferImageCopy whole = whole_image(target, offset);
    change_layout(target, VK_IMAGE_LAYOUT_UNDEFINED, writable);
    vk_.CmdCopyBufferToImage(commands_, source, target.handle(), writable, 1, &whole);
    change_layout(target, writable, VK_IMAGE_LAYOUT_GENERAL);
}

void Commands::adopt(const Image& image) const {
    change_layout(image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
}

void Commands::change_layout(const Image& image, VkImageLayout from, VkImageLayout to) const {
    const VkImageMemoryBarrier change{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                      .srcAccessMask = all_our_writes,
                                      .dstAccessMask = all_our_uses,
                                      .oldLayout = from,
                                      .newLayout = to,
                                      .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                      .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                      .image = image.handle(),
                                      .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vk_.CmdPipelineBarrier(commands_, all_our_stages, all_our_stages, 0, 0, nullptr, 0, nullptr, 1, &change);
}

}  // namespace brasa::gpu
