// Brings each gas's top speed from the device. A reading is always a fixed number of frames old, so runs repeat.
#pragma once

#include "fluid/objects.hpp"

namespace brasa::fluid {

class SpeedMeter {
public:
    /// `gas_steps` is the buffer of each gas's GasStep.
    explicit SpeedMeter(gpu::Device& device);

    /// Says that a gas takes part in this frame, and returns its GasStep::reading.
    uint32_t enlist(Fluid& fluid) const;

    /// Before the barrier that ends a substep's uploads.
    void clear(const gpu::Commands& commands);

    /// For a kernel that includes speed_meter.glsl.
    void bind(const gpu::Commands& commands) const;

    /// After the kernels of a step.
    void publish(const gpu::Commands& commands) const;

    /// Starts a frame, and gives the gases what was measured `delay` frames before it. That frame must have finished.
    void begin_frame(Objects& objects, uint32_t delay);

    /// After commands were discarded.
    void forget_clears() { stale_ = stale_records_ = ~0U; }

    void visit_state(gpu::StateVisitor& state);

private:
    static constexpr uint32_t frames = BRASA_MAX_FRAMES_IN_FLIGHT;
    using Ring = std::array<std::array<float, MAX_REGIONS>, frames>;
    static constexpr uint64_t frame_bytes = sizeof(Ring::value_type);

    gpu::Buffer readings_;
    gpu::Buffer records_;   ///< the same in the device's own memory, or less
    uint32_t current_ = 0;  ///< in the ring
    uint32_t stale_ = 0;    ///< a bit for each frame that must be cleared before it is used again
    uint32_t stale_records_ = ~0U;

    /// A restored state's readings are due before the device has copied them. The mask has a bit for each such frame.
    Ring restored_{};
    uint32_t restored_mask_ = 0;
};

}  // namespace brasa::fluid
