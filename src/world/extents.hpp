// Brings from the device where each gas's bricks lie. That is always a fixed number of frames old, so runs repeat.
#pragma once

#include "fluid/objects.hpp"

namespace brasa::world {

class Extents {
public:
    explicit Extents(gpu::Device& device);

    /// After a frame's steps, and a barrier.
    void publish(const gpu::Commands& commands, const fluid::Objects& objects);

    /// Gives the gases the extents of the frame that has just finished.
    void deliver(fluid::Objects& objects);

    /// After commands were discarded.
    void forget() { sent_ = {}; }

private:
    static constexpr size_t frames = BRASA_MAX_FRAMES_IN_FLIGHT, pools = 3;
    using Frame = std::array<std::array<Census, MAX_REGIONS>, pools>;

    /// What one frame of the ring holds.
    struct Sent {
        std::optional<uint64_t> frame;
        std::array<uint32_t, MAX_REGIONS> born_at;  ///< of the gas that was in each region
    };

    gpu::Device& device_;
    gpu::Buffer ring_;
    std::array<Sent, frames> sent_{};
};

}  // namespace brasa::world
