// Buffers, images and pipelines that own what they use. An empty one converts to false. One that is dropped lives on
// until the frames that may use it have passed.
#pragma once

#include <glm/glm.hpp>

#include "gpu/device.hpp"

namespace brasa::gpu {

class Buffer {
public:
    Buffer() = default;
    Buffer(Device& device, Tag tag, VkDeviceSize bytes, bool host_visible = false);
    Buffer(Device& device, VkDeviceSize bytes, bool host_visible = false)
        : Buffer(device, Tag{}, bytes, host_visible) {}

    explicit operator bool() const { return allocation_ != nullptr; }
    [[nodiscard]] VkBuffer handle() const { return allocation_->buffer; }
    [[nodiscard]] VkDeviceSize size() const { return size_; }
    [[nodiscard]] void* mapped() const { return allocation_->memory.mapped; }

private:
    OwnedAllocation allocation_;
    VkDeviceSize size_ = 0;
};

class Image {
public:
    Image() = default;
    /// A depth of 0 makes a 2D image.
    Image(Device& device, Tag tag, glm::uvec3 size, VkFormat format = VK_FORMAT_R16G16B16A16_SFLOAT);
    Image(Device& device, glm::uvec3 size, VkFormat format = VK_FORMAT_R16G16B16A16_SFLOAT)
        : Image(device, Tag{}, size, format) {}

    explicit operator bool() const { return allocation_ != nullptr; }
    [[nodiscard]] VkImage handle() const { return allocation_->image; }
    [[nodiscard]] VkImageView view() const { return allocation_->view; }
    [[nodiscard]] glm::uvec3 size() const { return size_; }

    /// Its texels' bytes with nothing between them, as a copy to a buffer has them.
    [[nodiscard]] VkDeviceSize packed_bytes() const;

private:
    OwnedAllocation allocation_;
    glm::uvec3 size_{};
    VkFormat format_ = VK_FORMAT_UNDEFINED;
};

/// A kernel whose code is not static.
class Pipeline {
public:
    Pipeline(Device& device, Spirv code);

    [[nodiscard]] Kernel kernel() const { return allocation_->pipeline; }

private:
    OwnedAllocation allocation_;
};

}  // namespace brasa::gpu
