#include "gas/gas_solver.hpp"

#include "fluid/timing.hpp"
#include "library_kernels.hpp"

namespace brasa::gas {
namespace {

using gpu::sampled, gpu::Sampler, gpu::storage, gpu::Then;

constexpr uint32_t velocity_tiles_per_brick = 4;

// In velocity voxels. Gas may move this far in a whole step, which leaves a margin under the kernels' reach of 14.5.
constexpr float longest_travel = 12;

// Faster gas takes another substep for each this many voxels more. A front lags in long steps, since each voxel looks
// back along its own flow and misses faster gas behind it.
constexpr float short_travel = 3;

}  // namespace

std::unique_ptr<fluid::Solver> GasSolver::resized(const grid::GridShape& shape) const {
    return std::make_unique<GasSolver>(grid().device(), shape);
}

float GasSolver::longest_step() const {
    return longest_travel;
}

fluid::Demand GasSolver::demand_of(const brasa_emitter_def& emitter, float motion, const fluid::Fluid& gas,
                                   float dt) const {
    const vec3 thickness = fluid::thickness_of(emitter);
    const float thinnest = std::min({thickness.x, thickness.y, thickness.z});
    const float depth = thinnest / (emitter.shape == BRASA_SHAPE_SPHERE ? 6.0F : 2.0F);
    const float blast = std::abs(emitter.expansion) * (emitter.once != 0 ? fluid::once_seconds / dt : 1) * depth;
    const float jet_speed = fluid::jet_speed_of(emitter);
    // A jet that would outrun its own head in one step takes short ones.
    const float head = std::min(thinnest, 0.5F * std::max({thickness.x, thickness.y, thickness.z}));
    return {.driven_speed = jet_speed + emitter.inherit_velocity * motion + blast,
            .object_speed = motion,
            .jet_rate = jet_speed * dt > head ? jet_speed / (short_travel * gas.planned_voxel_size()) : 0};
}

fluid::SubstepCounts GasSolver::count_substeps(const fluid::Fluid& gas, const fluid::Demand& demand, float dt,
                                               const brasa_world_def& world) {
    const float travel = demand.top_speed() * dt / gas.planned_voxel_size();
    const float wanted = std::max(1 + (travel - longest_travel) / short_travel, demand.jet_rate * dt);
    return {.outer = std::min(fluid::whole_substeps(wanted), world.max_substeps),
            .is_capped = fluid::whole_substeps(travel / longest_travel) > world.max_substeps};
}

GasSolver::Advection GasSolver::advection(const fluid::Needs& needs, unsigned solids) const {
    const unsigned options = solids | (needs.rich ? grid::rich : grid::plain);
    const auto on_if = [](bool wanted) { return wanted ? grid::switched_on : grid::plain; };
    Advection kernels{.predict = {grid().kernel(spirv::predict_velocity, options | on_if(needs.semi_lagrangian))},
                      .correct = {grid().kernel(spirv::correct_velocity, options | on_if(needs.forces))}};
    if (grid().shape().detail > 1 || solids == grid::with_solids) {
        kernels.predict[1] = grid().kernel(spirv::predict_scalars, options);
        kernels.correct[1] = grid().kernel(spirv::correct_scalars, options);
    }
    if (needs.dye) {
        kernels.predict_dye = grid().kernel(spirv::predict_dye, options);
        kernels.correct_dye = grid().kernel(spirv::correct_dye, options);
    }
    if (needs.inertia) {
        kernels.add_inertia = grid().kernel(spirv::add_inertia, solids);
        kernels.keep_acceleration = grid().kernel(spirv::keep_acceleration);
    }
    return kernels;
}

void GasSolver::compile(const fluid::Needs& needs, unsigned solids) const {
    static_cast<void>(advection(needs, solids));
    if (!needs.liquids) return;
    for (const gpu::Spirv code : {spirv::drag_by_liquid, spirv::wet_gas}) static_cast<void>(grid().kernel(code));
    if (needs.dye) static_cast<void>(grid().kernel(spirv::whiten_steam));
}

void GasSolver::advance(const gpu::Commands& commands, const fluid::GridStep& step, const fluid::Sources& sources,
                        fluid::Fields& fields) {
    const Advection kernels = advection(needs(), solids_option());
    const bool emits = !sources.emitters().empty();
    find_touched(commands, sources, Then::go_on);  // one workgroup, so it runs beside advection
    std::swap(fields.scalars, fields.old_scalars);
    start_advection(commands, kernels, fields);
    const bool scalars_ride = kernels.predict[1] == nullptr;
    if (step.any_dye && !scalars_ride) carry_dye(commands, kernels, fields, fields.accelerated);

    commands.pass("correct_velocity");
    // Not before, since the scalars need the last step's cells. Few workgroups are busy, so it overlaps the next.
    if (grid().shape().pooled || !has_stepped() || step.box_moved ||
        (grid().allows_solids() && step.colliders_changed)) {
        pressure().classify(commands, step.colliders_changed, Then::go_on);
        commands.push(sources.args(), PASS_ARGS_OFFSET);
    }
    step.speed_meter->bind(commands);
    commands.bind({sampled(0, fields.velocity, Sampler::minimum), sampled(1, fields.velocity, Sampler::maximum),
                   sampled(2, fields.predicted_velocity), sampled(3, fields.centred),
                   sampled(4, fields.predicted_scalars), sampled(5, fields.old_scalars, Sampler::minimum),
                   sampled(6, fields.old_scalars, Sampler::maximum), storage(0, fields.accelerated),
                   storage(1, fields.scalars)});
    grid().for_each_brick(commands, kernels.correct[0], velocity_tiles_per_brick,
                          emits ? Then::wait_for_counts : Then::wait);
    if (step.any_dye && scalars_ride) carry_dye(commands, kernels, fields, fields.predicted_velocity);
    if (emits) emit(commands, step, sources);
    meet_liquids(commands, step, fields);

    if (needs().inertia) {
        commands.pass("inertia");
        commands.bind({sampled(0, accelerations()), sampled(1, fields.centred), sampled(2, fields.scalars),
                       storage(0, fields.accelerated), storage(1, fields.predicted_velocity)});
        grid().for_each_brick(commands, kernels.add_inertia, grid::Grid::blocks(1));
    }
    commands.bind({sampled(1, fields.centred)});
    pressure().project(commands, step.projection, fields.accelerated, fields.velocity,
                       needs().inertia ? Then::wait : Then::go_on);
    if (!needs().inertia) return;

    commands.pass("inertia");
    commands.bind({sampled(0, fields.predicted_velocity), sampled(1, fields.accelerated), sampled(2, fields.velocity),
                   storage(0, accelerations())});
    grid().for_each_brick(commands, kernels.keep_acceleration, grid::Grid::blocks(1), Then::go_on);
}

void GasSolver::start_advection(const gpu::Commands& commands, const Advection& kernels,
                                const fluid::Fields& fields) const {
    const bool scalars_ride = kernels.predict[1] == nullptr;
    // Until the velocity's correction, `accelerated` is free to hold the scalars' paths.
    commands.pass("predict_velocity");
    commands.bind({sampled(0, fields.velocity), sampled(1, fields.old_scalars), storage(0, fields.predicted_velocity),
                   storage(1, fields.centred),
                   storage(2, scalars_ride ? fields.predicted_scalars : fields.accelerated)});
    grid().for_each_brick(commands, kernels.predict[0], velocity_tiles_per_brick);
    if (scalars_ride) return;

    const uint32_t blocks = grid::Grid::blocks(grid().shape().detail);
    commands.pass("predict_scalars");
    commands.bind(
        {sampled(0, fields.old_scalars), sampled(4, fields.accelerated), storage(0, fields.predicted_scalars)});
    grid().for_each_brick(commands, kernels.predict[1], blocks);

    commands.pass("correct_scalars");
    commands.bind({sampled(0, fields.old_scalars, Sampler::minimum), sampled(1, fields.old_scalars, Sampler::maximum),
                   sampled(2, fields.predicted_scalars), sampled(3, fields.centred), storage(0, fields.scalars)});
    grid().for_each_brick(commands, kernels.correct[1], blocks);
}

void GasSolver::meet_liquids(const gpu::Commands& commands, const fluid::GridStep& step,
                             const fluid::Fields& fields) const {
    for (const auto& [liquid, args] : step.contacts) {
        commands.pass("liquids");
        commands.push(args, PASS_ARGS_OFFSET);
        commands.bind({gpu::buffer(0, liquid->map().buffer()), sampled(0, liquid->scalars()),
                       sampled(1, liquid->velocity()), storage(0, fields.accelerated)});
        grid().for_each_brick(commands, grid().kernel(spirv::drag_by_liquid), grid::Grid::blocks(1), Then::go_on);
        if (step.any_dye && args.steam > 0) {
            commands.bind({sampled(2, fields.scalars), storage(0, dye()->field())});
            grid().for_each_brick(commands, grid().kernel(spirv::whiten_steam), grid::Grid::blocks(1));
        }
        commands.bind({sampled(2, fields.old_scalars), storage(0, fields.scalars)});
        grid().for_each_brick(commands, grid().kernel(spirv::wet_gas), grid::Grid::blocks(grid().shape().detail));
    }
}

void GasSolver::carry_dye(const gpu::Commands& commands, const Advection& kernels, const fluid::Fields& fields,
                          const gpu::Image& scratch) const {
    commands.pass("carry_dye");
    commands.bind({sampled(0, dye()->field()), sampled(1, fields.old_scalars), sampled(2, fields.scalars),
                   sampled(3, fields.centred), storage(0, scratch)});
    grid().for_each_brick(commands, kernels.predict_dye, grid::Grid::blocks(1));
    commands.bind({sampled(0, scratch), storage(0, dye()->field())});
    grid().for_each_brick(commands, kernels.correct_dye, grid::Grid::blocks(1));
}

}  // namespace brasa::gas
