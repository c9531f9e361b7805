#include "preview/shared_image.hpp"

#ifdef _WIN32
#include "os/windows/system.hpp"
// After Windows's own header.
#include <vulkan/vulkan_win32.h>
#endif

#include <algorithm>
#include <bit>

#include "base/error.hpp"
#include "os/environment.hpp"

namespace brasa::studio {
namespace {

using host::check_vulkan;

constexpr VkExternalMemoryHandleTypeFlagBits handle_type =
    os::is_windows ? VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_WIN32_BIT : VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
constexpr VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
// OpenGL assumes the usual uses of a texture, and a driver may lay an image out by its uses.
constexpr VkImageUsageFlags usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                                    VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT |
                                    VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;

bool exports_images(VkPhysicalDevice device) {
    const VkPhysicalDeviceExternalImageFormatInfo external{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO, .handleType = handle_type};
    const VkPhysicalDeviceImageFormatInfo2 info{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_FORMAT_INFO_2,
                                                .pNext = &external,
                                                .format = format,
                                                .type = VK_IMAGE_TYPE_2D,
                                                .tiling = VK_IMAGE_TILING_OPTIMAL,
                                                .usage = usage};
    VkExternalImageFormatProperties offer{.sType = VK_STRUCTURE_TYPE_EXTERNAL_IMAGE_FORMAT_PROPERTIES};
    VkImageFormatProperties2 properties{.sType = VK_STRUCTURE_TYPE_IMAGE_FORMAT_PROPERTIES_2, .pNext = &offer};
    return host::has_extension(device, memory_export_extension()) &&
           vkGetPhysicalDeviceImageFormatProperties2(device, &info, &properties) == VK_SUCCESS &&
           (offer.externalMemoryProperties.externalMemoryFeatures & VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT) != 0;
}

CardIdentity identity_of(VkPhysicalDevice device) {
    VkPhysicalDeviceIDProperties ids{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
    VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &ids};
    vkGetPhysicalDeviceProperties2(device, &properties);
    return {std::to_array(ids.deviceUUID), std::to_array(ids.driverUUID)};
}

/// Vulkan promises every image a type that is local to the device.
uint32_t local_memory_type(VkPhysicalDevice device, uint32_t allowed) {
    VkPhysicalDeviceMemoryProperties memory{};
    vkGetPhysicalDeviceMemoryProperties(device, &memory);
    for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
        if ((memory.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) == 0)
            allowed &= ~(1U << type);
    }
    return static_cast<uint32_t>(std::countr_zero(allowed));
}

}  // namespace

const char* memory_export_extension() {
    return os::is_windows ? "VK_KHR_external_memory_win32" : VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME;
}

SharedImage::SharedImage(std::shared_ptr<host::VulkanDevice> device, glm::uvec2 size)
    : device_(std::move(device)), size_(size) {
    const VkExternalMemoryImageCreateInfo external{.sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO,
                                                   .handleTypes = handle_type};
    const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                 .pNext = &external,
                                 .imageType = VK_IMAGE_TYPE_2D,
                                 .format = format,
                                 .extent = {size.x, size.y, 1},
                                 .mipLevels = 1,
                                 .arrayLayers = 1,
                                 .samples = VK_SAMPLE_COUNT_1_BIT,
                                 .tiling = VK_IMAGE_TILING_OPTIMAL,
                                 .usage = usage};
    check_vulkan(vkCreateImage(device_->handle(), &info, nullptr, &image_), "make the window's picture");
    try {
        allocate();
    } catch (...) {
        destroy();
        throw;
    }
}

