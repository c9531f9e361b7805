#include "gas/simulation.hpp"

#include <cmath>

#include "gas/sizing.hpp"
#include "library_kernels.hpp"

namespace brasa::gas {
namespace {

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

/// The steps that `seconds` is cut into; none if it is next to nothing.
int count_steps(const char* what, float seconds, float max_step) {
    constexpr float longest = 60;
    constexpr float shortest = 1e-7F;
    if (std::isnan(seconds) || seconds < 0 || seconds > longest) {
        fail(BRASA_ERROR_ARGUMENT, "{} is {} s, outside its range of 0 to {} s", what, seconds, longest);
    }
    // With a little slack, so that 1/30 s is two steps of 1/60 s however each was rounded.
    return seconds < shortest ? 0 : std::max(static_cast<int>(std::ceil(seconds / max_step - 1e-3F)), 1);
}

auto find_pool(auto& solvers, int detail) {
    return std::ranges::find_if(solvers, [&](const Solver& solver) {
        return solver.grid().shape().pooled && solver.grid().shape().detail == detail;
    });
}

/// Each emitter, collider and force.
template <typename Visit>
void for_each_placed(Objects& objects, const Visit& visit) {
    for (auto& placed : objects.emitters.all()) visit(placed);
    for (auto& placed : objects.colliders.all()) visit(placed);
    for (auto& placed : objects.forces.all()) visit(placed);
}

}  // namespace

Simulation::Simulation(gpu::Device& device)
    : device_(device),
      sources_(device),
      region_buffer_(device, gpu::persistent("regions"), sizeof regions_),
      gas_buffer_(device, gpu::scratch("gas parameters"), sizeof gas_steps_),
      noise_(device, gpu::persistent("noise"), glm::uvec3(NOISE_SIDE)),
      make_noise_(device.kernel(spirv::make_noise)) {}

bool Simulation::needs_new_pool(const brasa_gas_def& def) const {
    return uses_bricks(def) && find_pool(solvers_, def.detail) == solvers_.end();
}

Solver& Simulation::solver_for(const brasa_gas_def& def, uint32_t region, double pool_share) {
    if (!uses_bricks(def)) return solvers_.emplace_back(device_, dense_shape(device_, def, region));
    if (!needs_new_pool(def)) return *find_pool(solvers_, def.detail);
    return solvers_.emplace_back(device_, pool_shape(device_, def.detail, objects_.world.brick_budget, pool_share));
}

brasa_gas Simulation::create_gas(const brasa_gas_def& def, double pool_share) {
    const uint32_t region = objects_.gases.next_slot();
    Solver& solver = solver_for(def, region, pool_share);
    if (solver.allocator() != nullptr) solver.allocator()->forget(region);
    regions_used_ = std::max(regions_used_, region + 1);
    return objects_.gases.insert(Gas(def, region, solver));
}

brasa_gas Simulation::create_liquid_box(const brasa_gas_def& def) {
    const uint32_t region = objects_.gases.next_slot();
    grid::GridShape shape = dense_shape(device_, def, region);
    shape.liquid = true;
    Solver& solver = solvers_.emplace_back(device_, shape);
    regions_used_ = std::max(regions_used_, region + 1);
    return objects_.gases.insert(Gas(def, region, solver));
}

void Simulation::disown(const Gas& gas) {
    if (gas.born_at == NOBODY) return;
    regions_[gas.region].born_at = NOBODY;
    gas.solver->disown(gas.region);
    ++revision_;
}

void Simulation::destroy_gas(brasa_gas handle) {
    disown(objects_.gases.at(handle));
    objects_.gases.erase(handle);
    solvers_.remove_if([&](const Solver& solver) {
        return std::ranges::none_of(objects_.gases.all(), [&](const Gas& gas) { return gas.solver == &solver; });
    });
}

void Simulation::reset_gas(brasa_gas handle) {
    Gas& gas = objects_.gases.at(handle);
    disown(gas);
    const bool paused = gas.paused;
    gas = Gas(gas.def, gas.region, *gas.solver);
    gas.paused = paused;
    for_each_placed(objects_, [&]<typename Def>(Placed<Def>& placed) {
        if (same(placed.def.target, handle)) placed = Placed<Def>(placed.def, placed.slot);
    });
}

Simulation::Provision Simulation::prepare() {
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
    Provision provision{.triangles = sources_.prepare(runs)};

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
        if (!solver.is_ready_for(needs)) provision.solvers.emplace_back(&solver, solver.prepare(needs));
    }
    return provision;
}

