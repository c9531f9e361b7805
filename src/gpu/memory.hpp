// Where device memory comes from, how much is held, and when what has been dropped may be destroyed.
#pragma once

#include <memory>

#include "brasa/brasa_vulkan.h"

namespace brasa::gpu {

class Device;
class Memory;

/// What a buffer or image is for. Whatever is given no tag counts as the renderer's. `name` must be static.
struct Tag {
    const char* name = "renderer";
    brasa_memory_kind kind = BRASA_MEMORY_RENDERER;
};

constexpr Tag persistent(const char* name) {
    return {name, BRASA_MEMORY_PERSISTENT};
}

constexpr Tag scratch(const char* name) {
    return {name, BRASA_MEMORY_SCRATCH};
}

/// The Vulkan objects behind one buffer, image or pipeline.
struct Allocation {
    Memory* owner;
    Tag tag;
    uint64_t made_at;  ///< in the owner's count of recordings
    VkBuffer buffer = VK_NULL_HANDLE;
    VkImage image = VK_NULL_HANDLE;
    VkImageView view = VK_NULL_HANDLE;
    VkPipeline pipeline = VK_NULL_HANDLE;
    brasa_memory memory{};
    VkDeviceSize bytes = 0;

    // Retired ones are chained through themselves, so that dropping one needs no memory.
    Allocation* next_retired = nullptr;
    uint64_t retired_in = 0;  ///< the frame
};

struct Retire {
    void operator()(Allocation* allocation) const noexcept;
};

using OwnedAllocation = std::unique_ptr<Allocation, Retire>;

class Memory {
public:
    Memory(const Device& device, const VkPhysicalDeviceMemoryProperties& properties)
        : device_(device), properties_(properties) {}

    /// An empty one, for its owner to fill in.
    [[nodiscard]] OwnedAllocation begin(Tag tag);

    /// Finds memory for its buffer or image, from the host's allocator if there is one.
    void allocate(Allocation& allocation, const VkMemoryRequirements& needs, bool host_visible);

    /// Destroys it once no command can be using it.
    void retire(Allocation* allocation) noexcept;

    /// Destroys what the frame that has just finished was the last to use.
    void begin_frame();
    [[nodiscard]] uint64_t frame() const { return frame_; }

    /// When the device is idle.
    void free_retired();

    /// What is made and dropped with no recording in between was never used, and goes at once.
    void begin_recording() { ++open_recordings_; }
    void end_recording();

    [[nodiscard]] const brasa_memory_report& report() const { return report_; }

    /// Under the host's budget; UINT64_MAX if it has none.
    [[nodiscard]] uint64_t left_in_budget() const;

    /// In the device's largest heap, if nobody else used it.
    [[nodiscard]] uint64_t left_in_heap() const;

private:
    void ask_host(Allocation& allocation, const brasa_memory_request& request) const;
    void ask_driver(Allocation& allocation, const brasa_memory_request& request) const;
    [[nodiscard]] uint32_t choose_type(const brasa_memory_request& request) const;
    [[nodiscard]] uint64_t& bytes_of(brasa_memory_kind kind);
    void free_retired_before(uint64_t frame);
    void destroy(Allocation* allocation) noexcept;

    const Device& device_;
    VkPhysicalDeviceMemoryProperties properties_;
    brasa_memory_report report_{};
    Allocation* retired_ = nullptr;  ///< newest first
    uint64_t frame_ = 0;
    uint64_t recordings_ = 0;
    uint32_t open_recordings_ = 0;
};

}  // namespace brasa::gpu
