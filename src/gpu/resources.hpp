// Buffers and images that own their memory. An empty one converts to false.
#pragma once

#include <glm/glm.hpp>
#include <memory>

#include "gpu/device.hpp"

namespace brasa::gpu {

struct Allocation {
    explicit Allocation(Device& owner) : device(owner) {}
    ~Allocation();
    Allocation(const Allocation&) = delete;
    Allocation& operator=(const Allocation&) = delete;

    Device& device;
    VkBuffer buffer = VK_NULL_HANDLE;
    VkImage image = VK_NULL_HANDLE;
    VkImageView view = VK_NULL_HANDLE;
    VkDeviceMemory memory = VK_NULL_HANDLE;
    VkDeviceSize bytes = 0;
};

class Buffer {
public:
    Buffer() = default;
    Buffer(Device& device, VkDeviceSize bytes, bool host_visible = false);

    explicit operator bool() const { return allocation_ != nullptr; }
    [[nodiscard]] VkBuffer handle() const { return allocation_->buffer; }
    [[nodiscard]] VkDeviceSize size() const { return size_; }
    [[nodiscard]] void* mapped() const { return mapped_; }

private:
    std::unique_ptr<Allocation> allocation_;
    VkDeviceSize size_ = 0;
    void* mapped_ = nullptr;
};

class Image {
public:
    Image() = default;
    /// A depth of 0 makes a 2D image.
    Image(Device& device, glm::uvec3 size, VkFormat format = VK_FORMAT_R16G16B16A16_SFLOAT);

    explicit operator bool() const { return allocation_ != nullptr; }
    [[nodiscard]] VkImage handle() const { return allocation_->image; }
    [[nodiscard]] VkImageView view() const { return allocation_->view; }
    [[nodiscard]] glm::uvec3 size() const { return size_; }

private:
    std::unique_ptr<Allocation> allocation_;
    glm::uvec3 size_{};
};

}  // namespace brasa::gpu
