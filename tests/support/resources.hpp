// The tools' buffers and pictures, with the Vulkan handles that they have on the test device.
#pragma once

#include <bit>

#include "host/buffer.hpp"
#include "stage/picture.hpp"
#include "support/device.hpp"

namespace brasa::test {

struct HostBuffer : host::HostBuffer {
    using host::HostBuffer::HostBuffer;
    [[nodiscard]] VkBuffer handle() const { return std::bit_cast<VkBuffer>(resource()); }
};

struct Picture : stage::Picture {
    using stage::Picture::Picture;
    [[nodiscard]] VkImageView view() const { return std::bit_cast<VkImageView>(handle()); }
};

}  // namespace brasa::test
