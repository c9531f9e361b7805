#include "stage/picture.hpp"

#include <cstring>
#include <glm/gtc/packing.hpp>

#include "host/buffer.hpp"
#include "host/device.hpp"
#include "host/read_back.hpp"

namespace brasa::stage {

Picture::Picture(host::Device& host, gpu::Device& device, glm::uvec3 size, int channels)
    : host_(host),
      has_halves_(channels == 4),
      image_(device, size, has_halves_ ? VK_FORMAT_R16G16B16A16_SFLOAT : VK_FORMAT_R32_SFLOAT) {
    host.run([&](VkCommandBuffer commands) {
        host::change_layout(commands, image_.handle(), VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    });
}

VkBufferImageCopy Picture::whole() const {
    return {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
            .imageExtent = {image_.size().x, image_.size().y, std::max(image_.size().z, 1U)}};
}

void Picture::write(const std::vector<glm::vec4>& pixels) const {
    const VkBufferImageCopy region = whole();
    const size_t count = size_t{region.imageExtent.width} * region.imageExtent.height * region.imageExtent.depth;
    const host::HostBuffer staged(host_, count * texel_bytes());
    for (size_t i = 0; i < count; ++i) {
        const uint64_t halves = glm::packHalf4x16(pixels.at(i));
        std::memcpy(&staged.bytes()[i * texel_bytes()], has_halves_ ? static_cast<const void*>(&halves) : &pixels[i],
                    texel_bytes());
    }
    host_.run([&](VkCommandBuffer commands) {
        constexpr VkImageLayout writable = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
        host::change_layout(commands, image_.handle(), VK_IMAGE_LAYOUT_GENERAL, writable);
        vkCmdCopyBufferToImage(commands, staged.handle(), image_.handle(), writable, 1, &region);
        host::change_layout(commands, image_.handle(), writable, VK_IMAGE_LAYOUT_GENERAL);
    });
}

std::vector<glm::vec4> Picture::read() const {
    const VkBufferImageCopy region = whole();
    std::vector pixels(size_t{region.imageExtent.width} * region.imageExtent.height * region.imageExtent.depth,
                       glm::vec4(0));
    const host::HostBuffer staged(host_, pixels.size() * texel_bytes());
    host_.run([&](VkCommandBuffer commands) {
        constexpr VkImageLayout readable = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
        host::change_layout(commands, image_.handle(), VK_IMAGE_LAYOUT_GENERAL, readable);
        vkCmdCopyImageToBuffer(commands, image_.handle(), readable, staged.handle(), 1, &region);
        host::change_layout(commands, image_.handle(), readable, VK_IMAGE_LAYOUT_GENERAL);
    });
    for (size_t i = 0; i < pixels.size(); ++i) {
        uint64_t halves = 0;
        std::memcpy(has_halves_ ? static_cast<void*>(&halves) : &pixels[i].x, &staged.bytes()[i * texel_bytes()],
                    texel_bytes());
        if (has_halves_) pixels[i] = glm::unpackHalf4x16(halves);
    }
    return pixels;
}

}  // namespace brasa::stage
