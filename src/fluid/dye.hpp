// The colours that emitters give to smoke, on the velocity's lattice. dye.glsl says what a voxel holds.
#pragma once

#include "grid/grid.hpp"

namespace brasa::fluid {

class Dye {
public:
    explicit Dye(const grid::Grid& grid);

    [[nodiscard]] const gpu::Image& field() const { return field_; }
    [[nodiscard]] bool has_started() const { return started_in_.has_value(); }

    /// Before the barrier that ends the uploads of a step that uses it.
    void start(const gpu::Commands& commands);

    /// If it started in that recording or a later one, it starts anew.
    void forget_start_from(uint64_t recording);

    /// Fills new bricks and the gases whose dye starts, and moves a dense box's by way of `scratch`.
    void ready(const gpu::Commands& commands, const grid::Grid& grid, bool box_moved, const gpu::Image& scratch) const;

    /// Of a new pool, after Grid::take_bricks().
    void take_over(const gpu::Commands& commands, const grid::Grid& grid, const grid::Grid& smaller, const Dye& theirs);

    void visit_state(gpu::StateVisitor& state);

private:
    gpu::Image field_;
    gpu::Kernel ready_, shift_;
    std::optional<uint64_t> started_in_;
};

}  // namespace brasa::fluid
