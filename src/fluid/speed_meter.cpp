#include "fluid/speed_meter.hpp"

namespace brasa::fluid {

SpeedMeter::SpeedMeter(gpu::Device& device)
    : readings_(device, gpu::persistent("speed readings"), sizeof(Ring), BRASA_BUFFER_READ_BACK),
      records_(device, gpu::persistent("speed records"), sizeof(Ring)) {}

uint32_t SpeedMeter::enlist(Fluid& fluid) const {
    fluid.pace.pending |= 1U << current_;
    return current_ * MAX_REGIONS + fluid.region;
}

void SpeedMeter::clear(const gpu::Commands& commands) {
    if ((stale_ >> current_ & 1) != 0) commands.fill(readings_, 0, frame_bytes, frame_bytes * current_);
    if (((stale_ | stale_records_) >> current_ & 1) != 0)
        commands.fill(records_, 0, frame_bytes, frame_bytes * current_);
    stale_ &= ~(1U << current_);
    stale_records_ &= ~(1U << current_);
}

void SpeedMeter::bind(const gpu::Commands& commands) const {
    commands.bind({gpu::buffer(5, records_), gpu::buffer(6, readings_)});
}

void SpeedMeter::publish(const gpu::Commands& commands) const {
    commands.read_back(readings_.handle(), frame_bytes * current_, frame_bytes);
}

void SpeedMeter::begin_frame(Objects& objects, uint32_t delay) {
    current_ = (current_ + 1) % frames;
    const uint32_t due = (current_ + frames - delay) % frames;
    const Ring& ring = (restored_mask_ >> due & 1) != 0 ? restored_ : *static_cast<const Ring*>(readings_.mapped());
    for (Fluid& fluid : objects.fluids.all()) {
        if ((fluid.pace.pending >> due & 1) != 0) fluid.pace.measured_speed = ring[due][fluid.region];
        fluid.pace.pending &= ~(1U << due | 1U << current_);
    }
    if (ring[due] != Ring::value_type{}) stale_ |= 1U << due;
    restored_mask_ &= ~(1U << current_);
}

void SpeedMeter::visit_state(gpu::StateVisitor& state) {
    if (state.format() < 2) {
        if (state.restores()) forget_clears();
        return;
    }
    state.enter("speeds", 0);
    state.value("frame", current_);
    state.value("stale", stale_);
    state.buffer("readings", readings_);
    if (!state.restores()) return;
    current_ %= frames;
    stale_records_ = ~0U;
    state.value("readings", restored_);
    restored_mask_ = ~(1U << current_);
    publish(*state.restoring());
}

}  // namespace brasa::fluid
