#pragma once

#include "host/device.hpp"

namespace brasa::host {

/// A read-back or staging buffer that any thread may read, and drop. It must not outlive the device.
class HostBuffer {
public:
    HostBuffer(Device& device, size_t size, brasa_buffer_use use = BRASA_BUFFER_READ_BACK)
        : device_(device), buffer_(device.gpu(), std::max<size_t>(size, 4), use), size_(size) {}
    ~HostBuffer() { device_.retire(std::move(buffer_)); }
    HostBuffer(const HostBuffer&) = delete;
    HostBuffer& operator=(const HostBuffer&) = delete;

    [[nodiscard]] brasa_resource resource() const { return buffer_.handle(); }
    [[nodiscard]] std::span<std::byte> bytes() const { return buffer_.bytes().first(size_); }

private:
    Device& device_;
    gpu::Buffer buffer_;
    size_t size_;
};

}  // namespace brasa::host
