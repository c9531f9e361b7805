// Times a frame's calls on the device, and works out how much quality must go to keep to a budget.
#pragma once

#include "gpu/commands.hpp"

namespace brasa::gpu {

class TimeBudget {
public:
    explicit TimeBudget(Device& device) : device_(device) {}

    /// 0 for none.
    void set(float milliseconds);

    /// Records `work` between two timestamps.
    template <typename Work>
    void time(const Commands& commands, const Work& work) {
        Frame& frame = frame_now();
        const bool is_timed = budget_ > 0 && frame.stamps < stamps_per_frame;
        const uint32_t first = first_stamp(frame) + frame.stamps;
        if (is_timed) commands.timestamp(first);
        work();
        if (!is_timed) return;
        commands.timestamp(first + 1);
        frame.stamps += 2;
    }

    /// Reads the frame that has just finished.
    void begin_frame();

    /// After commands were discarded.
    void forget() { frames_ = {}; }

    /// As in brasa_time_report.
    [[nodiscard]] float milliseconds() const { return milliseconds_; }
    [[nodiscard]] float strain() const { return strain_; }

private:
    static constexpr uint32_t stamps_per_frame = BRASA_MAX_TIMESTAMPS / BRASA_MAX_FRAMES_IN_FLIGHT;

    struct Frame {
        uint32_t stamps = 0;
    };

    Frame& frame_now() { return frames_[device_.memory().frame() % frames_.size()]; }
    [[nodiscard]] uint32_t first_stamp(const Frame& frame) const {
        return stamps_per_frame * static_cast<uint32_t>(&frame - frames_.data());
    }

    Device& device_;
    std::array<Frame, BRASA_MAX_FRAMES_IN_FLIGHT> frames_{};
    float budget_ = 0, milliseconds_ = 0, strain_ = 0;
};

}  // namespace brasa::gpu
