// Recording into a borrowed command buffer.
#pragma once

#include <initializer_list>
#include <ranges>

#include "gpu/resources.hpp"
#include "gpu/shared.h"

namespace brasa::gpu {

struct Binding {
    uint32_t slot;
    VkBuffer buffer = VK_NULL_HANDLE;
    VkImageView view = VK_NULL_HANDLE;
    Sampler sampler = Sampler::linear;
    VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL;
};

inline Binding buffer(uint32_t slot, const Buffer& resource) {
    return {.slot = slot, .buffer = resource.handle()};
}

inline Binding sampled(uint32_t index, VkImageView view, Sampler sampler = Sampler::linear) {
    return {.slot = SLOT_SAMPLED + index, .view = view, .sampler = sampler};
}

inline Binding sampled(uint32_t index, const Image& image, Sampler sampler = Sampler::linear) {
    return sampled(index, image.view(), sampler);
}

inline Binding storage(uint32_t index, VkImageView view) {
    return {.slot = SLOT_IMAGE + index, .view = view};
}

inline Binding storage(uint32_t index, const Image& image) {
    return storage(index, image.view());
}

constexpr uint32_t groups_for(uint32_t items, uint32_t group_size) {
    return (items + group_size - 1) / group_size;
}

/// Whether the kernels after a dispatch wait for it. If not, the next dispatch or barrier waits for both.
/// Indirect dispatches wait for their counts only if they are asked to.
enum class Then : uint8_t { wait, wait_for_counts, go_on };

class Receipts;

class Commands {
public:
    /// With `receipts`, the recording gets a serial number at its first full barrier.
    Commands(Device& device, VkCommandBuffer commands, Receipts* receipts = nullptr);
    ~Commands();
    Commands(const Commands&) = delete;
    Commands& operator=(const Commands&) = delete;

    /// Tells the host that a pass begins. Its label lasts until the next one, or until this object goes.
    void pass(const char* name) const;

    /// Bindings and push constants last until they are replaced.
    void bind(std::initializer_list<Binding> bindings) const;

    template <typename Args>
    void push(const Args& args, uint32_t offset = 0) const {
        static_assert(sizeof args <= PUSH_BYTES);
        vk_.CmdPushConstants(commands_, device_.layout(), VK_SHADER_STAGE_COMPUTE_BIT, offset, sizeof args, &args);
    }

    void dispatch(Kernel kernel, glm::uvec3 groups, Then then = Then::wait) const;
    void dispatch_indirect(Kernel kernel, const Buffer& groups, VkDeviceSize offset, Then then = Then::wait) const;

    /// Orders all compute, transfer and indirect work, and the host's reads. Transfers need one on each side.
    void full_barrier() const;
    void host_barrier() const;

    [[nodiscard]] uint64_t serial() const { return serial_; }

    /// Has the host run what is recorded so far, if its context has `on_wait`. Bindings and push constants are lost.
    [[nodiscard]] bool can_wait() const { return device_.def().on_wait != nullptr; }
    void wait() const;

    /// The data travels inside the command buffer, so nothing here depends on frames in flight.
    void upload(const Buffer& target, std::span<const std::byte> data, VkDeviceSize offset = 0) const;

    template <std::ranges::contiguous_range Items>
    void upload_items(const Buffer& target, const Items& items, VkDeviceSize offset = 0) const {
        upload(target, std::as_bytes(std::span(items)), offset);
    }

    void fill(const Buffer& target, uint32_t word, VkDeviceSize bytes = VK_WHOLE_SIZE, VkDeviceSize offset = 0) const;
    void copy(const Buffer& source, VkBuffer target) const;
    void copy(VkBuffer source, VkBuffer target, const VkBufferCopy& range) const;

    /// A whole image, which is in the general layout afterwards. A target need not have been adopted.
    void copy(const Image& source, VkBuffer target, VkDeviceSize offset) const;
    void copy(VkBuffer source, VkDeviceSize offset, const Image& target) const;

    /// Before an image's first use: moves it to the general layout, with its contents undefined.
    void adopt(const Image& image) const;

private:
    void barrier(VkPipelineStageFlags from, VkAccessFlags written, VkPipelineStageFlags to, VkAccessFlags used) const;
    void finish(Then then) const;
    void change_layout(const Image& image, VkImageLayout from, VkImageLayout to) const;

    Device& device_;
    const Functions& vk_;
    VkCommandBuffer commands_;
    Receipts* receipts_;
    mutable uint64_t serial_ = 0;
    mutable bool in_label_ = false;
};

}  // namespace brasa::gpu
