// How much device memory is held, and when what has been dropped may be destroyed.
#pragma once

#include <memory>

#include "brasa/brasa_backend.h"

namespace brasa::gpu {

class Device;
class Memory;
class Store;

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

/// One buffer, image or kernel of the back end.
struct Allocation {
    Memory* owner;
    Tag tag;
    uint64_t made_at;  ///< in the owner's count of recordings
    brasa_resource_type type;
    brasa_resource_desc desc{};  ///< a prepared one serves for the same desc
    brasa_new_resource made{};
    uint64_t generation = 0;  ///< the store's, if it was prepared

    [[nodiscard]] bool serves(brasa_resource_type wanted_type, const brasa_resource_desc& wanted) const;

    // Retired and idle ones are chained through themselves, so that dropping one needs no memory.
    Allocation* next = nullptr;
    uint64_t retired_in = 0;  ///< the frame
};

struct Retire {
    void operator()(Allocation* allocation) const noexcept;
};

using OwnedAllocation = std::unique_ptr<Allocation, Retire>;

class Memory {
public:
    Memory(const Device& device, Store& store) : device_(device), store_(store) {}

    /// A prepared one, or else an empty one for its owner to fill in.
    [[nodiscard]] OwnedAllocation begin(brasa_resource_type type, Tag tag, const brasa_resource_desc& desc);

    /// From now on, what is made counts as prepared.
    void begin_rehearsal() { is_rehearsal_ = true; }
    [[nodiscard]] bool is_rehearsal() const { return is_rehearsal_; }
    void keep_if_rehearsed(Allocation& allocation) const;

    /// Has the back end make a buffer or an image, within the host's budget.
    [[nodiscard]] OwnedAllocation create(brasa_resource_type type, Tag tag, brasa_resource_desc desc);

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

    [[nodiscard]] brasa_memory_report report() const;

    /// Under the host's budget; UINT64_MAX if it has none. What is prepared and idle counts as free.
    [[nodiscard]] uint64_t left_in_budget() const;

    /// In the device's memory, if nobody else used it; UINT64_MAX if its size is unknown.
    [[nodiscard]] uint64_t left_in_heap() const;

private:
    std::unique_ptr<Allocation> take_retired(brasa_resource_type type, const brasa_resource_desc& desc);
    void allocate(Allocation& allocation, brasa_resource_desc desc);
    [[nodiscard]] uint64_t& bytes_of(brasa_memory_kind kind);
    void free_retired_before(uint64_t frame);
    void destroy(Allocation* allocation) noexcept;

    const Device& device_;
    Store& store_;
    brasa_memory_report report_{};
    Allocation* retired_ = nullptr;  ///< newest first
    uint64_t frame_ = 0;
    uint64_t recordings_ = 0;
    uint32_t open_recordings_ = 0;
    bool is_rehearsal_ = false;
};

}  // namespace brasa::gpu
