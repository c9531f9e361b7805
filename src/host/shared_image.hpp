// Images in the card's memory, which a Vulkan device writes and an OpenGL context imports.
#pragma once

#include <array>
#include <glm/vec2.hpp>
#include <memory>

#include "host/device.hpp"

namespace brasa::host {

class VulkanDevice;

/// Two APIs can share memory only if they agree on both of these.
struct CardIdentity {
    std::array<uint8_t, 16> device{}, driver{};

    bool operator==(const CardIdentity&) const = default;
};

/// RGBA8, with optimal tiling, in the general layout and a dedicated allocation. Any thread may export or destroy it.
class SharedImage {
public:
    virtual ~SharedImage() = default;

    /// A new file descriptor, or on Windows a new handle, which the caller owns.
    [[nodiscard]] virtual intptr_t export_memory() const = 0;

    /// The same for a semaphore that the latest copy signalled. It can be waited for once, so it is given once.
    [[nodiscard]] virtual std::optional<intptr_t> take_semaphore() const = 0;

    [[nodiscard]] virtual glm::uvec2 size() const = 0;
    [[nodiscard]] virtual uint64_t bytes() const = 0;
};

/// Opens a device that can share images, and reuses those that nothing else holds, since making one is slow.
class SharedImages {
public:
    explicit SharedImages(const DeviceOptions& options);

    [[nodiscard]] Device& device() const;

    /// Empty if the device cannot export images.
    [[nodiscard]] const std::optional<CardIdentity>& card() const { return card_; }

    /// Copies a buffer of pixels, and waits for that.
    std::shared_ptr<const SharedImage> copy_of(brasa_resource pixels, glm::uvec2 size);

    /// Frees all but a few of those that nothing holds, and returns whether there were any.
    bool free_spare();

private:
    std::shared_ptr<VulkanDevice> device_;
    std::optional<CardIdentity> card_;
    bool signals_ = false;  ///< Mesa's CPU drivers share memory, but no semaphores
    std::vector<std::shared_ptr<SharedImage>> images_;
};

}  // namespace brasa::host
