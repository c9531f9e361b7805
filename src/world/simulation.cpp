#include "world/simulation.hpp"

#include <climits>
#include <cmath>

#include "fluid/cycles.hpp"
#include "fluid/timing.hpp"
#include "gas/gas_step.hpp"
#include "library_kernels.hpp"
#include "world/contacts.hpp"
#include "world/sizing.hpp"

namespace brasa::world {
namespace {

using fluid::for_each_placed, fluid::Needs, fluid::Placed;

/// Dye is not resampled, so a gas that has it is fine.
void update_voxels(Fluid& fluid) {
    const bool coarse = fluid.turn.wants_coarse && fluid.dye == DYE_NONE;
    if (coarse != fluid.is_coarse) fluid.rescale(coarse, fluid.solver->step_count());
}

/// The steps that `seconds` is cut into; none if it is next to nothing.
int steps_in(float seconds, float max_step) {
    constexpr float shortest = 1e-7F;
    // With a little slack, so that 1/30 s is two steps of 1/60 s however each was rounded.
    return seconds < shortest ? 0 : std::max(static_cast<int>(std::ceil(seconds / max_step - 1e-3F)), 1);
}

/// The same for a caller's seconds.
int count_steps(const char* what, float seconds, float max_step) {
    constexpr float longest = 60;
    if (std::isnan(seconds) || seconds < 0 || seconds > longest) {
        fail(BRASA_ERROR_ARGUMENT, "{} is {} s, outside its range of 0 to {} s", what, seconds, longest);
    }
    return steps_in(seconds, max_step);
}

}  // namespace

Simulation::Simulation(gpu::Device& device, std::function<void()> on_resize)
    : device_(device),
      on_resize_(std::move(on_resize)),
      sources_(device),
      region_buffer_(device, gpu::persistent("regions"), sizeof regions_),
      gas_buffer_(device, gpu::scratch("gas parameters"), sizeof gas_steps_),
      speed_meter_(device),
      noise_(device, gpu::persistent("noise"), glm::uvec3(NOISE_SIDE)),
      make_noise_(device.kernel(spirv::make_noise)) {
    contacts_.reserve(MAX_REGIONS);
}

Solver* Simulation::find_pool(int detail) const {
    for (Solver& solver : solvers()) {
        const grid::GridShape& shape = solver.grid().shape();
        if (shape.pooled && !shape.liquid && shape.detail == detail) return &solver;
    }
    return nullptr;
}

bool Simulation::needs_new_pool(const brasa_gas_def& def) const {
    return uses_bricks(def) && find_pool(def.detail) == nullptr;
}

Solver& Simulation::solver_for(const brasa_gas_def& def, uint32_t region, double pool_share) {
    if (uses_bricks(def) && !needs_new_pool(def)) return *find_pool(def.detail);
    const grid::GridShape shape = uses_bricks(def)
                                      ? pool_shape(device_, def.detail, objects_.world.brick_budget, pool_share)
                                      : dense_shape(device_, def, region);
    if (shape.pooled) pool_uses_[grid::pool_index(def.detail)] = {};
    return *solvers_.emplace_back(std::make_unique<gas::GasSolver>(device_, shape));
}

brasa_gas Simulation::insert(const brasa_gas_def& def, Solver& solver) {
    const uint32_t region = objects_.fluids.next_slot();
    regions_used_ = std::max(regions_used_, region + 1);
    return objects_.fluids.insert(Fluid(def, region, solver));
}

brasa_gas Simulation::create_gas(const brasa_gas_def& def, double pool_share) {
    const uint32_t region = objects_.fluids.next_slot();
    Solver& solver = solver_for(def, region, pool_share);
    if (solver.allocator() != nullptr) solver.allocator()->forget(region);
    return insert(def, solver);
}

brasa_liquid Simulation::create_liquid(const brasa_liquid_def& def, double pool_share) {
    const uint32_t region = objects_.fluids.next_slot();
    const grid::GridShape shape = liquid_shape(device_, def, region, objects_.world.brick_budget, pool_share);
    auto owned = std::make_unique<liquid::LiquidSolver>(device_, shape, def);
    owned->provide(/*grows=*/shape.pooled && pools_follow_use(device_));
    liquid::LiquidSolver* solver = owned.get();
    const brasa_liquid made = insert(box_of(def), *solvers_.emplace_back(std::move(owned)));
    liquids_[region] = solver;
    liquid_pool_uses_[region] = {};
    Fluid& fluid = objects_.fluids.at(made);
    set_liquid(fluid, def);
    fluid.carriage.teleport();
    return made;
}

void Simulation::set_liquid(Fluid& fluid, const brasa_liquid_def& def) {
    liquid_of(fluid)->set(def);
    brasa_gas_def box = box_of(def);
    if (has_box(box)) {
        std::ranges::copy(fluid.def.position, box.position);
        fluid.carriage.aim(grid::pose_of(def));
    }
    fluid.def = box;
}

void Simulation::disown(const Fluid& fluid) {
    if (fluid.born_at == NOBODY) return;
    regions_[fluid.region].born_at = NOBODY;
    fluid.solver->disown(fluid.region);
    fuel_beds_.disown(fluid);
    ++revision_;
}

void Simulation::destroy_gas(brasa_gas handle) {
    disown(objects_.fluids.at(handle));
    liquids_[handle.slot] = nullptr;
    objects_.fluids.erase(handle);
    solvers_.remove_if([&](const auto& solver) {
        return std::ranges::none_of(objects_.fluids.all(),
                                    [&](const Fluid& fluid) { return fluid.solver == solver.get(); });
    });
}

void Simulation::reset_gas(brasa_gas handle) {
    reset(objects_.fluids.at(handle));
}

void Simulation::reset(Fluid& fluid) {
    disown(fluid);
    const Fluid before = std::exchange(fluid, Fluid(fluid.def, fluid.region, *fluid.solver));
    fluid.paused = before.paused;
    fluid.speed = before.speed;
    fluid.own_space = before.own_space;
    if (fluid.is_liquid()) fluid.carriage = before.carriage;
    fluid.carriage.teleport();
    for_each_placed(objects_, [&]<typename Def>(Placed<Def>& placed) {
        if (objects_.fluids.find(placed.def.target) == &fluid) placed = Placed<Def>(placed.def);
    });
    particles_.reset_those_of(fluid);
    fuel_beds_.refuel_those_of(fluid);
}

void Simulation::move_all(const glm::dvec3& by) {
    fluid::move_all(objects_, by);
    particles_.move_all(by);
    schedule_.move_all(by);
    ++revision_;
}

void Simulation::set_own_space(Fluid& fluid, std::optional<fluid::OwnSpace> space) noexcept {
    if (!space || !fluid.own_space || space->now != fluid.own_space->now) fluid.turn.ball.w = FLT_MAX;
    if (std::exchange(fluid.own_space, space).has_value() == space.has_value()) return;
    // It now meets other colliders and probes.
    sources_.forget_colliders();
    ++revision_;
}

void Simulation::recover_from(uint64_t recording) {
    for (Fluid& fluid : objects_.fluids.all()) {
        if (fluid.started_in >= recording || fluid.rescaled_in[1] >= recording) reset(fluid);
        if (fluid.formerly_born_at != NOBODY && fluid.rescaled_in[0] >= recording) {
            fluid.undo_rescale();
            regions_[fluid.region] = fluid.region_at(fluid.solver->step_count(), objects_.world.seed);
        }
        if (fluid.dyed_in >= recording) fluid.dye = DYE_NONE;
        fluid.rest = AWAKE;  // so that one that rests has its scalars copied again
    }
    for_each_placed(objects_, [&](auto& placed) {
        if (placed.started_in < recording) return;
        placed.age = 0;
        placed.has_fired = false;
        placed.started_in = 0;
    });
    particles_.recover_from(recording);
    fuel_beds_.recover_from(recording);
    for (Solver& solver : solvers()) solver.forget_steps_from(recording);
    for (grid::Mesh& mesh : objects_.meshes.all()) mesh.forget_uploads();
    sources_.forget_colliders();
    speed_meter_.forget_clears();
    censuses_.forget();
    has_noise_ = false;
    ++revision_;
}

bool Simulation::has_liquids() const {
    return std::ranges::any_of(solvers(), [](const Solver& solver) { return solver.grid().shape().liquid; });
}

bool Simulation::is_offered_dye(const Fluid& fluid) const {
    if (fluid.is_liquid()) return false;
    return std::ranges::any_of(objects_.emitters.all(),
                               [&](const auto& emitter) {
                                   return emitter.def.own_smoke_colour != 0 && meets(objects_, fluid, emitter.def);
                               }) ||
           std::ranges::any_of(liquids_,
                               [](const auto* liquid) { return liquid != nullptr && makes_steam(liquid->def()); });
}

void Simulation::update_dye(Fluid& fluid) const {
    if (fluid.dye != DYE_NONE) fluid.dye = DYE_CARRIED;
    if (fluid.dye != DYE_NONE || !fluid.solver->is_ready_for_dye()) return;
    const auto colours_it = [&](const Emitter& emitter) { return emitter.dye.w > 0 && fluid.meets(emitter.shape); };
    const auto steams_in_it = [&](const Fluid& other) {
        return other.is_liquid() && makes_steam(liquid_of(other)->def()) && nearness_of(fluid, other) == Nearness::near;
    };
    if (std::ranges::any_of(sources_.emitters(), colours_it) ||
        std::ranges::any_of(objects_.fluids.all(), steams_in_it))
        fluid.dye = DYE_STARTS;
}

bool Simulation::has_dye(const Solver& solver) const {
    return std::ranges::any_of(objects_.fluids.all(),
                               [&](const Fluid& fluid) { return fluid.solver == &solver && fluid.dye != DYE_NONE; });
}

bool Simulation::needs_dye(const Solver& solver) const {
    return has_dye(solver) || std::ranges::any_of(objects_.fluids.all(), [&](const Fluid& fluid) {
               return fluid.solver == &solver && is_offered_dye(fluid);
           });
}

Simulation::Provision Simulation::prepare() {
    particles_.provide();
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
    // A liquid whose box moves has its own copy of each mesh.
    runs *= 1 + static_cast<uint64_t>(std::ranges::count_if(
                    objects_.fluids.all(), [](const Fluid& fluid) { return fluid.is_liquid() && has_box(fluid.def); }));
    Provision provision{.triangles = sources_.prepare(runs), .fuel_beds = fuel_beds_.prepare()};

    for (Solver& solver : solvers()) {
        Needs needs = of_sources;
        for (const Fluid& fluid : objects_.fluids.all()) {
            if (fluid.solver != &solver) continue;
            needs.solids = needs.solids || std::ranges::any_of(objects_.colliders.all(), [&](const auto& collider) {
                               return meets(objects_, fluid, collider.def);
                           });
            needs.semi_lagrangian = needs.semi_lagrangian || fluid.def.advection == BRASA_ADVECTION_SEMI_LAGRANGIAN;
            needs.rich = needs.rich || gas::is_rich(fluid.def);
            needs.inertia = needs.inertia || fluid.def.variable_density != 0;
        }
        needs.dye = needs_dye(solver);
        needs.liquids = !solver.grid().shape().liquid && has_liquids();
        needs.many_cycles = plan(solver, 0).projection.cycles > 1;
        if (!solver.is_ready_for(needs)) provision.solvers.emplace_back(&solver, solver.prepare(needs));
    }
    return provision;
}

void Simulation::commit(Provision& provision) noexcept {
    sources_.commit(provision.triangles);
    fuel_beds_.commit(provision.fuel_beds);
    for (auto& [solver, made] : provision.solvers) solver->commit(made);
}

GridStep Simulation::plan(const Solver& solver, float dt) const {
    GridStep planned{.dt = dt, .ambient_temperature = objects_.world.ambient_temperature, .speed_meter = &speed_meter_};
    grid::Projection& projection = planned.projection;
    projection.first_region = MAX_REGIONS;
    for (const Fluid& fluid : objects_.fluids.all()) {
        if (fluid.solver != &solver) continue;
        // Those that rest count here too, so that one gas's pause does not change how another is solved.
        const ivec3 box = (box_voxels(fluid.def) + BRICK_SIDE - 1) / BRICK_SIDE;
        const int side = has_box(fluid.def) ? std::max({box.x, box.y, box.z})
                                            : static_cast<int>(std::cbrt(solver.grid().shape().most()));
        projection.cycles = std::max(projection.cycles, cycles_needed(objects_, fluid));
        projection.longest_side = std::max(projection.longest_side, side);
        projection.any_sealed = projection.any_sealed || fluid.def.walls == BRASA_WALL_ALL;
        projection.first_region = std::min(projection.first_region, fluid.region);
        projection.region_count = fluid.region + 1 - projection.first_region;
        planned.finest_voxel = std::min(planned.finest_voxel, fluid.voxel_size());
        planned.inner_substeps = fluid.pace.inner;
        planned.gravity = fluid.gravity(objects_.world);
        planned.spin = fluid.carriage.spin();
        planned.spin_rate = fluid.carriage.spin_rate();
        planned.age = fluid.age;
        planned.box_moved = planned.box_moved || fluid.moved_at == solver.step_count();
        planned.any_rests = planned.any_rests || fluid.rest != AWAKE;
        planned.any_starts_resting = planned.any_starts_resting || fluid.rest == STARTS_RESTING;
        planned.any_rescales = planned.any_rescales || fluid.rescales_in(solver.step_count());
        planned.any_dye = planned.any_dye || (fluid.dye != DYE_NONE && fluid.rest == AWAKE);
        planned.any_dye_starts = planned.any_dye_starts || fluid.dye == DYE_STARTS;
        const bool missed_colliders =
            fluid.born_at != NOBODY && fluid.rest == AWAKE && fluid.colliders_seen != sources_.collider_revision();
        planned.colliders_changed = planned.colliders_changed || missed_colliders;
    }
    return planned;
}

bool Simulation::advance_fluids(const Substep& substep) {
    for (Solver& solver : solvers()) {
        solver.begin_step(std::ranges::any_of(objects_.fluids.all(), [&](const Fluid& fluid) {
            return fluid.solver == &solver && substep.includes(fluid);
        }));
    }
    for (Fluid& fluid : objects_.fluids.all()) {
        if (!fluid.solver->is_due()) continue;
        if (substep.includes(fluid)) {
            fluid.place_floor(objects_.floor_height);
            update_dye(fluid);
            update_voxels(fluid);
            fluid.advance(substep, fluid.solver->step_count());
            gas_steps_[fluid.region] =
                gas::describe_step(fluid, objects_.world, substep.seconds_for(fluid), speed_meter_.enlist(fluid));
        } else {
            fluid.sit_out();
        }
        regions_[fluid.region] = fluid.region_at(fluid.solver->step_count(), objects_.world.seed);
    }
    return std::ranges::any_of(solvers(), &Solver::is_due);
}

void Simulation::upload(const gpu::Commands& commands) {
    commands.pass("upload");
    commands.full_barrier();
    commands.upload_items(region_buffer_, std::span(regions_).first(regions_used_));
    commands.upload_items(gas_buffer_, std::span(gas_steps_).first(regions_used_));
    sources_.upload(commands);
    speed_meter_.clear(commands);
    for (grid::Mesh& mesh : objects_.meshes.all()) mesh.upload(commands);
    for (Solver& solver : solvers()) {
        if (solver.is_due()) solver.upload(commands, has_dye(solver));
    }
    commands.full_barrier();
    particles_.place_seeds(commands);
}

void Simulation::find_contacts(const Solver& solver, const Substep& substep) {
    contacts_.clear();
    for (const Fluid& liquid : objects_.fluids.all()) {
        if (!liquid.is_liquid() || !liquid.solver->has_stepped()) continue;
        bool meets_world = false;
        for (const Fluid& gas : objects_.fluids.all()) {
            if (gas.solver != &solver || !substep.includes(gas) || nearness_of(gas, liquid) == Nearness::far) continue;
            if (gas.own_space || !std::exchange(meets_world, true))
                contacts_.push_back(contact_of(gas, liquid, liquid_of(liquid)->def(), objects_.world));
        }
    }
}

void Simulation::step_solvers(const gpu::Commands& commands, const Substep& substep) {
    // Liquids go first, so that the maps which gases read of them stay true for the rest of the substep.
    for (liquid::LiquidSolver* liquid : liquids_) {
        if (liquid != nullptr && liquid->is_due()) liquid->step(commands, plan(*liquid, substep.dt), sources_);
    }
    const bool is_wet = has_liquids();
    for (Solver& solver : solvers()) {
        if (!solver.is_due() || solver.grid().shape().liquid) continue;
        GridStep planned = plan(solver, substep.dt);
        if (is_wet) {
            find_contacts(solver, substep);
            planned.contacts = contacts_;
            update_maps(commands, [&](const Solver& other) {
                return std::ranges::count(contacts_, &other, &fluid::Contact::liquid) > 0;
            });
        }
        solver.step(commands, planned, sources_);
    }
}

void Simulation::substep(const gpu::Commands& commands, const Substep& substep) {
    sources_.gather(objects_, substep);
    if (!advance_fluids(substep)) return;
    ++revision_;
    if (commands.can_wait()) make_room(commands, substep);
    seed_bricks(substep);
    if (!commands.can_wait()) fit_pools(commands, substep);
    upload(commands);
    if (!std::exchange(has_noise_, true)) {
        commands.adopt(noise_);
        commands.bind({gpu::storage(0, noise_)});
        commands.dispatch(make_noise_, glm::uvec3(NOISE_SIDE) / glm::uvec3(8, 8, 4));
    }
    commands.bind({gpu::buffer(SLOT_REGIONS, region_buffer_), gpu::buffer(SLOT_GASES, gas_buffer_),
                   gpu::sampled(SAMPLED_NOISE, noise_, gpu::Sampler::repeat)});
    sources_.place(commands);
    step_solvers(commands, substep);
    particles_.choose_with_gases(substep);
    update_maps(commands, [&](const Solver& solver) {
        return particles_.samples(solver) || fuel_beds_.samples(solver, substep);
    });
    for (const Solver& solver : solvers()) fuel_beds_.step(commands, solver, substep);
    particles_.step(commands, sources_);
    for (Fluid& fluid : objects_.fluids.all()) {
        if (!substep.includes(fluid)) continue;
        fluid.colliders_seen = sources_.collider_revision();
        if (fluid.dye == DYE_STARTS) fluid.dyed_in = commands.serial();
        if (fluid.rescales_in(fluid.solver->step_count()))
            fluid.rescaled_in = {commands.serial(), fluid.rescaled_in[0]};
        if (fluid.started_in == 0) fluid.started_in = commands.serial();
    }
    if (!commands.can_wait()) return;
    publish(commands);
    commands.wait();
}

void Simulation::whole_step(const gpu::Commands& commands, const Substep& step) {
    fuel_beds_.begin_step(commands);
    choose_substeps(device_, objects_, step);
    choose_cycles(objects_, step);
    // Gases that take as many substeps take them together, and the others rest meanwhile. So a fast effect does not
    // change a slow one, or multiply its cost.
    const auto next_count = [&](int done) {
        int least = INT_MAX;
        for (const Fluid& fluid : objects_.fluids.all()) {
            if (step.includes(fluid) && fluid.pace.substeps > done) least = std::min(least, fluid.pace.substeps);
        }
        return least;
    };
    // With no gas to step, a pool may still have bricks to free.
    for (int count = next_count(0) == INT_MAX ? 1 : next_count(0); count != INT_MAX; count = next_count(count)) {
        for (int index = 0; index < count; ++index) substep(commands, step.part(index, count));
    }
    age_sources(objects_, step);
    for_each_placed(objects_, [&](auto& placed) {
        if (placed.started_in == 0 && placed.age > 0) placed.started_in = commands.serial();
    });
    if (commands.can_wait()) speed_meter_.begin_frame(objects_, 1);
}

void Simulation::step_lone_particles(const gpu::Commands& commands, const Substep& step, particles::System* only) {
    if (particles_.choose_lone(step, only)) {
        sources_.gather(objects_, step);
        commands.pass("upload");
        commands.full_barrier();
        sources_.upload(commands);
        for (grid::Mesh& mesh : objects_.meshes.all()) mesh.upload(commands);
        commands.full_barrier();
        commands.bind({gpu::buffer(SLOT_REGIONS, region_buffer_)});
        sources_.place(commands);
        update_maps(commands, [&](const Solver& solver) { return particles_.samples(solver); });
    }
    particles_.step(commands, sources_);
}

void Simulation::step_other_speeds(const gpu::Commands& commands, const Substep& step) {
    const auto next_speed = [&](float done) {
        float least = FLT_MAX;
        for (const Fluid& fluid : objects_.fluids.all()) {
            if (!fluid.paused && fluid.speed > done && fluid.speed != 1) least = std::min(least, fluid.speed);
        }
        return least;
    };
    for (float speed = next_speed(0); speed != FLT_MAX;) {
        const int count = steps_in(step.dt * speed, std::max(step.dt, objects_.world.max_step));
        for (int i = 0; i < count; ++i) {
            const Substep part = step.part(i, count);
            whole_step(commands, {.dt = part.dt * speed, .from = part.from, .to = part.to, .speed = speed});
        }
        speed = next_speed(speed);
    }
}

void Simulation::begin_frame() {
    if (device_.def().on_wait == nullptr)
        speed_meter_.begin_frame(objects_, std::max(device_.def().frames_in_flight, 1U));
    censuses_.begin_frame(objects_);
    for (const Solver& solver : solvers()) {
        if (solver.allocator() == nullptr) continue;
        PoolUse& use = use_of(solver.grid().shape());
        use.spare_frames += std::exchange(use.was_spare, 0);
        use.frames_to_retry -= std::min(use.frames_to_retry, 1U);
    }
}

void Simulation::step(const gpu::Commands& commands, float interval) {
    take_steps(commands, interval, count_steps("the interval", interval, objects_.world.max_step), 0,
               /*is_scheduled=*/false);
}

void Simulation::step_frame(const gpu::Commands& commands, float interval, uint32_t max_steps) {
    constexpr uint32_t most_steps = 1000;
    constexpr float stretch = 1.25F;
    if (max_steps < 1 || max_steps > most_steps)
        fail(BRASA_ERROR_ARGUMENT, "max_steps is {}, outside its range of 1 to {}", max_steps, most_steps);
    const float longest = stretch * objects_.world.max_step;
    const int wanted = count_steps("the interval", interval, longest);
    const int count = std::min(wanted, static_cast<int>(max_steps));
    const float kept = count < wanted ? longest * static_cast<float>(count) : interval;
    take_steps(commands, kept, count, count < wanted ? 1 - kept / interval : 0, schedule_.is_active());
}

void Simulation::take_steps(const gpu::Commands& commands, float seconds, int count, float skipped, bool is_scheduled) {
    const uint32_t before = revision_;
    const auto share = [&](int done) {
        return skipped + (1 - skipped) * (static_cast<float>(done) / static_cast<float>(count));
    };
    for (Fluid& fluid : objects_.fluids.all()) {
        if (!fluid.is_liquid()) continue;
        const Placement space = fluid.own_space ? fluid.own_space->now : Placement{};
        if (count > 0) fluid.carriage.begin_interval(space, seconds / (1 - skipped) * fluid.time_rate());
    }
    for (int i = 0; i < count; ++i) {
        const Substep step{seconds / static_cast<float>(count), share(i), share(i + 1)};
        seconds_left_ = step.dt * static_cast<float>(count - 1 - i);
        if (is_scheduled) {
            schedule_.plan(step);
        } else {
            schedule_.clear();
        }
        step_other_speeds(commands, step);
        whole_step(commands, step);
        step_lone_particles(commands, step);
    }
    if (revision_ != before) publish(commands);

    for (Fluid& fluid : objects_.fluids.all()) {
        fluid.position_before = glm::make_vec3(fluid.def.position);
        fluid.carriage.end_interval();
    }
    for_each_placed(objects_, [](auto& placed) { placed.before = grid::pose_of(placed.def); });
    particles_.end_interval();
    for (grid::Mesh& mesh : objects_.meshes.all()) mesh.end_interval();
}

void Simulation::warm_up(const gpu::Commands& commands, brasa_gas handle, float seconds) {
    Fluid& fluid = objects_.fluids.at(handle);
    const int count = count_steps("the warm-up", seconds, objects_.world.max_step);
    if (count == 0) return;
    fluid.turn = {};
    fluid.carriage.teleport();
    fluid.position_before = glm::make_vec3(fluid.def.position);
    for_each_placed(objects_, [&](auto& placed) {
        if (same(placed.def.target, handle)) placed.before = grid::pose_of(placed.def);
    });
    particles_.teleport_those_of(fluid);
    const float dt = seconds / static_cast<float>(count);
    for (int left = count; left > 0; --left) {
        seconds_left_ = dt * static_cast<float>(left - 1);
        whole_step(commands,
                   {.dt = dt, .from = 0, .to = 0, .warming = &fluid, .early = static_cast<double>(dt) * left});
    }
    publish(commands);
}

void Simulation::warm_up(const gpu::Commands& commands, particles::System& lone, float seconds) {
    const int count = count_steps("the warm-up", seconds, objects_.world.max_step);
    if (count > 0) lone.teleport();
    for (int i = 0; i < count; ++i) step_lone_particles(commands, {seconds / static_cast<float>(count), 0, 0}, &lone);
}

void Simulation::publish(const gpu::Commands& commands) {
    commands.full_barrier();
    speed_meter_.publish(commands);
    fuel_beds_.publish(commands);
    if (schedule_.is_active() || (!commands.can_wait() && (pools_follow_use(device_) || has_liquids())))
        censuses_.publish(commands, objects_);
    for (const Solver& solver : solvers()) {
        if (solver.allocator() != nullptr && solver.has_stepped()) solver.allocator()->publish(commands);
    }
}

void Simulation::update_maps(const gpu::Commands& commands) {
    update_maps(commands, [](const Solver& /*solver*/) { return true; });
}

template <typename Filter>
void Simulation::update_maps(const gpu::Commands& commands, const Filter& is_wanted) {
    const auto is_current = [&](const Solver& solver) { return solver.map().is_current(objects_, revision_); };
    auto wanted = std::views::filter(solvers(), is_wanted);
    if (std::ranges::all_of(wanted, is_current)) return;
    commands.pass("map_fields");
    commands.full_barrier();
    for (Solver& solver : wanted) {
        solver.map().upload(commands, objects_, solver, revision_);
        if (!solver.has_stepped()) solver.adopt_fields(commands);
    }
    commands.full_barrier();
    for (const Solver& solver : wanted) {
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
            if constexpr (requires { object.noise_key; }) {
                object.visit_state(state, slot);
            } else {
                object.visit_state(state);
            }
        });
    };
    visit_all(objects_.fluids);
    visit_all(objects_.emitters);
    visit_all(objects_.colliders);
    visit_all(objects_.forces);
    visit_all(objects_.meshes);
    for (Solver& solver : solvers()) solver.visit_state(state);
    speed_meter_.visit_state(state);
    visit_brick_use(state);
    particles_.visit_state(state);
    fuel_beds_.visit_state(state);
    if (!state.restores()) return;

    // A pool may still hold bricks of a gas that is gone, so all regions are sent.
    regions_ = {};
    for (Fluid& fluid : objects_.fluids.all()) {
        regions_[fluid.region] = fluid.region_at(fluid.solver->step_count(), objects_.world.seed);
        fluid.started_in = state.restoring()->serial();
        if (fluid.solver->dye() == nullptr || !fluid.solver->dye()->has_started()) fluid.dye = DYE_NONE;
    }
    for_each_placed(objects_,
                    [&](auto& placed) { placed.started_in = placed.age > 0 ? state.restoring()->serial() : 0; });
    state.restoring()->upload_items(region_buffer_, regions_);
    sources_.forget_colliders();
    ++revision_;
}

}  // namespace brasa::world
