// Finds out which recordings never ran, because the host discarded their command buffer. Each recording has a serial
// number, which its commands write where the host can read it.
#pragma once

#include <optional>

#include "gpu/resources.hpp"

namespace brasa::gpu {

class Receipts {
public:
    explicit Receipts(Device& device);

    /// Numbers a recording, from 1. Its commands must write the number's low word at offset_of() in buffer().
    uint64_t issue(VkCommandBuffer commands);

    [[nodiscard]] const Buffer& buffer() const { return buffer_; }
    [[nodiscard]] static VkDeviceSize offset_of(uint64_t serial) { return sizeof(uint32_t) * (serial % kept); }

    /// The first recording that has not run, although a later one has, or although its frame is said to have finished.
    /// Each loss is reported once.
    [[nodiscard]] std::optional<uint64_t> find_loss();

    /// The first recording in that command buffer that has not run. They are all written off.
    [[nodiscard]] std::optional<uint64_t> discard(VkCommandBuffer commands);

private:
    /// With more than this many pending, the oldest are taken on trust.
    static constexpr uint64_t kept = 256;

    struct Recording {
        VkCommandBuffer commands = VK_NULL_HANDLE;  ///< null once it is written off
        uint64_t frame = 0;
    };

    [[nodiscard]] bool has_run(uint64_t serial) const;

    Device& device_;
    Buffer buffer_;
    std::array<Recording, kept> recordings_{};
    uint64_t first_pending_ = 1, next_ = 1;
};

}  // namespace brasa::gpu
