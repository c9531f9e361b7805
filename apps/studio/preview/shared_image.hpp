// Images in the card's memory, which the preview's Vulkan device writes and the window's OpenGL context imports.
#pragma once

#include <array>
#include <atomic>
#include <glm/vec2.hpp>
#include <memory>
#include <vector>

#include "host/vulkan_device.hpp"

namespace brasa::studio {

/// Two APIs can share memory only if they agree on both of these.
struct CardIdentity {
    std::array<uint8_t, VK_UUID_SIZE> device{}, driver{};

    bool operator==(const CardIdentity&) const = default;
};

CardIdentity identity_of(VkPhysicalDevice device);

/// RGBA8, with optimal tiling and a dedicated allocation. Any thread may export or destroy it.
class SharedImage {
public:
    SharedImage(std::shared_ptr<host::VulkanDevice> device, glm::uvec2 size);
    ~SharedImage() { destroy(); }
    SharedImage(const SharedImage&) = delete;
    SharedImage& operator=(const SharedImage&) = delete;

    /// Copies a buffer of pixels, hands the image to other APIs in the general layout, and waits for both.
    void fill(brasa_resource pixels, bool signals);

    /// A new file descriptor, or on Windows a new handle, which the caller owns.
    [[nodiscard]] intptr_t export_memory() const;

    /// The same for a semaphore that the latest fill signalled. It can be waited for once, so it is given once.
    [[nodiscard]] std::optional<intptr_t> take_semaphore() const;

    [[nodiscard]] glm::uvec2 size() const { return size_; }
    [[nodiscard]] uint64_t bytes() const { return bytes_; }

private:
    void allocate();
    void signal();
    void destroy();

    std::shared_ptr<host::VulkanDevice> device_;  ///< the window may hold an image of a device that was lost
    glm::uvec2 size_;
    uint64_t bytes_ = 0;
    VkImage image_ = VK_NULL_HANDLE;
    VkDeviceMemory memory_ = VK_NULL_HANDLE;
    VkSemaphore semaphore_ = VK_NULL_HANDLE;
    mutable std::atomic<bool> is_signalled_ = false;
};

/// Reuses the images that nothing else holds, since making and importing one is slow.
class SharedImages {
public:
    explicit SharedImages(std::shared_ptr<host::VulkanDevice> device);

    /// Whether the device can export images, and is that card.
    [[nodiscard]] bool can_share_with(const CardIdentity& card) const { return identity_ == card; }

    std::shared_ptr<const SharedImage> copy_of(brasa_resource pixels, glm::uvec2 size);

    /// Frees all but a few of those that nothing holds, and returns whether there were any.
    bool free_spare();

private:
    std::shared_ptr<host::VulkanDevice> device_;
    std::optional<CardIdentity> identity_;
    bool signals_ = false;  ///< Mesa's CPU drivers share memory, but no semaphores
    std::vector<std::shared_ptr<SharedImage>> images_;
};

/// To open the device with, where it has them.
std::span<const char* const> sharing_extensions();

}  // namespace brasa::studio
