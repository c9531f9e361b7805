#include "fluid/dye.hpp"

#include "library_kernels.hpp"

namespace brasa::fluid {

using gpu::sampled, gpu::storage;
using grid::Grid;

Dye::Dye(const Grid& grid)
    : OptionalField(grid, "dye"),
      ready_(grid.kernel(spirv::ready_dye)),
      shift_(grid.shape().pooled ? nullptr : grid.kernel(spirv::shift_box)) {}

void Dye::ready(const gpu::Commands& commands, const Grid& grid, bool box_moved, const gpu::Image& scratch) const {
    commands.pass("ready_dye");
    // There and back, because after discarded commands an image that took turns would hold something else.
    if (box_moved && shift_ != nullptr) {
        commands.bind({sampled(0, field()), storage(0, scratch)});
        grid.for_each_brick(commands, shift_, Grid::blocks(1));
    }
    commands.bind({sampled(0, scratch), storage(0, field())});
    grid.for_each_brick(commands, ready_);
}

}  // namespace brasa::fluid
