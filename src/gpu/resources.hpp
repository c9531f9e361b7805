// Buffers, images and pipelines that own what they use. An empty one converts to false. One that is dropped lives on
// until the frames that may use it have passed.
#pragma once

#include <glm/glm.hpp>

#include "gpu/device.hpp"

namespace brasa::gpu {

class Buffer {
public:
    Buffer() = default;
    Buffer(Device& device, Tag tag, uint64_t bytes, brasa_buffer_use use = BRASA_BUFFER_DEVICE);
    Buffer(Device& device, uint64_t bytes, brasa_buffer_use use = BRASA_BUFFER_DEVICE)
        : Buffer(device, Tag{}, bytes, use) {}

    explicit operator bool() const { return allocation_ != nullptr; }
    [[nodiscard]] brasa_resource handle() const { return allocation_->made.handle; }
    [[nodiscard]] uint64_t size() const { return size_; }
    [[nodiscard]] void* mapped() const { return allocation_->made.mapped; }
    [[nodiscard]] std::span<std::byte> bytes() const {
        return {static_cast<std::byte*>(mapped()), static_cast<size_t>(size_)};
    }

private:
    OwnedAllocation allocation_;
    uint64_t size_ = 0;
};

class Image {
public:
    Image() = default;
    /// A depth of 0 makes a 2D image.
    Image(Device& device, Tag tag, glm::uvec3 size, brasa_format format = BRASA_FORMAT_RGBA16F);
    Image(Device& device, glm::uvec3 size, brasa_format format = BRASA_FORMAT_RGBA16F)
        : Image(device, Tag{}, size, format) {}

    explicit operator bool() const { return allocation_ != nullptr; }
    [[nodiscard]] brasa_resource handle() const { return allocation_->made.handle; }
    [[nodiscard]] glm::uvec3 size() const { return size_; }

    /// Its texels' bytes with nothing between them, as a copy to a buffer has them.
    [[nodiscard]] uint64_t packed_bytes() const;

private:
    OwnedAllocation allocation_;
    glm::uvec3 size_{};
    brasa_format format_ = BRASA_FORMAT_RGBA16F;
};

/// A kernel whose code is not static.
class Pipeline {
public:
    Pipeline(Device& device, const brasa_kernel_desc& desc);

    [[nodiscard]] Kernel kernel() const { return kernel_.get(); }

private:
    std::unique_ptr<CompiledKernel> kernel_;
    OwnedAllocation allocation_;
};

}  // namespace brasa::gpu
