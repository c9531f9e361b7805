#include "gpu/resources.hpp"

#include <algorithm>
#include <bit>

#include "base/error.hpp"

namespace brasa::gpu {

namespace {

/// A handle is a pointer on some platforms, and an integer on others.
template <typename Handle>
uint64_t bits_of(Handle handle) {
    return std::bit_cast<uint64_t>(handle);
}

VkDeviceSize texel_bytes(VkFormat format) {
    switch (format) {
        case VK_FORMAT_R16_SFLOAT:
            return 2;
        case VK_FORMAT_R16G16_SFLOAT:
        case VK_FORMAT_R32_SFLOAT:
        case VK_FORMAT_R32_UINT:
            return 4;
        case VK_FORMAT_R16G16B16A16_SFLOAT:
            return 8;
        default:
            fail(BRASA_ERROR_INTERNAL, "the size of a texel of format {} is unknown", static_cast<int>(format));
    }
}

}  // namespace

Buffer::Buffer(Device& device, Tag tag, VkDeviceSize bytes, bool host_visible)
    : allocation_(device.memory().begin(tag)), size_(bytes) {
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
    own.buffer = device.create(vk.CreateBuffer, info, "creating a buffer");
    device.set_name(VK_OBJECT_TYPE_BUFFER, bits_of(own.buffer), tag.name);
    VkMemoryRequirements needs{};
    vk.GetBufferMemoryRequirements(device.handle(), own.buffer, &needs);
    device.memory().allocate(own, needs, host_visible);
    check(vk.BindBufferMemory(device.handle(), own.buffer, own.memory.memory, own.memory.offset), "binding a buffer");
}

Image::Image(Device& device, Tag tag, glm::uvec3 size, VkFormat format)
    : allocation_(device.memory().begin(tag)), size_(size), format_(format) {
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
    own.image = device.create(vk.CreateImage, info, "creating an image");
    device.set_name(VK_OBJECT_TYPE_IMAGE, bits_of(own.image), tag.name);
    VkMemoryRequirements needs{};
    vk.GetImageMemoryRequirements(device.handle(), own.image, &needs);
    device.memory().allocate(own, needs, false);
    check(vk.BindImageMemory(device.handle(), own.image, own.memory.memory, own.memory.offset), "binding an image");
    const VkImageViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                     .image = own.image,
                                     .viewType = flat ? VK_IMAGE_VIEW_TYPE_2D : VK_IMAGE_VIEW_TYPE_3D,
                                     .format = format,
                                     .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    own.view = device.create(vk.CreateImageView, view, "creating an image view");
}

VkDeviceSize Image::packed_bytes() const {
    return texel_bytes(format_) * size_.x * size_.y * std::max(size_.z, 1U);
}

Pipeline::Pipeline(Device& device, Spirv code) : allocation_(device.memory().begin({})) {
    allocation_->pipeline = device.compile(code);
}

}  // namespace brasa::gpu
