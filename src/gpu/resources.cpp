#include "gpu/resources.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace brasa::gpu {

Allocation::~Allocation() {
    device.vk().DestroyImageView(device.handle(), view, nullptr);
    device.vk().DestroyImage(device.handle(), image, nullptr);
    device.vk().DestroyBuffer(device.handle(), buffer, nullptr);
    device.release(memory, bytes);
}

Buffer::Buffer(Device& device, VkDeviceSize bytes, bool host_visible)
    : allocation_(std::make_unique<Allocation>(device)), size_(bytes) {
    if (bytes > device.limits().maxStorageBufferRange) {
        fail(BRASA_ERROR_LIMIT, "a buffer of {} MiB is too large for {}, which allows {} MiB", bytes >> 20,
             device.name(), device.limits().maxStorageBufferRange >> 20);
    }
    const Functions& vk = device.vk();
    Allocation& own = *allocation_;
    const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                  .size = bytes,
                                  .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                                           VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    check(vk.CreateBuffer(device.handle(), &info, nullptr, &own.buffer), "creating a buffer");
    VkMemoryRequirements needs{};
    vk.GetBufferMemoryRequirements(device.handle(), own.buffer, &needs);
    own.memory = device.allocate(needs, host_visible);
    own.bytes = needs.size;
    check(vk.BindBufferMemory(device.handle(), own.buffer, own.memory, 0), "binding a buffer");
    if (host_visible) check(vk.MapMemory(device.handle(), own.memory, 0, bytes, 0, &mapped_), "mapping a buffer");
}

Image::Image(Device& device, glm::uvec3 size, VkFormat format)
    : allocation_(std::make_unique<Allocation>(device)), size_(size) {
    const bool flat = size.z == 0;
    const uint32_t longest = flat ? device.limits().maxImageDimension2D : device.limits().maxImageDimension3D;
    if (std::max({size.x, size.y, size.z}) > longest) {
        fail(BRASA_ERROR_LIMIT, "an image {} texels long is too large for {}, which allows {}",
             std::max({size.x, size.y, size.z}), device.name(), longest);
    }
    const Functions& vk = device.vk();
    Allocation& own = *allocation_;
    const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                 .imageType = flat ? VK_IMAGE_TYPE_2D : VK_IMAGE_TYPE_3D,
                                 .format = format,
                                 .extent = {size.x, size.y, std::max(size.z, 1U)},
                                 .mipLevels = 1,
                                 .arrayLayers = 1,
                                 .samples = VK_SAMPLE_COUNT_1_BIT,
                                 .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT |
                                          VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    check(vk.CreateImage(device.handle(), &info, nullptr, &own.image), "creating an image");
    VkMemoryRequirements needs{};
    vk.GetImageMemoryRequirements(device.handle(), own.image, &needs);
    own.memory = device.allocate(needs, false);
    own.bytes = needs.size;
    check(vk.BindImageMemory(device.handle(), own.image, own.memory, 0), "binding an image");
    const VkImageViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                     .image = own.image,
                                     .viewType = flat ? VK_IMAGE_VIEW_TYPE_2D : VK_IMAGE_VIEW_TYPE_3D,
                                     .format = format,
                                     .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    check(vk.CreateImageView(device.handle(), &view, nullptr, &own.view), "creating an image view");
}

}  // namespace brasa::gpu
