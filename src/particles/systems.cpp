#include "particles/systems.hpp"

#include "library_kernels.hpp"
#include "particles/trails.hpp"

namespace brasa::particles {
namespace {

const gpu::Spirv& birth_kernel(const brasa_particles_def& def) {
    return def.from_fire != 0 ? spirv::spawn_in_fire : spirv::spawn_in_shape;
}

const gpu::Spirv& flight_kernel(const brasa_particles_def& def) {
    return is_none(def.target) ? spirv::fly_in_still_air : spirv::fly_in_gas;
}

}  // namespace

brasa_particles Systems::create(const brasa_particles_def& def) {
    chosen_.reserve(BRASA_MAX_PARTICLE_SYSTEMS);
    seedings_.reserve(BRASA_MAX_PARTICLE_SYSTEMS);
    return systems_.insert(System(device_, def));
}

void Systems::destroy(brasa_particles handle) {
    systems_.erase(handle);
    if (systems_.all().empty()) flames_ = {};
}

uint32_t Systems::slot_count(const System& system) const {
    return is_none(system.def().target) || gas_of(system) != nullptr ? system.slot_count() : 0;
}

void Systems::provide() {
    std::vector<const fluid::Solver*> surveyed;
    uint64_t bricks = 0;
    for (const System& system : systems_.all()) {
        static_cast<void>(device_.kernel(birth_kernel(system.def())));
        static_cast<void>(device_.kernel(flight_kernel(system.def())));
        const Fluid* gas = gas_of(system);
        if (gas == nullptr) continue;
        if (has_trails(system.def())) compile_trail_kernels(*gas->solver);
        if (system.def().from_fire == 0 || std::ranges::count(surveyed, gas->solver) > 0) continue;
        surveyed.push_back(gas->solver);
        static_cast<void>(gas->solver->grid().kernel(spirv::survey_flames));
        bricks += gas->solver->grid().shape().capacity;
    }
    const uint64_t bytes = sizeof(FlameHeader) + sizeof(FlameBrick) * bricks;
    if (bricks > 0 && bytes > flames_.size()) flames_ = gpu::Buffer(device_, gpu::scratch("burning bricks"), bytes);
}

void Systems::reset_those_of(const Fluid& gas) {
    for (System& system : systems_.all()) {
        if (gas_of(system) == &gas) system.reset();
    }
}

void Systems::teleport_those_of(const Fluid& gas) {
    for (System& system : systems_.all()) {
        if (gas_of(system) == &gas) system.teleport();
    }
}

void Systems::end_interval() {
    for (System& system : systems_.all()) system.teleport();
}

void Systems::move_all(const glm::dvec3& by) {
    for (System& system : systems_.all()) {
        if (is_in_world(objects_, system.def())) system.move(by);
    }
}

void Systems::recover_from(uint64_t recording) {
    for (System& system : systems_.all()) system.recover_from(recording);
}

void Systems::seed_bricks(const Substep& substep) {
    seedings_.clear();
    for (const System& system : systems_.all()) {
        const Fluid* gas = gas_of(system);
        if (gas != nullptr && substep.includes(*gas) && gas->solver->allocator() != nullptr && has_trails(system.def()))
            seedings_.push_back({&system, seed_trails(system, *gas, objects_.world, substep)});
    }
}

void Systems::place_seeds(const gpu::Commands& commands) const {
    for (const auto& [system, args] : seedings_) place_trail_seeds(commands, *system, *gas_of(*system), args);
}

void Systems::choose(System& system, const Substep& substep) {
    chosen_.push_back({&system, gas_of(system), substep, system.is_busy(substep.dt)});
}

void Systems::choose_with_gases(const Substep& substep) {
    chosen_.clear();
    for (System& system : systems_.all()) {
        const Fluid* gas = gas_of(system);
        if (gas != nullptr && substep.includes(*gas)) choose(system, substep);
    }
}

bool Systems::choose_lone(const Substep& step, System* only) {
    chosen_.clear();
    if (only != nullptr) {
        choose(*only, step);
        return !busy().empty();
    }
    for (System& system : systems_.all()) {
        if (is_none(system.def().target) && system.speed > 0)
            choose(system, {.dt = step.dt * system.speed, .from = step.from, .to = step.to, .speed = system.speed});
        if (const Fluid* gas = gas_of(system); gas != nullptr && step.passes_over(*gas)) choose(system, step);
    }
    return !busy().empty();
}

bool Systems::samples(const fluid::Solver& solver) const {
    return std::ranges::any_of(
        busy(), [&](const Chosen& chosen) { return chosen.gas != nullptr && chosen.gas->solver == &solver; });
}

void Systems::survey_flames(const gpu::Commands& commands) const {
    const auto surveyed = [](const Chosen& chosen) -> const fluid::Solver* {
        return chosen.births > 0 && chosen.system->def().from_fire != 0 ? chosen.gas->solver : nullptr;
    };
    SurveyArgs args{};
    for (const Chosen& chosen : chosen_) {
        if (surveyed(chosen) == nullptr) continue;
        const uint32_t region = chosen.gas->region;
        args.wanted[region / 128][static_cast<int>(region / 32 % 4)] |= 1U << region % 32;
    }
    for (const Chosen& chosen : chosen_) {
        // Once for each grid.
        const fluid::Solver* solver = surveyed(chosen);
        if (solver == nullptr || &*std::ranges::find(chosen_, solver, surveyed) != &chosen) continue;
        solver->grid().bind(commands, solver->step_count(), chosen.substep.dt);
        commands.bind({gpu::buffer(SLOT_FLAMES, flames_), gpu::sampled(0, solver->scalars())});
        commands.push(args, PASS_ARGS_OFFSET);
        solver->grid().for_each_brick(commands, solver->grid().kernel(spirv::survey_flames));
    }
}

void Systems::dispatch(const gpu::Commands& commands, const Chosen& chosen, gpu::Spirv kernel, uint32_t threads) const {
    if (threads == 0) return;
    commands.bind({gpu::buffer(SLOT_SPARKS, chosen.system->ring().buffer()),
                   gpu::buffer(SLOT_PARTICLE_STEP, chosen.system->parameters())});
    if (chosen.gas != nullptr) {
        const fluid::Solver& solver = *chosen.gas->solver;
        commands.bind({gpu::buffer(0, solver.map().buffer()), gpu::sampled(0, solver.scalars()),
                       gpu::sampled(1, solver.velocity())});
    }
    commands.dispatch(device_.kernel(kernel), {gpu::groups_for(threads, SPARK_GROUP), 1, 1}, gpu::Then::go_on);
}

void Systems::step(const gpu::Commands& commands, const fluid::Sources& sources) {
    if (!busy().empty()) {
        commands.pass("particles");
        commands.full_barrier();
        if (flames_) commands.fill(flames_, 0, sizeof(FlameHeader));
        for (Chosen& chosen : chosen_) {
            if (chosen.is_busy)
                chosen.births =
                    chosen.system->begin_step(commands, objects_, chosen.gas, chosen.substep, sources.collider_count());
        }
        commands.full_barrier();
        survey_flames(commands);
        for (const Chosen& chosen : busy())
            dispatch(commands, chosen, birth_kernel(chosen.system->def()), chosen.births);
        commands.full_barrier();
        commands.bind({gpu::buffer(1, sources.triangles()), gpu::buffer(SLOT_PARTICLE_COLLIDERS, sources.colliders())});
        for (const Chosen& chosen : busy())
            dispatch(commands, chosen, flight_kernel(chosen.system->def()), chosen.system->slot_count());
        commands.full_barrier();
    }
    for (const Chosen& chosen : chosen_) {
        if (chosen.gas != nullptr && has_trails(chosen.system->def()) && chosen.system->slot_count() > 0)
            leave_trails(commands, *chosen.system, *chosen.gas, objects_.world, chosen.substep.dt);
        chosen.system->grow_older(chosen.substep.dt, commands.serial());
    }
}

void Systems::expect(std::span<const std::byte> state) {
    systems_.for_each([&](uint32_t slot, System& system) {
        system.ring().expect(gpu::find_section(state, fmt::format("{} {}/particles", systems_.noun(), slot)).size());
    });
}

void Systems::visit_state(gpu::StateVisitor& state) {
    systems_.for_each([&](uint32_t slot, System& system) {
        state.enter(systems_.noun(), slot);
        system.visit_state(state, slot);
    });
}

}  // namespace brasa::particles
