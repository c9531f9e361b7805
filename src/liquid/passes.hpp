// Dispatches a liquid's kernels.
#pragma once

#include "grid/grid.hpp"
#include "liquid/liquid_data.h"

namespace brasa::liquid {

struct Passes {
    const gpu::Commands& commands;
    const grid::Grid& grid;
    unsigned solids;  ///< a grid::Option

    [[nodiscard]] gpu::Kernel kernel(gpu::Spirv code, bool is_switched_on = false) const {
        return grid.kernel(code, solids | (is_switched_on ? grid::switched_on : grid::plain));
    }

    template <typename Args>
    void for_each_voxel(gpu::Spirv code, const Args& args, bool is_switched_on = false) const {
        commands.push(args, PASS_ARGS_OFFSET);
        grid.for_each_brick(commands, kernel(code, is_switched_on), BRICK_VOXELS / 256);
    }
};

}  // namespace brasa::liquid
