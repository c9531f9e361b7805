// A field on the velocity's lattice that a grid gets only when some gas needs it, and that carries from step to step.
#pragma once

#include "grid/grid.hpp"

namespace brasa::fluid {

class OptionalField {
public:
    /// `name` is that of its section in a saved state.
    OptionalField(const grid::Grid& grid, const char* name);

    [[nodiscard]] const gpu::Image& field() const { return field_; }
    [[nodiscard]] bool has_started() const { return started_in_.has_value(); }

    /// Before the barrier that ends the uploads of a step that uses it.
    void start(const gpu::Commands& commands);

    /// If it started in that recording or a later one, it starts anew.
    void forget_start_from(uint64_t recording);

    /// Of a new pool, after Grid::take_bricks().
    void take_over(const gpu::Commands& commands, const grid::Grid& grid, const grid::Grid& other,
                   const OptionalField& theirs);

    void visit_state(gpu::StateVisitor& state);

private:
    const char* name_;
    gpu::Image field_;
    std::optional<uint64_t> started_in_;
};

}  // namespace brasa::fluid
