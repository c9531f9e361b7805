#include "render/motion.hpp"

#include "library_kernels.hpp"

namespace brasa::render {

Motion::Motion(gpu::Device& device, world::Simulation& simulation)
    : device_(device),
      simulation_(simulation),
      buffer_(device, sizeof(MotionHeader) + sizeof reprojections_),
      start_(device.kernel(spirv::start_motion)),
      add_gas_(device.kernel(spirv::add_gas_motion)) {}

void Motion::draw(const gpu::Commands& commands, const View& view, const brasa_draw_target& target, glm::uvec3 groups) {
    MotionHeader header{.seconds = view.seconds};
    store_rows(view.to_previous, header.to_previous);
    size_t count = 0;
    for (const fluid::Fluid& fluid : simulation_.objects().fluids.all()) {
        const fluid::OwnSpace space = fluid.own_space.value_or(fluid::OwnSpace{});
        const Placement& before = space.set_in == device_.memory().frame() ? space.before : space.now;
        Reprojection& own = reprojections_[fluid.region];
        store_rows(glm::inverse(fluid.to_world().matrix()), own.to_own);
        store_rows(view.to_previous * (before * fluid.carriage.earlier_placement()).matrix(), own.to_previous);
        own.flows = fluid.time_rate();
        count = fluid.region + 1;
    }
    commands.pass("motion");
    commands.full_barrier();
    commands.upload_items(buffer_, std::span(&header, 1));
    commands.upload_items(buffer_, std::span(reprojections_).first(count), sizeof header);
    commands.full_barrier();
    commands.bind({gpu::buffer(1, buffer_), gpu::sampled(3, target.gas_depth, gpu::Sampler::nearest),
                   gpu::storage(0, target.motion)});
    commands.dispatch(start_, groups);
    for (const fluid::Solver& solver : simulation_.solvers()) {
        if (!solver.has_stepped()) continue;
        commands.bind({gpu::buffer(0, solver.map().buffer()), gpu::sampled(1, solver.scalars()),
                       gpu::sampled(2, solver.velocity())});
        commands.dispatch(add_gas_, groups);
    }
}

}  // namespace brasa::render
