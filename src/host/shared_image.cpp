#include "host/shared_image.hpp"

#include "host/vulkan_device.hpp"

#ifdef _WIN32
#include "os/windows/system.hpp"
// After Windows's own header.
#include <vulkan/vulkan_win32.h>
#endif

#include <algorithm>
#include <atomic>
#include <bit>

#include "base/error.hpp"
#include "os/environment.hpp"

namespace brasa::host {
namespace {

constexpr VkExternalMemoryHandleTypeFlagBits handle_type =
    os::is_windows ? VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_WIN32_BIT : VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
constexpr VkExternalSemaphoreHandleTypeFlagBits semaphore_type =
    os::is_windows ? VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_WIN32_BIT
                   : VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;
constexpr const char* memory_extension = os::is_windows ? "VK_KHR_external_memory_win32" : "VK_KHR_external_memory_fd";
constexpr const char* semaphore_extension =
    os::is_windows ? "VK_KHR_external_semaphore_win32" : "VK_KHR_external_semaphore_fd";
constexpr VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
// GL_EXT_memory_object takes an image to have these, and a driver may lay it out by them.
constexpr VkImageCreateFlags flags = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT;
constexpr VkImageUsageFlags usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                                    VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT |
                                    VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT;

bool exports_images(VkPhysicalDevice device) {
    const VkPhysicalDeviceExternalImageFormatInfo external{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO, .handleType = handle_type};
    const VkPhysicalDeviceImageFormatInfo2 info{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_FORMAT_INFO_2,
                                                .pNext = &external,
                                                .format = format,
                                                .type = VK_IMAGE_TYPE_2D,
                                                .tiling = VK_IMAGE_TILING_OPTIMAL,
                                                .usage = usage,
                                                .flags = flags};
    VkExternalImageFormatProperties offer{.sType = VK_STRUCTURE_TYPE_EXTERNAL_IMAGE_FORMAT_PROPERTIES};
    VkImageFormatProperties2 properties{.sType = VK_STRUCTURE_TYPE_IMAGE_FORMAT_PROPERTIES_2, .pNext = &offer};
    return has_extension(device, memory_extension) &&
           vkGetPhysicalDeviceImageFormatProperties2(device, &info, &properties) == VK_SUCCESS &&
           (offer.externalMemoryProperties.externalMemoryFeatures & VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT) != 0;
}

bool exports_semaphores(VkPhysicalDevice device) {
    const VkPhysicalDeviceExternalSemaphoreInfo info{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_SEMAPHORE_INFO,
                                                     .handleType = semaphore_type};
    VkExternalSemaphoreProperties offer{.sType = VK_STRUCTURE_TYPE_EXTERNAL_SEMAPHORE_PROPERTIES};
    vkGetPhysicalDeviceExternalSemaphoreProperties(device, &info, &offer);
    return has_extension(device, semaphore_extension) &&
           (offer.externalSemaphoreFeatures & VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT) != 0;
}

/// Calls one of Vulkan's four functions that export an object.
template <typename Info>
intptr_t export_by(const char* function, VkDevice device, const Info& info) {
    using Handle = std::conditional_t<os::is_windows, intptr_t, int>;
    const auto get =
        reinterpret_cast<VkResult(VKAPI_PTR*)(VkDevice, const Info*, Handle*)>(vkGetDeviceProcAddr(device, function));
    Handle handle = 0;
    check_vulkan(get(device, &info, &handle), "share the window's picture");
    return handle;
}

bool is_spare(const std::shared_ptr<SharedImage>& image) {
    return image.use_count() == 1;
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

CardIdentity identity_of(VkPhysicalDevice device) {
    VkPhysicalDeviceIDProperties ids{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
    VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &ids};
    vkGetPhysicalDeviceProperties2(device, &properties);
    return {std::to_array(ids.deviceUUID), std::to_array(ids.driverUUID)};
}

class VulkanImage final : public SharedImage {
public:
    VulkanImage(std::shared_ptr<VulkanDevice> device, glm::uvec2 size);
    ~VulkanImage() override { destroy(); }
    VulkanImage(const VulkanImage&) = delete;
    VulkanImage& operator=(const VulkanImage&) = delete;

    void fill(brasa_resource pixels, bool signals);

    [[nodiscard]] intptr_t export_memory() const override;
    [[nodiscard]] std::optional<intptr_t> take_semaphore() const override;
    [[nodiscard]] glm::uvec2 size() const override { return size_; }
    [[nodiscard]] uint64_t bytes() const override { return bytes_; }

private:
    void allocate();
    void signal();
    void destroy();

    std::shared_ptr<VulkanDevice> device_;  ///< a window may hold an image of a device that was lost
    glm::uvec2 size_;
    uint64_t bytes_ = 0;
    VkImage image_ = VK_NULL_HANDLE;
    VkDeviceMemory memory_ = VK_NULL_HANDLE;
    VkSemaphore semaphore_ = VK_NULL_HANDLE;
    mutable std::atomic<bool> is_signalled_ = false;
};

VulkanImage::VulkanImage(std::shared_ptr<VulkanDevice> device, glm::uvec2 size)
    : device_(std::move(device)), size_(size) {
    const VkExternalMemoryImageCreateInfo external{.sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO,
                                                   .handleTypes = handle_type};
    const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                 .pNext = &external,
                                 .flags = flags,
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

void VulkanImage::allocate() {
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

void VulkanImage::destroy() {
    vkDestroySemaphore(device_->handle(), semaphore_, nullptr);
    vkDestroyImage(device_->handle(), image_, nullptr);
    vkFreeMemory(device_->handle(), memory_, nullptr);
}

void VulkanImage::fill(brasa_resource pixels, bool signals) {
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
    if (signals) signal();
}

/// With a new semaphore, since the window may not have waited for the last.
void VulkanImage::signal() {
    is_signalled_ = false;
    vkDestroySemaphore(device_->handle(), std::exchange(semaphore_, VK_NULL_HANDLE), nullptr);
    const VkExportSemaphoreCreateInfo exported{.sType = VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO,
                                               .handleTypes = semaphore_type};
    const VkSemaphoreCreateInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &exported};
    check_vulkan(vkCreateSemaphore(device_->handle(), &info, nullptr, &semaphore_), "share the window's picture");
    device_->signal(semaphore_);
    is_signalled_ = true;
}

intptr_t VulkanImage::export_memory() const {
#ifdef _WIN32
    return export_by("vkGetMemoryWin32HandleKHR", device_->handle(),
                     VkMemoryGetWin32HandleInfoKHR{VK_STRUCTURE_TYPE_MEMORY_GET_WIN32_HANDLE_INFO_KHR, nullptr, memory_,
                                                   handle_type});
#else
    return export_by("vkGetMemoryFdKHR", device_->handle(),
                     VkMemoryGetFdInfoKHR{VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, nullptr, memory_, handle_type});
#endif
}

std::optional<intptr_t> VulkanImage::take_semaphore() const {
    if (!is_signalled_.exchange(false)) return std::nullopt;
#ifdef _WIN32
    return export_by("vkGetSemaphoreWin32HandleKHR", device_->handle(),
                     VkSemaphoreGetWin32HandleInfoKHR{VK_STRUCTURE_TYPE_SEMAPHORE_GET_WIN32_HANDLE_INFO_KHR, nullptr,
                                                      semaphore_, semaphore_type});
#else
    return export_by(
        "vkGetSemaphoreFdKHR", device_->handle(),
        VkSemaphoreGetFdInfoKHR{VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR, nullptr, semaphore_, semaphore_type});
#endif
}

}  // namespace

SharedImages::SharedImages(const DeviceOptions& options)
    : device_(std::make_shared<VulkanDevice>(options, std::array{memory_extension, semaphore_extension})),
      signals_(exports_semaphores(device_->physical_device())) {
    if (exports_images(device_->physical_device())) card_ = identity_of(device_->physical_device());
}

Device& SharedImages::device() const {
    return *device_;
}

std::shared_ptr<const SharedImage> SharedImages::copy_of(brasa_resource pixels, glm::uvec2 size) {
    std::erase_if(images_, [&](const auto& image) { return is_spare(image) && image->size() != size; });
    // Another may have fallen spare just now, at any size.
    const auto found =
        std::ranges::find_if(images_, [&](const auto& image) { return is_spare(image) && image->size() == size; });
    const std::shared_ptr<SharedImage> image =
        found != images_.end() ? *found : images_.emplace_back(std::make_shared<VulkanImage>(device_, size));
    static_cast<VulkanImage&>(*image).fill(pixels, signals_);
    return image;
}

bool SharedImages::free_spare() {
    constexpr int most_spare = 3;
    int spare = 0;
    return std::erase_if(images_, [&](const auto& image) { return is_spare(image) && ++spare > most_spare; }) > 0;
}

}  // namespace brasa::host
