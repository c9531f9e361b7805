#include "fluid/dye.hpp"

#include "library_kernels.hpp"

namespace brasa::fluid {

using gpu::sampled, gpu::storage;
using grid::Grid;

Dye::Dye(const Grid& grid)
    : field_(grid.make_field(gpu::persistent("dye"), 1)),
      ready_(grid.kernel(spirv::ready_dye)),
      shift_(grid.shape().pooled ? nullptr : grid.kernel(spirv::shift_box)) {}

void Dye::start(const gpu::Commands& commands) {
    if (started_in_) return;
    started_in_ = commands.serial();
    commands.adopt(field_);
}

void Dye::forget_start_from(uint64_t recording) {
    if (started_in_ >= recording) started_in_.reset();
}

void Dye::ready(const gpu::Commands& commands, const Grid& grid, bool box_moved, const gpu::Image& scratch) const {
    commands.pass("ready_dye");
    // There and back, because after discarded commands an image that took turns would hold something else.
    if (box_moved && shift_ != nullptr) {
        commands.bind({sampled(0, field_), storage(0, scratch)});
        grid.for_each_brick(commands, shift_, Grid::blocks(1));
    }
    commands.bind({sampled(0, scratch), storage(0, field_)});
    grid.for_each_brick(commands, ready_);
}

void Dye::take_over(const gpu::Commands& commands, const Grid& grid, const Grid& smaller, const Dye& theirs) {
    started_in_ = theirs.started_in_;
    if (!started_in_) return;
    commands.adopt(field_);
    grid.take_field(commands, smaller, theirs.field_, field_, false);
}

void Dye::visit_state(gpu::StateVisitor& state) {
    const bool is_there = state.has("dye", has_started());
    if (state.restores()) {
        started_in_.reset();
        if (is_there) start(*state.restoring());
    }
    if (is_there) state.image("dye", field_);
}

}  // namespace brasa::fluid
