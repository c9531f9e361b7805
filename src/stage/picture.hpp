// An image that the host can write and read, for benchmarks and tests that draw without the stage.
#pragma once

#include "host/device.hpp"

namespace brasa::stage {

/// Of an RGBA16F image, or in x of an R32F one. It waits for the device.
std::vector<glm::vec4> read_pixels(host::Device& host, const gpu::Image& image);

class Picture {
public:
    /// RGBA16F, or with one channel R32F. Its contents start undefined.
    Picture(host::Device& host, glm::uvec3 size, int channels = 4);

    [[nodiscard]] brasa_resource handle() const { return image_.handle(); }

    /// Both wait for the device. With one channel, only x counts.
    void write(const std::vector<glm::vec4>& pixels) const;
    [[nodiscard]] std::vector<glm::vec4> read() const { return read_pixels(host_, image_); }

private:
    [[nodiscard]] size_t texel_bytes() const { return has_halves_ ? 8 : 4; }

    host::Device& host_;
    bool has_halves_;
    gpu::Image image_;
};

}  // namespace brasa::stage
