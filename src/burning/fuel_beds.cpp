#include "burning/fuel_beds.hpp"

#include "fluid/timing.hpp"
#include "library_kernels.hpp"

namespace brasa::burning {

using fluid::Fluid, fluid::Solver, fluid::Substep;

FuelBed* FuelBeds::find(brasa_collider collider) {
    const auto found = std::ranges::find_if(beds_, [&](const FuelBed& bed) { return same(bed.collider(), collider); });
    return found != beds_.end() ? &*found : nullptr;
}

/// A scene in a game has a copy of each collider for each of its fluids. So a liquid wets whatever shares its space.
bool FuelBeds::reaches(const Fluid& fluid, const brasa_collider_def& def) const {
    if (!fluid.is_liquid()) return meets(objects_, fluid, def);
    const Fluid* target = objects_.fluids.find(def.target);
    if (target == nullptr || !target->own_space) return !fluid.own_space;
    return fluid.own_space && fluid.own_space->now == target->own_space->now;
}

std::list<FuelBed> FuelBeds::prepare(std::span<const std::byte> state) {
    const auto is_in_state = [&](brasa_collider handle) {
        return !state.empty() &&
               !gpu::find_section(state, fmt::format("{} {}/patch fires", objects_.colliders.noun(), handle.slot))
                    .empty();
    };
    std::list<FuelBed> made;
    for (const brasa_collider handle : objects_.colliders.handles()) {
        const brasa_collider_def& def = objects_.colliders.at(handle).def;
        const FuelBed* bed = find(handle);
        const bool has_bed = bed != nullptr && bed->fits(def);
        if (!has_bed && def.fuel == 0 && !is_in_state(handle)) continue;
        if (!has_bed) made.emplace_back(device_, objects_, handle);
        for (const gpu::Spirv& code : {spirv::tally_patches, spirv::creep_flames, spirv::forget_gases})
            static_cast<void>(device_.kernel(code));
        for (const Fluid& fluid : objects_.fluids.all()) {
            static_cast<void>(device_.kernel(fluid.is_liquid() ? spirv::wet_patches : spirv::heat_patches));
            if (!fluid.is_liquid()) static_cast<void>(fluid.solver->grid().kernel(spirv::feed_flames));
        }
    }
    return made;
}

void FuelBeds::commit(std::list<FuelBed>& made) noexcept {
    prune();
    beds_.merge(made, [](const FuelBed& a, const FuelBed& b) { return a.collider().slot < b.collider().slot; });
}

void FuelBeds::prune() noexcept {
    beds_.remove_if([&](const FuelBed& bed) {
        const auto* placed = objects_.colliders.find(bed.collider());
        return placed == nullptr || !bed.fits(placed->def);
    });
}

void FuelBeds::disown(const Fluid& gas) {
    for (FuelBed& bed : beds_) bed.lose_gas(gas.region);
}

void FuelBeds::begin_step(const gpu::Commands& commands) {
    for (FuelBed& bed : beds_) {
        // With no gas left, nothing else would publish it.
        if (bed.put_out(commands, device_.kernel(spirv::forget_gases)))
            bed.publish(commands, device_.kernel(spirv::tally_patches));
    }
}

void FuelBeds::refuel_those_of(const Fluid& gas) {
    for (FuelBed& bed : beds_) {
        if (objects_.fluids.find(objects_.colliders.at(bed.collider()).def.target) == &gas) bed.refuel();
    }
}

void FuelBeds::recover_from(uint64_t recording) {
    for (FuelBed& bed : beds_) bed.forget_from(recording);
}

const Fluid* FuelBeds::partner_of(const FuelBed& bed, const Solver& solver, const Substep& substep) const {
    const brasa_collider_def& def = objects_.colliders.at(bed.collider()).def;
    if (!is_active(objects_, def)) return nullptr;
    for (const Fluid& fluid : objects_.fluids.all()) {
        if (fluid.solver == &solver && substep.includes(fluid) && reaches(fluid, def)) return &fluid;
    }
    return nullptr;
}

bool FuelBeds::samples(const Solver& solver, const Substep& substep) const {
    return std::ranges::any_of(beds_, [&](const FuelBed& bed) { return partner_of(bed, solver, substep) != nullptr; });
}

void FuelBeds::step(const gpu::Commands& commands, const Solver& solver, const Substep& substep) {
    for (FuelBed& bed : beds_) {
        const Fluid* partner = partner_of(bed, solver, substep);
        if (partner == nullptr) continue;
        const auto& placed = objects_.colliders.at(bed.collider());
        const brasa_collider_def& def = placed.def;
        const auto [before, after] = fluid::poses_in(placed, substep);
        const fluid::Carriage& carriage = partner->carriage;
        SurfacePose pose = bed.pose_at(carriage.has_moved() ? carriage.relative(after, substep.to) : after);
        pose.region = is_none(def.target) && !partner->is_liquid() ? NOBODY : partner->region;
        pose.fuel_rate = def.fuel_rate;

        commands.pass("burn_solids");
        bed.start(commands);
        bed.bind(commands);
        commands.bind({gpu::buffer(0, solver.map().buffer()), gpu::sampled(0, solver.scalars()),
                       gpu::sampled(1, solver.velocity())});
        const glm::uvec3 groups = bed.groups();
        if (partner->is_liquid()) {
            commands.push(pose);
            commands.dispatch(device_.kernel(spirv::wet_patches), groups);
            continue;
        }
        commands.push(
            HeatArgs{.pose = pose,
                     .velocity = (after.position - before.position) / substep.dt,
                     .dt = substep.dt,
                     .fuel = def.fuel,
                     .ignition = std::max(def.ignition_temperature - objects_.world.ambient_temperature, 1.0F),
                     .heating_time = def.heating_time,
                     .blow_out_speed = def.blow_out_speed});
        commands.dispatch(device_.kernel(spirv::creep_flames), groups);
        commands.dispatch(device_.kernel(spirv::heat_patches), groups);

        const grid::Grid& grid = solver.grid();
        grid.bind(commands, solver.step_count(), substep.dt);
        commands.bind({gpu::buffer(SLOT_FILLED, solver.filled_at()), gpu::storage(0, solver.scalars())});
        commands.push(pose, PASS_ARGS_OFFSET);
        grid.for_each_brick(commands, grid.kernel(spirv::feed_flames), grid::Grid::blocks(grid.shape().detail));
    }
}

void FuelBeds::publish(const gpu::Commands& commands) const {
    for (const FuelBed& bed : beds_) {
        if (bed.has_started()) bed.publish(commands, device_.kernel(spirv::tally_patches));
    }
}

void FuelBeds::visit_state(gpu::StateVisitor& state) {
    for (FuelBed& bed : beds_) {
        state.enter(objects_.colliders.noun(), bed.collider().slot);
        bed.visit_state(state);
    }
}

}  // namespace brasa::burning
