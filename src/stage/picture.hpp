// An image that the host can write and read, for benchmarks and tests that draw without the stage.
#pragma once

#include <vector>

#include "api/for_tools.hpp"

namespace brasa::host {
class Device;
}

namespace brasa::stage {

class Picture {
public:
    /// RGBA16F, or with one channel R32F. It starts in the general layout, with its contents undefined.
    Picture(host::Device& host, gpu::Device& device, glm::uvec3 size, int channels = 4);

    [[nodiscard]] VkImageView view() const { return image_.view(); }

    /// Both wait for the device. With one channel, only x counts.
    void write(const std::vector<glm::vec4>& pixels) const;
    [[nodiscard]] std::vector<glm::vec4> read() const;

private:
    [[nodiscard]] VkBufferImageCopy whole() const;
    [[nodiscard]] size_t texel_bytes() const { return has_halves_ ? 8 : 4; }

    host::Device& host_;
    bool has_halves_;
    gpu::Image image_;
};

}  // namespace brasa::stage
