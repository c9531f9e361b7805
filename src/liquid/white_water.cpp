#include "liquid/white_water.hpp"

#include <algorithm>

#include "library_kernels.hpp"

namespace brasa::liquid {
namespace {

static_assert(SPRAY == BRASA_WHITE_WATER_SPRAY && FOAM == BRASA_WHITE_WATER_FOAM && BUBBLE == BRASA_WHITE_WATER_BUBBLE);
static_assert(sizeof(brasa_particle) == 3 * sizeof(uvec4));

/// It does not follow a pool's size, since births depend on it.
uint32_t capacity_for(const grid::GridShape& shape) {
    constexpr uint32_t voxels_each = 8, fewest = 1U << 14U, with_no_box = 1U << 18U, most = (1U << 21U) - 1;
    return shape.pooled ? with_no_box : std::clamp(shape.capacity * (BRICK_VOXELS / voxels_each), fewest, most);
}

}  // namespace

WhiteWater::WhiteWater(const grid::Grid& grid)
    : capacity_(capacity_for(grid.shape())),
      flecks_(grid.device(), gpu::persistent(name), sizeof(FleckCounts) + 2 * sizeof(Fleck) * capacity_) {}

void WhiteWater::start(const gpu::Commands& commands) {
    commands.full_barrier();
    commands.fill(flecks_, 0);
    commands.full_barrier();
    started_in_ = commands.serial();
}

void WhiteWater::forget_start_from(uint64_t recording) {
    if (started_in_ >= recording) started_in_.reset();
}

void WhiteWater::fly(const Passes& passes, FlightArgs args) const {
    const gpu::Commands& commands = passes.commands;
    args.capacity = capacity_;
    commands.pass("white_water");
    commands.push(args, PASS_ARGS_OFFSET);
    commands.dispatch(passes.kernel(spirv::begin_flight), {1, 1, 1}, gpu::Then::wait_for_counts);
    commands.dispatch_indirect(passes.kernel(spirv::fly_flecks), flecks_, offsetof(FleckCounts, groups));
}

brasa_particle_storage WhiteWater::list(const gpu::Commands& commands, gpu::Device& device, ListArgs args) {
    if (!listed_) listed_ = gpu::Buffer(device, gpu::scratch("listed white water"), sizeof(brasa_particle) * capacity_);
    const gpu::Kernel kernel = device.kernel(spirv::list_flecks);
    args.capacity = capacity_;
    commands.pass("white_water");
    commands.full_barrier();
    commands.bind({gpu::buffer(0, listed_), gpu::buffer(SLOT_FLECKS, flecks_)});
    commands.push(args);
    commands.dispatch(kernel, {gpu::groups_for(capacity_, PARTICLE_GROUP), 1, 1});
    commands.full_barrier();
    return {.slot_count = capacity_, .particles = listed_.handle(), .capacity = capacity_};
}

void WhiteWater::visit_state(gpu::StateVisitor& state) {
    const bool is_there = state.has(name, has_started());
    if (state.restores()) started_in_ = is_there ? std::optional(state.restoring()->serial()) : std::nullopt;
    if (is_there) state.buffer(name, flecks_);
}

}  // namespace brasa::liquid
