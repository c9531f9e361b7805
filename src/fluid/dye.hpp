// The colours that emitters give to smoke. dye.glsl says what a voxel holds.
#pragma once

#include "fluid/optional_field.hpp"

namespace brasa::fluid {

class Dye : public OptionalField {
public:
    explicit Dye(const grid::Grid& grid);

    /// Fills new bricks and the gases whose dye starts, and moves a dense box's by way of `scratch`.
    void ready(const gpu::Commands& commands, const grid::Grid& grid, bool box_moved, const gpu::Image& scratch) const;

private:
    gpu::Kernel ready_, shift_;
};

}  // namespace brasa::fluid
