// An image that the host can write and read, for benchmarks and tests that draw without the stage.
#pragma once

#include "host/device.hpp"

namespace brasa::stage {

class Picture {
public:
    /// RGBA16F, or with one channel R32F. Its contents start undefined.
    Picture(host::Device& host, glm::uvec3 size, int channels = 4);

    [[nodiscard]] brasa_resource handle() const { return image_.handle(); }

    /// Both wait for the device. With one channel, only x counts.
    void write(const std::vector<glm::vec4>& pixels) const;
    [[nodiscard]] std::vector<glm::vec4> read() const;

private:
    [[nodiscard]] size_t texel_bytes() const { return has_halves_ ? 8 : 4; }

    host::Device& host_;
    bool has_halves_;
    gpu::Image image_;
};

}  // namespace brasa::stage
