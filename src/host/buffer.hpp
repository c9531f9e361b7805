#pragma once

#include <volk.h>

#include <cstddef>
#include <span>

namespace brasa::host {

class Device;

/// A mapped, coherent buffer that the host reads quickly, with transfer and storage usage.
class HostBuffer {
public:
    HostBuffer(Device& device, size_t size);
    ~HostBuffer();
    HostBuffer(const HostBuffer&) = delete;
    HostBuffer& operator=(const HostBuffer&) = delete;

    [[nodiscard]] VkBuffer handle() const { return buffer_; }
    [[nodiscard]] std::span<std::byte> bytes() const { return bytes_; }

private:
    void release();

    VkDevice device_;
    VkBuffer buffer_ = VK_NULL_HANDLE;
    VkDeviceMemory memory_ = VK_NULL_HANDLE;
    std::span<std::byte> bytes_;
};

}  // namespace brasa::host