void Simulation::commit(Provision& provision) noexcept {
    sources_.commit(provision.triangles);
    for (auto& [solver, made] : provision.solvers) solver->commit(made);
}

GridStep Simulation::plan(const Solver& solver, float dt) const {
    GridStep planned{.dt = dt, .gravity = glm::make_vec3(objects_.world.gravity)};
    grid::Projection& projection = planned.projection;
    projection.first_region = MAX_REGIONS;
    for (const Gas& gas : objects_.gases.all()) {
        if (gas.solver != &solver) continue;
        // Those that rest count here too, so that one gas's pause does not change how another is solved.
        const ivec3 box = (box_voxels(gas.def) + BRICK_SIDE - 1) / BRICK_SIDE;
        const int side = has_box(gas.def) ? std::max({box.x, box.y, box.z})
                                          : static_cast<int>(std::cbrt(solver.grid().shape().capacity));
        projection.cycles = std::max(projection.cycles, cycles_needed(objects_, gas));
        projection.longest_side = std::max(projection.longest_side, side);
        projection.any_sealed = projection.any_sealed || gas.def.walls == BRASA_WALL_ALL;
        projection.first_region = std::min(projection.first_region, gas.region);
        projection.region_count = gas.region + 1 - projection.first_region;
        planned.finest_voxel = std::min(planned.finest_voxel, gas.def.voxel_size);
        planned.box_moved = planned.box_moved || gas.moved_at == solver.step_count();
        planned.any_rests = planned.any_rests || gas.rest != AWAKE;
        planned.any_starts_resting = planned.any_starts_resting || gas.rest == STARTS_RESTING;
        const bool missed_colliders =
            gas.born_at != NOBODY && gas.rest == AWAKE && gas.colliders_seen != sources_.collider_revision();
        planned.colliders_changed = planned.colliders_changed || missed_colliders;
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

bool Simulation::advance_gases(const Substep& substep) {
    for (Solver& solver : solvers_) {
        solver.begin_step(std::ranges::any_of(
            objects_.gases.all(), [&](const Gas& gas) { return gas.solver == &solver && substep.includes(gas); }));
    }
    for (Gas& gas : objects_.gases.all()) {
        if (!gas.solver->is_due()) continue;
        if (substep.includes(gas)) {
            gas.advance(substep, gas.solver->step_count());
        } else {
            gas.sit_out();
        }
        regions_[gas.region] = gas.region_at(gas.solver->step_count(), objects_.world.seed);
        gas_steps_[gas.region] = describe_step(gas, objects_.world, substep.dt);
        if (gas.solver->allocator() != nullptr && substep.includes(gas)) seed_bricks(gas);
    }
    return std::ranges::any_of(solvers_, &Solver::is_due);
}

void Simulation::substep(const gpu::Commands& commands, const Substep& substep) {
    sources_.gather(objects_, substep);
    if (!advance_gases(substep)) return;
    ++revision_;
    const bool first = !std::exchange(has_noise_, true);

    commands.pass("upload");
    commands.full_barrier();
    if (first) commands.adopt(noise_);
    commands.upload_items(region_buffer_, std::span(regions_).first(regions_used_));
    commands.upload_items(gas_buffer_, std::span(gas_steps_).first(regions_used_));
    sources_.upload(commands);
    for (grid::Mesh& mesh : objects_.meshes.all()) mesh.upload(commands);
    for (const Solver& solver : solvers_) {
        if (solver.is_due()) solver.upload(commands);
    }
    commands.full_barrier();

    if (first) {
        commands.bind({gpu::storage(0, noise_)});
        commands.dispatch(make_noise_, glm::uvec3(NOISE_SIDE) / glm::uvec3(8, 8, 4));
    }
    commands.bind({gpu::buffer(SLOT_REGIONS, region_buffer_), gpu::buffer(SLOT_GASES, gas_buffer_),
                   gpu::sampled(SAMPLED_NOISE, noise_, gpu::Sampler::repeat)});
    sources_.place(commands);
    for (Solver& solver : solvers_) {
        if (solver.is_due()) solver.step(commands, plan(solver, substep.dt), sources_);
    }
    for (Gas& gas : objects_.gases.all()) {
        if (substep.includes(gas)) gas.colliders_seen = sources_.collider_revision();
    }
}

void Simulation::step(const gpu::Commands& commands, float interval) {
    const int count = count_steps("the interval", interval, objects_.world.max_step);
    const uint32_t before = revision_;
    const auto share = [&](int done) { return static_cast<float>(done) / static_cast<float>(count); };
    for (int i = 0; i < count; ++i) substep(commands, {interval / static_cast<float>(count), share(i), share(i + 1)});
    if (revision_ != before) publish(commands);

    for (Gas& gas : objects_.gases.all()) gas.position_before = glm::make_vec3(gas.def.position);
    for_each_placed(objects_, [](auto& placed) { placed.before = grid::pose_of(placed.def); });
    for (grid::Mesh& mesh : objects_.meshes.all()) mesh.end_interval();
}

void Simulation::warm_up(const gpu::Commands& commands, brasa_gas handle, float seconds) {
    Gas& gas = objects_.gases.at(handle);
    const int count = count_steps("the warm-up", seconds, objects_.world.max_step);
    if (count == 0) return;
    gas.position_before = glm::make_vec3(gas.def.position);
    for_each_placed(objects_, [&](auto& placed) {
        if (same(placed.def.target, handle)) placed.before = grid::pose_of(placed.def);
    });
    const float dt = seconds / static_cast<float>(count);
    for (int left = count; left > 0; --left) {
        substep(commands, {.dt = dt, .from = 0, .to = 0, .warming = &gas, .early = static_cast<double>(dt) * left});
    }
    publish(commands);
}

void Simulation::publish(const gpu::Commands& commands) const {
    commands.full_barrier();
    for (const Solver& solver : solvers_) {
        if (solver.allocator() == nullptr || !solver.has_stepped()) continue;
        solver.allocator()->publish(commands);
        commands.host_barrier();
    }
}

void Simulation::update_maps(const gpu::Commands& commands) {
    const auto is_current = [&](const Solver& solver) { return solver.map().is_current(objects_, revision_); };
    if (std::ranges::all_of(solvers_, is_current)) return;
    commands.pass("map_fields");
    commands.full_barrier();
    for (Solver& solver : solvers_) {
        solver.map().upload(commands, objects_, solver, revision_);
        if (!solver.has_stepped()) solver.adopt_fields(commands);
    }
    commands.full_barrier();
    for (const Solver& solver : solvers_) {
        if (!solver.has_stepped()) continue;
        bind(commands, solver);
        solver.map().add_bricks(commands);
    }
    commands.full_barrier();
}

void Simulation::bind(const gpu::Commands& commands, const Solver& solver) const {
    commands.bind({gpu::buffer(SLOT_REGIONS, region_buffer_)});
    solver.grid().bind(commands, solver.step_count(), 0);
}

void Simulation::visit_state(gpu::StateVisitor& state) {
    const auto visit_all = [&](auto& objects) {
        objects.for_each([&](uint32_t slot, auto& object) {
            state.enter(objects.noun(), slot);
            object.visit_state(state);
        });
    };
    visit_all(objects_.gases);
    visit_all(objects_.emitters);
    visit_all(objects_.colliders);
    visit_all(objects_.forces);
    visit_all(objects_.meshes);
    for (Solver& solver : solvers_) solver.visit_state(state);
    if (!state.restores()) return;

    // A pool may still hold bricks of a gas that is gone, so all regions are sent.
    regions_ = {};
    for (const Gas& gas : objects_.gases.all()) {
        regions_[gas.region] = gas.region_at(gas.solver->step_count(), objects_.world.seed);
    }
    state.restoring()->upload_items(region_buffer_, regions_);
    sources_.forget_colliders();
    ++revision_;
}

}  // namespace brasa::gas
