#include "stage/picture.hpp"

#include <cstring>
#include <glm/gtc/packing.hpp>

namespace brasa::stage {

std::vector<glm::vec4> read_pixels(host::Device& host, const gpu::Image& image) {
    const gpu::Buffer copy(host.gpu(), image.packed_bytes(), BRASA_BUFFER_READ_BACK);
    host.run_own([&](const gpu::Commands& commands) { commands.read_back(image, copy.handle(), 0); });
    std::vector pixels(size_t{image.size().x} * image.size().y * std::max(image.size().z, 1U), glm::vec4(0));
    const size_t bytes = copy.size() / pixels.size();
    for (size_t i = 0; i < pixels.size(); ++i) {
        uint64_t halves = 0;
        const bool has_halves = bytes == sizeof halves;
        std::memcpy(has_halves ? static_cast<void*>(&halves) : &pixels[i].x, &copy.bytes()[i * bytes], bytes);
        if (has_halves) pixels[i] = glm::unpackHalf4x16(halves);
    }
    return pixels;
}

Picture::Picture(host::Device& host, glm::uvec3 size, int channels)
    : host_(host),
      has_halves_(channels == 4),
      image_(host.gpu(), size, has_halves_ ? BRASA_FORMAT_RGBA16F : BRASA_FORMAT_R32F) {
    host.run_own([&](const gpu::Commands& commands) { commands.adopt(image_); });
}

void Picture::write(const std::vector<glm::vec4>& pixels) const {
    const gpu::Buffer staged(host_.gpu(), image_.packed_bytes(), BRASA_BUFFER_STAGING);
    for (size_t i = 0; i < staged.size() / texel_bytes(); ++i) {
        const uint64_t halves = glm::packHalf4x16(pixels.at(i));
        std::memcpy(&staged.bytes()[i * texel_bytes()], has_halves_ ? static_cast<const void*>(&halves) : &pixels[i],
                    texel_bytes());
    }
    host_.run_own([&](const gpu::Commands& commands) { commands.copy(staged.handle(), 0, image_); });
}

}  // namespace brasa::stage
