#include "fluid/optional_field.hpp"

namespace brasa::fluid {

OptionalField::OptionalField(const grid::Grid& grid, const char* name)
    : name_(name), field_(grid.make_field(gpu::persistent(name), 1)) {}

void OptionalField::start(const gpu::Commands& commands) {
    if (started_in_) return;
    started_in_ = commands.serial();
    commands.adopt(field_);
}

void OptionalField::forget_start_from(uint64_t recording) {
    if (started_in_ >= recording) started_in_.reset();
}

void OptionalField::take_over(const gpu::Commands& commands, const grid::Grid& grid, const grid::Grid& other,
                              const OptionalField& theirs) {
    if (!theirs.started_in_) return;
    start(commands);
    grid.take_field(commands, other, theirs.field_, field_, 1);
}

void OptionalField::visit_state(gpu::StateVisitor& state) {
    const bool is_there = state.has(name_, has_started());
    if (state.restores()) {
        started_in_.reset();
        if (is_there) start(*state.restoring());
    }
    if (is_there) state.image(name_, field_);
}

}  // namespace brasa::fluid
