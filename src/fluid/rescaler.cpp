#include "fluid/rescaler.hpp"

#include "fluid/solver.hpp"
#include "library_kernels.hpp"

namespace brasa::fluid {

using gpu::buffer, gpu::sampled, gpu::storage;

Rescaler::Rescaler(const grid::Grid& grid)
    : grid_(grid),
      former_(grid.device(), gpu::scratch("former bricks"), bytes_per_brick * grid.shape().capacity),
      stash_(grid.kernel(spirv::rescale_stash)),
      resample_(grid.kernel(spirv::rescale_resample)) {}

void Rescaler::stash(const gpu::Commands& commands, const Fields& fields) const {
    const auto copy = [&](const gpu::Image& field, const gpu::Image& aside, int scale) {
        commands.bind({buffer(0, former_), sampled(0, field), storage(0, aside)});
        commands.push(scale, PASS_ARGS_OFFSET);
        commands.dispatch(stash_, {grid_.shape().capacity, 1, 1});
    };
    copy(fields.velocity, fields.predicted_velocity, 1);
    copy(fields.scalars, fields.predicted_scalars, grid_.shape().detail);
}

void Rescaler::resample(const gpu::Commands& commands, const Fields& fields) const {
    const auto fill = [&](const gpu::Image& field, const gpu::Image& aside, glm::ivec2 args) {
        commands.bind({buffer(0, former_), sampled(0, aside), storage(0, field)});
        commands.push(args, PASS_ARGS_OFFSET);
        grid_.for_each_brick(commands, resample_);
    };
    fill(fields.velocity, fields.predicted_velocity, {1, 1});
    fill(fields.scalars, fields.predicted_scalars, {grid_.shape().detail, 0});
}

}  // namespace brasa::fluid
