// Brings from the device how many bricks each gas has, and where. That is always a fixed number of frames old, so runs
// repeat.
#pragma once

#include "fluid/objects.hpp"

namespace brasa::world {

class CensusRing {
public:
    explicit CensusRing(gpu::Device& device);

    /// After a frame's steps, and a barrier.
    void publish(const gpu::Commands& commands, const fluid::Objects& objects);

    /// Starts a frame, and tells the gases of the one that has just finished.
    void begin_frame(fluid::Objects& objects);

    /// After commands were discarded.
    void forget();

    /// Returns whether the state has it, which it does once anything was published.
    bool visit_state(gpu::StateVisitor& state);

private:
    static constexpr uint32_t frames = BRASA_MAX_FRAMES_IN_FLIGHT, pools = 3;
    using Frame = std::array<std::array<Census, MAX_REGIONS>, pools>;

    /// The gas that was in a region.
    struct Sent {
        fluid::BrickUse::Mark mark;
        uint32_t born_at = NOBODY;
        uint32_t is_restored = 0;  ///< its census is in `restored_`, since it is due before the device has copied it
    };

    gpu::Device& device_;
    gpu::Buffer ring_;
    std::array<std::array<Sent, MAX_REGIONS>, frames> sent_{};
    std::vector<Frame> restored_;
    uint32_t current_ = 0;
    bool is_used_ = false;
};

}  // namespace brasa::world
