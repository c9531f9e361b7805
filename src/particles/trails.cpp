#include "particles/trails.hpp"

#include "library_kernels.hpp"

namespace brasa::particles {
namespace {

// In velocity voxels. A seed covers 8 on each side of its point, which leaves 4 for half the way to the next.
constexpr float widest_trail = 4, seed_spacing = 8;
constexpr float most_seeds_each = 6;

// In fine voxels. A thinner trail would break up between them.
constexpr float thinnest_trail = 0.75F;

uint32_t stride_of(const System& system) {
    return gpu::groups_for(system.ring().size(), MOST_TRAILS);
}

uint32_t trail_count(const System& system) {
    return gpu::groups_for(system.slot_count(), stride_of(system));
}

}  // namespace

void compile_trail_kernels(const fluid::Solver& solver) {
    static_cast<void>(solver.grid().kernel(spirv::leave_trails));
    if (solver.allocator() != nullptr) static_cast<void>(solver.grid().device().kernel(spirv::seed_trails));
}

TrailSeedArgs seed_trails(const System& system, const Fluid& gas, const brasa_world_def& world,
                          const Substep& substep) {
    const brasa_particles_def& def = system.def();
    const Region region = gas.region_at(0, 0);
    grid::Allocator& allocator = *gas.solver->allocator();
    const float seen = visibility(0, def.trail_smoke * gas.def.extinction * region.voxel_size) + 0.01F;
    const Shape shape = system.sweep(substep);
    const float thrown = (glm::length(glm::make_vec3(def.velocity)) + std::abs(def.outward_speed) + def.random_speed) *
                             (1 + def.speed_variation) +
                         def.inherit_velocity * shape.travel / substep.dt;
    if (def.from_fire == 0 && system.bears(substep.dt)) {
        const float reach = thrown * substep.dt + widest_trail * region.voxel_size;
        const auto voxel_at = [&](vec3 place) {
            return ivec3(glm::floor(glm::clamp((place - region.origin) / region.voxel_size, vec3(region.box_min),
                                               vec3(region.box_end - 1))));
        };
        allocator.seed(gas.region, voxel_at(shape.low - reach), voxel_at(shape.high + reach), seen);
    }

    const float falling = std::abs(def.weight) * glm::length(gas.gravity(world)) / std::max(def.drag, 1 / def.life);
    const float way = (std::max(thrown, gas.pace.measured_speed) + falling) * substep.dt / region.voxel_size;
    TrailSeedArgs args{.origin = region.origin - system.shift(),
                       .voxel_size = region.voxel_size,
                       .first_seed = allocator.seed_count(),
                       .seeds_each = static_cast<uint>(std::min(way / seed_spacing + 1, most_seeds_each)),
                       .stride = stride_of(system),
                       .dt = substep.dt};
    for (uint32_t i = 0; i < trail_count(system) * args.seeds_each; ++i)
        allocator.seed(gas.region, ivec3(0), ivec3(BRICK_SIDE), seen);
    args.seed_count = allocator.seed_count() - args.first_seed;
    return args;
}

void place_trail_seeds(const gpu::Commands& commands, const System& system, const Fluid& gas,
                       const TrailSeedArgs& args) {
    if (args.seed_count == 0) return;
    commands.bind({gpu::buffer(SLOT_SPARKS, system.ring().buffer()),
                   gpu::buffer(SLOT_TRAIL_SEEDS, gas.solver->allocator()->seeds())});
    commands.push(args);
    commands.dispatch(gas.solver->grid().device().kernel(spirv::seed_trails),
                      {gpu::groups_for(args.seed_count, SPARK_GROUP), 1, 1});
}

void leave_trails(const gpu::Commands& commands, const System& system, const Fluid& gas, const brasa_world_def& world,
                  float dt) {
    const brasa_particles_def& def = system.def();
    const grid::Grid& grid = gas.solver->grid();
    const float voxel = gas.def.voxel_size;
    commands.pass("trails");
    grid.bind(commands, gas.solver->step_count(), dt);
    commands.bind({gpu::buffer(SLOT_SPARKS, system.ring().buffer()), gpu::buffer(SLOT_FILLED, gas.solver->filled_at()),
                   gpu::storage(0, gas.solver->scalars())});
    commands.push(
        TrailArgs{.amounts = {def.trail_heat / 1000, def.trail_fuel, def.trail_smoke},
                  .radius = std::clamp(def.trail_radius, thinnest_trail * voxel / static_cast<float>(gas.def.detail),
                                       widest_trail * voxel),
                  .region = gas.region,
                  .count = trail_count(system),
                  .stride = stride_of(system),
                  .ambient_temperature = world.ambient_temperature},
        PASS_ARGS_OFFSET);
    grid.for_each_brick(commands, grid.kernel(spirv::leave_trails), grid::Grid::blocks(gas.def.detail));
}

}  // namespace brasa::particles
