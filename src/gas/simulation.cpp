#include "gas/simulation.hpp"

#include <cmath>

#include "library_kernels.hpp"

namespace brasa::gas {
namespace {

constexpr double mebibyte = 1 << 20;

// Bricks' stamps start at 0, which must read as long ago.
constexpr uint32_t step_before_first = 16;

// The air kept around an emitter, in voxels: as much as the device keeps around gas.
constexpr double seed_margin = BRICK_SIDE / 2.0;
constexpr double most_seed_stretches = 64;

bool meets(const Objects& objects, const Gas& gas, const brasa_collider_def& collider) {
    return is_none(collider.target) || objects.gases.find(collider.target) == &gas;
}

/// Enough to keep the leak under 1%. The coarse levels cannot see a thin wall within a cell, and the last step's
/// pressure is no guess at one that has moved. A mesh is thin walls throughout.
uint32_t cycles_needed(const Objects& objects, const Gas& gas) {
    if (gas.def.pressure_cycles > 0) return static_cast<uint32_t>(gas.def.pressure_cycles);
    // Confinement pushes from voxel to voxel, and much of that push is divergence.
    constexpr float strong_vorticity = 5;
    uint32_t cycles = gas.def.vorticity > strong_vorticity ? 2 : 1;
    for (const auto& collider : objects.colliders.all()) {
        if (!meets(objects, gas, collider.def)) continue;
        const bool is_mesh = collider.def.shape == BRASA_SHAPE_MESH;
        const bool is_round = collider.def.shape == BRASA_SHAPE_SPHERE || collider.def.shape == BRASA_SHAPE_CAPSULE;
        const bool moves = collider.before != grid::pose_of(collider.def) ||
                           (is_mesh && objects.meshes.at(collider.def.mesh).travel() > 0);
        cycles = std::max(cycles, is_round ? 2U : (moves ? 8U : 3U));
    }
    return cycles;
}

GasStep describe_step(const Gas& gas, const brasa_world_def& world, float dt) {
    const brasa_gas_def& def = gas.def;
    const vec3 fall = glm::make_vec3(world.gravity) * dt;
    const auto salt = static_cast<uint32_t>(world.seed) * 7919U;
    // Swirls change about as often as gas at this speed crosses them, in m/s.
    constexpr double churn_speed = 0.6;
    // Fed any harder in one step, an eddy would overshoot.
    constexpr float most_confinement = 0.5F;
    return {.lift = -fall * (def.buoyancy * 1000 / world.ambient_temperature),
            .ignition = (def.ignition_temperature - world.ambient_temperature) / 1000,
            .sink = fall * def.smoke_weight,
            .burn = def.burn_rate * dt,
            .wind_change = gas.wind_change,
            .burn_heat = def.burn_heat / 1000,
            .turbulence_drift = noise_drift(gas.age * churn_speed / def.turbulence_size, salt + 500),
            .burn_smoke = def.burn_smoke,
            .detail_drift = noise_drift(gas.age * churn_speed / (2 * def.voxel_size), salt + 501),
            .growth = def.expansion * def.voxel_size / dt,
            .heat_kept = std::exp(-def.cooling * dt),
            .smoke_kept = std::exp(-def.smoke_decay * dt),
            .confinement = std::min(def.vorticity * dt, most_confinement),
            .turbulence = def.turbulence * dt,
            .turbulence_frequency = def.voxel_size / def.turbulence_size,
            .detail_noise = def.detail_noise,
            .voxels_per_speed = dt / def.voxel_size,
            .maccormack = def.advection == BRASA_ADVECTION_MACCORMACK ? 1U : 0U};
}

void check_fits(gpu::Device& device, const grid::GridShape& shape, const std::string& what) {
    const auto refuse = [&](const std::string& cause) {
        fail(BRASA_ERROR_LIMIT, "{} is too large for {}: {}", what, device.name(), cause);
    };
    const uint64_t most =
        std::min<uint64_t>(grid::most_bricks, device.limits().maxStorageBufferRange / (sizeof(float) * BRICK_VOXELS));
    if (shape.capacity > most)
        refuse(fmt::format("it can step {} million voxels in one grid", most * BRICK_VOXELS / 1000000));
    const glm::uvec3 size = shape.field_size(shape.detail);
    if (std::max({size.x, size.y, size.z}) > device.limits().maxImageDimension3D) {
        refuse(fmt::format("its images are at most {} voxels long", device.limits().maxImageDimension3D));
    }
    const uint64_t bytes = Solver::plain_bytes(shape);
    const uint64_t left = device.memory().left_in_heap();
    if (bytes > left) refuse(fmt::format("it needs {} MiB, and {} MiB are left", bytes >> 20, left >> 20));
}

}  // namespace

float brick_budget_for(const brasa_gas_def& def) {
    if (!has_box(def) || !uses_bricks(def)) return 0;
    const uint64_t bricks =
        grid::GridShape::whole_atlas(grid::GridShape::dense(box_voxels(def), 1, 0).capacity, def.detail);
    // A hair over, so that rounding never costs a brick.
    return static_cast<float>(static_cast<double>(bricks * Solver::most_bytes_per_brick(def.detail)) / mebibyte *
                              1.00001);
}

Simulation::Simulation(gpu::Device& device)
    : device_(device),
      sources_(device),
      region_buffer_(device, sizeof regions_),
      gas_buffer_(device, sizeof gas_steps_),
      noise_(device, glm::uvec3(NOISE_SIDE)),
      make_noise_(device.kernel(spirv::make_noise)),
      step_(step_before_first) {}

Solver& Simulation::solver_for(const brasa_gas_def& def, uint32_t region) {
    if (!uses_bricks(def)) {
        const ivec3 box = box_voxels(def);
        const auto shape = grid::GridShape::dense(box, def.detail, region);
        check_fits(device_, shape,
                   fmt::format("a grid of {} x {} x {} voxels at detail {}", box.x, box.y, box.z, def.detail));
        return solvers_.emplace_back(device_, shape);
    }
    for (Solver& solver : solvers_) {
        if (solver.grid().shape().pooled && solver.grid().shape().detail == def.detail) return solver;
    }
    const float budget = objects_.world.brick_budget;
    const auto brick_bytes = static_cast<double>(Solver::most_bytes_per_brick(def.detail));
    const auto bricks = static_cast<uint64_t>(budget * mebibyte / brick_bytes);
    if (bricks == 0) {
        fail(BRASA_ERROR_LIMIT, "a brick_budget of {} MiB holds no brick of detail {}, which takes {:.1f} MiB", budget,
             def.detail, brick_bytes / mebibyte);
    }
    const auto shape = grid::GridShape::pool(device_, bricks, def.detail);
    check_fits(device_, shape, fmt::format("a brick_budget of {} MiB", budget));
    return solvers_.emplace_back(device_, shape);
}

brasa_gas Simulation::create_gas(const brasa_gas_def& def) {
    const uint32_t region = objects_.gases.next_slot();
    Solver& solver = solver_for(def, region);
    if (solver.allocator() != nullptr) solver.allocator()->forget(region);
    regions_used_ = std::max(regions_used_, region + 1);
    return objects_.gases.insert(Gas(def, region, solver));
}

void Simulation::destroy_gas(brasa_gas handle) {
    objects_.gases.erase(handle);
    regions_[handle.slot].born_at = NOBODY;  // which disowns its bricks
    solvers_.remove_if([&](const Solver& solver) {
        return std::ranges::none_of(objects_.gases.all(), [&](const Gas& gas) { return gas.solver == &solver; });
    });
}

void Simulation::provide() {
    uint64_t runs = 0;
    Needs of_sources{.forces = !objects_.forces.all().empty()};
    for (const auto& emitter : objects_.emitters.all()) {
        of_sources.shaders = of_sources.shaders || emitter.def.shape == BRASA_SHAPE_SHADER;
        if (emitter.def.shape != BRASA_SHAPE_MESH) continue;
        of_sources.meshes = true;
        runs += objects_.meshes.at(emitter.def.mesh).run_count();
    }
    for (const auto& collider : objects_.colliders.all()) {
        if (collider.def.shape == BRASA_SHAPE_MESH) runs += objects_.meshes.at(collider.def.mesh).run_count();
    }
    sources_.reserve_runs(runs);

    for (Solver& solver : solvers_) {
        Needs needs = of_sources;
        for (const Gas& gas : objects_.gases.all()) {
            if (gas.solver != &solver) continue;
            needs.solids = needs.solids || std::ranges::any_of(objects_.colliders.all(), [&](const auto& collider) {
                               return meets(objects_, gas, collider.def);
                           });
            needs.semi_lagrangian = needs.semi_lagrangian || gas.def.advection == BRASA_ADVECTION_SEMI_LAGRANGIAN;
        }
        needs.many_cycles = plan(solver, 0).projection.cycles > 1;
        solver.provide(needs);
    }
}

GridStep Simulation::plan(const Solver& solver, float dt) const {
    GridStep planned{.step = step_, .dt = dt};
    grid::Projection& projection = planned.projection;
    projection.first_region = MAX_REGIONS;
    for (const Gas& gas : objects_.gases.all()) {
        if (gas.solver != &solver) continue;
        const ivec3 box = (box_voxels(gas.def) + BRICK_SIDE - 1) / BRICK_SIDE;
        const int side = has_box(gas.def) ? std::max({box.x, box.y, box.z})
                                          : static_cast<int>(std::cbrt(solver.grid().shape().capacity));
        projection.cycles = std::max(projection.cycles, cycles_needed(objects_, gas));
        projection.longest_side = std::max(projection.longest_side, side);
        projection.any_sealed = projection.any_sealed || gas.def.walls == BRASA_WALL_ALL;
        projection.first_region = std::min(projection.first_region, gas.region);
        projection.region_count = gas.region + 1 - projection.first_region;
        planned.finest_voxel = std::min(planned.finest_voxel, gas.def.voxel_size);
        planned.box_moved = planned.box_moved || gas.moved_at == step_;
    }
    return planned;
}

void Simulation::seed_bricks(const Gas& gas) const {
    const Region& region = regions_[gas.region];
    const glm::dvec3 box_low(region.box_min);
    const glm::dvec3 box_high(region.box_end - 1);
    const auto in_voxels = [&](vec3 world) {
        return (glm::dvec3(world) - gas.origin) / static_cast<double>(region.voxel_size);
    };
    const auto seed = [&](glm::dvec3 low, glm::dvec3 high) {
        if (glm::any(glm::greaterThan(low, box_high + 2.0)) || glm::any(glm::lessThan(high, box_low - 1.0))) return;
        gas.solver->allocator()->seed(gas.region, ivec3(glm::floor(glm::max(low - seed_margin, box_low))),
                                      ivec3(glm::floor(glm::min(high + seed_margin, box_high))));
    };
    for (const Emitter& emitter : sources_.emitters()) {
        const Shape& shape = emitter.shape;
        if (shape.region != NOBODY && shape.region != gas.region) continue;
        // In stretches, because one box around a long diagonal path would crowd other gas out of the pool.
        const glm::dvec3 path = in_voxels(shape.position) - in_voxels(shape.old_position);
        const glm::dvec3 first_low = in_voxels(shape.low) - glm::min(path, 0.0);
        const glm::dvec3 first_high = glm::max(in_voxels(shape.high) - glm::max(path, 0.0), first_low);
        const int stretches = static_cast<int>(std::min(glm::length(path) / BRICK_SIDE + 1, most_seed_stretches));
        const glm::dvec3 stride = path / static_cast<double>(stretches);
        for (int i = 0; i < stretches; ++i) {
            const glm::dvec3 start = stride * static_cast<double>(i);
            seed(first_low + start + glm::min(stride, 0.0), first_high + start + glm::max(stride, 0.0));
        }
    }
}

void Simulation::substep(const gpu::Commands& commands, const Substep& substep) {
    const bool first = step_++ == step_before_first;
    sources_.gather(objects_, substep);
    for (Gas& gas : objects_.gases.all()) {
        gas.advance(substep, step_);
        regions_[gas.region] = gas.region_at(step_, objects_.world.seed);
        gas_steps_[gas.region] = describe_step(gas, objects_.world, substep.dt);
        if (gas.solver->allocator() != nullptr) seed_bricks(gas);
    }

    commands.pass("upload");
    commands.full_barrier();
    if (first) commands.adopt(noise_);
    commands.upload_items(region_buffer_, std::span(regions_).first(regions_used_));
    commands.upload_items(gas_buffer_, std::span(gas_steps_).first(regions_used_));
    sources_.upload(commands);
    for (grid::Mesh& mesh : objects_.meshes.all()) mesh.upload(commands);
    for (const Solver& solver : solvers_) solver.upload(commands);
    commands.full_barrier();

    if (first) {
        commands.bind({gpu::storage(0, noise_)});
        commands.dispatch(make_noise_, glm::uvec3(NOISE_SIDE) / glm::uvec3(8, 8, 4));
    }
    commands.bind({gpu::buffer(SLOT_REGIONS, region_buffer_), gpu::buffer(SLOT_GASES, gas_buffer_),
                   gpu::sampled(SAMPLED_NOISE, noise_, gpu::Sampler::repeat)});
    sources_.place(commands);
    for (Solver& solver : solvers_) solver.step(commands, plan(solver, substep.dt), sources_);
}

void Simulation::step(const gpu::Commands& commands, float interval) {
    constexpr float longest_interval = 60;
    constexpr float shortest_step = 1e-7F;
    if (std::isnan(interval) || interval < 0 || interval > longest_interval) {
        fail(BRASA_ERROR_ARGUMENT, "the interval is {} s, outside its range of 0 to {} s", interval, longest_interval);
    }
    if (interval < shortest_step) return end_interval();
    // With a little slack, so that 1/30 s is two steps of 1/60 s however each was rounded.
    const int count = std::max(static_cast<int>(std::ceil(interval / objects_.world.max_step - 1e-3F)), 1);
    const auto share = [&](int done) { return static_cast<float>(done) / static_cast<float>(count); };
    for (int i = 0; i < count; ++i) substep(commands, {interval / static_cast<float>(count), share(i), share(i + 1)});
    end_interval();

    commands.full_barrier();
    for (const Solver& solver : solvers_) {
        if (solver.allocator() == nullptr) continue;
        solver.allocator()->publish(commands);
        commands.host_barrier();
    }
}

void Simulation::end_interval() {
    for (Gas& gas : objects_.gases.all()) gas.position_before = glm::make_vec3(gas.def.position);
    for (auto& placed : objects_.emitters.all()) placed.before = grid::pose_of(placed.def);
    for (auto& placed : objects_.colliders.all()) placed.before = grid::pose_of(placed.def);
    for (auto& placed : objects_.forces.all()) placed.before = grid::pose_of(placed.def);
    for (grid::Mesh& mesh : objects_.meshes.all()) mesh.end_interval();
}

void Simulation::bind(const gpu::Commands& commands, const Solver& solver) const {
    commands.bind({gpu::buffer(SLOT_REGIONS, region_buffer_)});
    solver.grid().bind(commands, step_, 0);
}

}  // namespace brasa::gas