void SharedImage::allocate() {
    VkMemoryRequirements needs{};
    vkGetImageMemoryRequirements(device_->handle(), image_, &needs);
    bytes_ = needs.size;
    const VkMemoryDedicatedAllocateInfo dedicated{.sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO,
                                                  .image = image_};
    const VkExportMemoryAllocateInfo exported{
        .sType = VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO, .pNext = &dedicated, .handleTypes = handle_type};
    const VkMemoryAllocateInfo info{
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .pNext = &exported,
        .allocationSize = needs.size,
        .memoryTypeIndex = local_memory_type(device_->physical_device(), needs.memoryTypeBits)};
    check_vulkan(vkAllocateMemory(device_->handle(), &info, nullptr, &memory_), "make the window's picture");
    check_vulkan(vkBindImageMemory(device_->handle(), image_, memory_, 0), "make the window's picture");
}

void SharedImage::destroy() {
    vkDestroyImage(device_->handle(), image_, nullptr);
    vkFreeMemory(device_->handle(), memory_, nullptr);
}

void SharedImage::fill(brasa_resource pixels) {
    device_->run([&](VkCommandBuffer commands) {
        // Its old pixels are discarded, so it need not be taken back from the window first.
        VkImageMemoryBarrier change{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                    .newLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                    .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .image = image_,
                                    .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
        const auto barrier = [&] {
            vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                                 nullptr, 0, nullptr, 1, &change);
        };
        barrier();
        const VkBufferImageCopy whole{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                      .imageExtent = {size_.x, size_.y, 1}};
        vkCmdCopyBufferToImage(commands, std::bit_cast<VkBuffer>(pixels), image_, change.newLayout, 1, &whole);
        change.srcAccessMask = std::exchange(change.dstAccessMask, 0);
        change.oldLayout = std::exchange(change.newLayout, VK_IMAGE_LAYOUT_GENERAL);
        change.srcQueueFamilyIndex = device_->queue_family();
        change.dstQueueFamilyIndex = VK_QUEUE_FAMILY_EXTERNAL;
        barrier();
    });
}

intptr_t SharedImage::export_memory() const {
#ifdef _WIN32
    const VkMemoryGetWin32HandleInfoKHR info{
        .sType = VK_STRUCTURE_TYPE_MEMORY_GET_WIN32_HANDLE_INFO_KHR, .memory = memory_, .handleType = handle_type};
    const auto get_handle = reinterpret_cast<PFN_vkGetMemoryWin32HandleKHR>(
        vkGetDeviceProcAddr(device_->handle(), "vkGetMemoryWin32HandleKHR"));
    HANDLE handle = nullptr;
    check_vulkan(get_handle(device_->handle(), &info, &handle), "share the window's picture");
    return reinterpret_cast<intptr_t>(handle);
#else
    const VkMemoryGetFdInfoKHR info{
        .sType = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, .memory = memory_, .handleType = handle_type};
    int descriptor = -1;
    check_vulkan(vkGetMemoryFdKHR(device_->handle(), &info, &descriptor), "share the window's picture");
    return descriptor;
#endif
}

SharedImages::SharedImages(std::shared_ptr<host::VulkanDevice> device) : device_(std::move(device)) {
    if (exports_images(device_->physical_device())) identity_ = identity_of(device_->physical_device());
}

std::shared_ptr<const SharedImage> SharedImages::copy_of(brasa_resource pixels, glm::uvec2 size) {
    constexpr int most_spare = 3;
    const auto is_spare = [](const std::shared_ptr<SharedImage>& image) { return image.use_count() == 1; };
    int spare = 0;
    std::erase_if(images_, [&](const std::shared_ptr<SharedImage>& image) {
        return is_spare(image) && (image->size() != size || ++spare > most_spare);
    });
    // Another may have fallen spare just now, at any size.
    const auto found = std::ranges::find_if(
        images_, [&](const std::shared_ptr<SharedImage>& image) { return is_spare(image) && image->size() == size; });
    const std::shared_ptr<SharedImage> image =
        found != images_.end() ? *found : images_.emplace_back(std::make_shared<SharedImage>(device_, size));
    image->fill(pixels);
    return image;
}

}  // namespace brasa::studio
