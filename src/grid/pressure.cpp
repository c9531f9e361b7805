#include "grid/pressure.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "library_kernels.hpp"

namespace brasa::grid {
namespace {

using gpu::buffer;

constexpr uint32_t fine_sweeps = 4;

// The over-relaxation that makes red-black sweeps smooth best in 3D.
constexpr float smoothing = 1.15F;

// The first guess is this share k of the last pressure. What a step leaves of the divergence is in the velocity too,
// so an error that one cycle multiplies by less than -1 / (1 + 2k) grows from step to step. That is -0.42 here, and
// the cycle's worst is about -0.3.
constexpr float kept_for_one_cycle = 0.7F;

// The search never overshoots, and thin walls need the head start. Under 1, so that the free constant of a
// sealed region cannot drift.
constexpr float kept_for_many_cycles = 0.95F;

}  // namespace

PressureSolver::PressureSolver(const Grid& grid)
    : grid_(grid),
      pressure_(grid.device(), gpu::persistent("pressure"), sizeof(float) * BRICK_VOXELS * grid.shape().capacity),
      residuals_(grid.device(), grid.shape().shift_space("residuals"), pressure_.size()),
      coarse_residuals_(grid.device(), gpu::scratch("coarse residuals"),
                        sizeof(float) * COARSE_CELLS * grid.shape().capacity),
      corrections_(grid.device(), gpu::scratch("pressure corrections"),
                   sizeof(float) * (COARSE_CELLS + FINISHED_CELLS) * grid.shape().capacity),
      conductances_(grid.device(), gpu::persistent("conductances"), 2 * coarse_residuals_.size()),
      totals_(grid.device(), gpu::scratch("pressure totals"),
              sizeof(vec4) * (MAX_REGIONS + (grid.shape().liquid ? 2 : 1) * grid.shape().capacity)) {}

PressureSolver::Provision PressureSolver::prepare(unsigned solids, bool many_cycles) const {
    Provision provision{.kernels = kernels_};
    Kernels& made = provision.kernels;
    if (!grid_.shape().pooled) made.shift = grid_.kernel(spirv::pressure_shift);
    made.classify = grid_.kernel(spirv::pressure_classify, solids);
    made.residual = grid_.kernel(spirv::pressure_residual, solids | split_bricks);
    made.balance = grid_.kernel(spirv::pressure_balance);
    made.coarsest = grid_.kernel(spirv::pressure_coarsest,
                                 fitted_group | (grid_.shape().most() > SHARED_SLOTS ? switched_on : plain));
    made.sum_residual = grid_.kernel(spirv::pressure_residual, solids | switched_on);
    for (uint32_t level = 1; level <= made.descend.size(); ++level)
        made.descend[level - 1] = grid_.kernel(spirv::pressure_descend, plain, level);
    made.ascend = grid_.kernel(spirv::pressure_ascend);
    made.smooth = grid_.kernel(spirv::pressure_smooth);
    made.gradient = grid_.kernel(spirv::pressure_gradient, solids);
    if (many_cycles && (solids == with_solids || grid_.shape().liquid)) {
        if (!proposal_) {
            provision.proposal = gpu::Buffer(grid_.device(), gpu::scratch("pressure proposal"), pressure_.size());
            provision.directions = gpu::Buffer(grid_.device(), gpu::scratch("search directions"), 2 * pressure_.size());
        }
        made.propose = grid_.kernel(spirv::pressure_smooth, switched_on);
        made.products = grid_.kernel(spirv::pressure_products);
        made.choose_step = grid_.kernel(spirv::pressure_choose_step);
        made.take_step = grid_.kernel(spirv::pressure_take_step);
    }
    return provision;
}

void PressureSolver::commit(Provision& provision) noexcept {
    kernels_ = provision.kernels;
    if (!provision.proposal) return;
    proposal_ = std::move(provision.proposal);
    directions_ = std::move(provision.directions);
}

void PressureSolver::shift(const gpu::Commands& commands) {
    commands.bind({buffer(0, pressure_), buffer(1, residuals_)});
    grid_.for_each_brick(commands, kernels_.shift, BRICK_SIDE);
    std::swap(pressure_, residuals_);
}

void PressureSolver::classify(const gpu::Commands& commands, bool colliders_changed, gpu::Then then) const {
    commands.bind({buffer(0, pressure_), buffer(4, conductances_), buffer(5, totals_)});
    commands.push(PressureArgs{.colliders_changed = colliders_changed ? 1U : 0U}, PASS_ARGS_OFFSET);
    grid_.for_each_brick(commands, kernels_.classify, 1, then);
}

void PressureSolver::project(const gpu::Commands& commands, const Projection& how, const gpu::Image& velocity,
                             const gpu::Image& projected, gpu::Then then) const {
    const float keep = how.cycles > 1 ? kept_for_many_cycles : kept_for_one_cycle;
    PressureArgs args{.keep = keep, .sweeps = fine_sweeps, .relaxation = smoothing, .first_region = how.first_region};
    commands.bind({buffer(0, pressure_), buffer(1, residuals_), buffer(2, coarse_residuals_), buffer(3, corrections_),
                   buffer(4, conductances_), buffer(5, totals_), gpu::sampled(0, velocity),
                   gpu::storage(0, projected)});
    if (how.cycles > 1 && kernels_.propose != nullptr) {
        find_residual(commands, how, args);
        search(commands, how, args);
    } else {
        for (; args.cycle < how.cycles; ++args.cycle) {
            find_residual(commands, how, args);
            solve_coarse_levels(commands, how);
            commands.pass("pressure_fine");
            commands.push(args, PASS_ARGS_OFFSET);
            grid_.for_each_brick(commands, kernels_.smooth);
        }
    }
    commands.pass("gradient");
    grid_.for_each_brick(commands, kernels_.gradient, 4, then);
}

void PressureSolver::find_residual(const gpu::Commands& commands, const Projection& how, PressureArgs args) const {
    commands.pass("divergence");
    if (how.any_sealed) {
        commands.push(args, PASS_ARGS_OFFSET);
        grid_.for_each_brick(commands, kernels_.sum_residual);
        commands.dispatch(kernels_.balance, {how.region_count, 1, 1});
        args.balanced = 1;
    }
    commands.push(args, PASS_ARGS_OFFSET);
    grid_.for_each_brick(commands, kernels_.residual, BRICK_SIDE / grid_.shape().layers_per_group());
}

void PressureSolver::solve_coarse_levels(const gpu::Commands& commands, const Projection& how) const {
    commands.pass("pressure_coarse");
    commands.push(PressureArgs{.relaxation = smoothing}, PASS_ARGS_OFFSET);
    for (const gpu::Kernel descend : kernels_.descend) grid_.for_each_brick(commands, descend);

    // The best over-relaxation for a cube, widened because walls lengthen the slowest mode.
    const float span = 1.3F * static_cast<float>(how.longest_side) + 1;
    const float relaxation = std::min(2 / (1 + std::sin(std::numbers::pi_v<float> / span)), 1.75F);
    const auto sweeps = static_cast<uint32_t>(std::min(how.longest_side + 4, 40));
    commands.push(PressureArgs{.sweeps = sweeps, .relaxation = relaxation}, PASS_ARGS_OFFSET);
    commands.dispatch(kernels_.coarsest, {1, 1, 1});

    commands.push(PressureArgs{.relaxation = smoothing}, PASS_ARGS_OFFSET);
    grid_.for_each_brick(commands, kernels_.ascend);
}

void PressureSolver::search(const gpu::Commands& commands, const Projection& how, PressureArgs args) const {
    commands.bind({buffer(6, proposal_), buffer(7, directions_)});
    for (; args.cycle < how.cycles; ++args.cycle) {
        solve_coarse_levels(commands, how);
        commands.pass("pressure_fine");
        commands.push(args, PASS_ARGS_OFFSET);
        commands.bind({buffer(0, proposal_)});
        grid_.for_each_brick(commands, kernels_.propose);
        commands.pass("pressure_search");
        commands.bind({buffer(0, pressure_)});
        grid_.for_each_brick(commands, kernels_.products);
        commands.dispatch(kernels_.choose_step, {how.region_count, 1, 1});
        grid_.for_each_brick(commands, kernels_.take_step);
    }
}

}  // namespace brasa::grid
