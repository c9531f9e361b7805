#include "liquid/liquid_solver.hpp"

#include <cmath>
#include <numbers>

#include "fluid/timing.hpp"
#include "gpu/warning.hpp"
#include "library_kernels.hpp"
#include "liquid/viscosity.hpp"

namespace brasa::liquid {
namespace {

using gpu::buffer, gpu::sampled, gpu::storage;

// Voxels in a substep: for the bulk of the liquid, for its fastest drop, and for an emitter or a collider.
constexpr float usual_travel = 2.5F, longest_travel = 5, object_travel = 4;

// With no box: the voxels that it may go before its bricks are laid out again, and that it is taken to fall.
constexpr float brick_travel = 10, usual_fall = 32;

uint64_t voxels_of(const grid::GridShape& shape) {
    const glm::u64vec3 box(shape.box);
    return shape.pooled ? uint64_t{BRICK_VOXELS} * shape.capacity : box.x * box.y * box.z;
}

/// The longest substep that the shortest ripples do not outrun (Brackbill et al. 1992).
float capillary_step(const brasa_liquid_def& def) {
    const float voxel = def.voxel_size;
    return std::sqrt(water_density * voxel * voxel * voxel /
                     (2 * std::numbers::pi_v<float> * std::max(def.surface_tension, 1e-12F)));
}

bool is_hot(const brasa_liquid_def& def) {
    return def.temperature > 0;
}

bool foams(const brasa_liquid_def& def) {
    return def.foam > 0 && !is_hot(def);
}

}  // namespace

double LiquidSolver::own_bytes_per_brick(const brasa_liquid_def& def) {
    constexpr double tile_texels = (BRICK_SIDE + 2) * (BRICK_SIDE + 2) * (BRICK_SIDE + 2), fields = 3, texel_bytes = 8;
    constexpr double bytes_per_voxel = 2 * sizeof(glm::uvec2) + sizeof(float);
    return fields * texel_bytes * tile_texels +
           BRICK_VOXELS * (bytes_per_voxel + 2.0 * sizeof(Particle) * PARTICLES_PER_VOXEL * def.particle_budget);
}

LiquidSolver::LiquidSolver(gpu::Device& device, const grid::GridShape& shape, const brasa_liquid_def& initial)
    : Solver(device, shape),
      def_(initial),
      particles_(device),
      arrivals_(device, gpu::persistent("particle arrivals"), sizeof(glm::uvec2) * voxels_of(shape)),
      ranges_(device, gpu::scratch("particle ranges"), arrivals_.size()),
      layers_(device, gpu::scratch("particles by layer"),
              sizeof(uint) * static_cast<size_t>(shape.pooled ? BOXLESS_LAYERS : shape.box.y)),
      impulses_(device, gpu::persistent("impulses"), pressure().pressure().size()),
      gathered_(grid().make_field(gpu::persistent("particle velocity"), 1)),
      contents_(grid().make_field(gpu::persistent("particle density"), 1)),
      free_surface_(grid().make_field(gpu::scratch("free surface"), 1)) {}

void LiquidSolver::set(const brasa_liquid_def& def) {
    const auto features = [](const brasa_liquid_def& of) {
        return std::tuple(of.viscosity > 0, is_hot(of), foams(of));
    };
    if (has_needs() && features(def) != features(def_)) compile(def, solids_option());
    if (foams(def) && !white_water_) white_water_.emplace(grid());
    def_ = def;
}

std::unique_ptr<fluid::Solver> LiquidSolver::resized(const grid::GridShape& shape) const {
    auto made = std::make_unique<LiquidSolver>(grid().device(), shape, def_);
    made->provide(/*grows=*/true);
    return made;
}

bool LiquidSolver::take_over(const gpu::Commands& commands, Solver& other) {
    auto& theirs = static_cast<LiquidSolver&>(other);
    std::swap(particles_, theirs.particles_);
    std::swap(white_water_, theirs.white_water_);
    warned_of_thickness_ = theirs.warned_of_thickness_;
    if (!Solver::take_over(commands, other)) return false;
    for (const gpu::Image* field : {&gathered_, &contents_, &free_surface_}) commands.adopt(*field);
    commands.fill(arrivals_, 0);
    commands.full_barrier();
    grid().take_field(commands, theirs.grid(), theirs.gathered_, gathered_, 1);
    grid().take_field(commands, theirs.grid(), theirs.contents_, contents_, 1);
    return true;
}

void LiquidSolver::forget_steps_from(uint64_t recording) {
    Solver::forget_steps_from(recording);
    if (white_water_) white_water_->forget_start_from(recording);
}

void LiquidSolver::compile(const fluid::Needs& /*needs*/, unsigned solids) const {
    compile(def_, solids);
}

void LiquidSolver::compile(const brasa_liquid_def& def, unsigned solids) const {
    const auto add = [&](bool is_wanted, unsigned option, std::initializer_list<gpu::Spirv> codes) {
        for (const gpu::Spirv code : codes) {
            if (is_wanted) static_cast<void>(grid().kernel(code, solids | option));
        }
    };
    add(true, grid::plain,
        {spirv::clear_marks, spirv::count_wanted, spirv::begin_sort, spirv::assign_ranges, spirv::sort_particles,
         spirv::accelerate_liquid, spirv::extend_velocity, spirv::move_particles, spirv::blur_density,
         spirv::smooth_density, spirv::shape_surface});
    add(true, grid::switched_on, {spirv::accelerate_liquid});
    add(true, is_hot(def) ? grid::switched_on : grid::plain, {spirv::gather_particles});
    add(grid().shape().pooled, grid::plain, {spirv::ready_liquid_bricks});
    add(solids == grid::with_solids, grid::plain, {spirv::escape_solids});
    add(foams(def), grid::plain, {spirv::begin_flight, spirv::fly_flecks});
    add(def.viscosity > 0, grid::plain, {spirv::weigh_viscosity, spirv::start_viscosity, spirv::relax_viscosity});
    add(def.viscosity > 0, grid::switched_on, {spirv::extend_velocity});
}

brasa_liquid_status LiquidSolver::status() const {
    const ParticleCounts counts = has_stepped() ? particles_.published() : ParticleCounts{};
    return {.particles = counts.sorted,
            .particle_capacity = particles_.capacity(),
            .starved_substeps = counts.starved_substeps};
}

brasa_particle_storage LiquidSolver::list_white_water(const gpu::Commands& commands, vec3 origin) {
    if (!has_stepped() || !foams(def_) || !white_water_ || !white_water_->has_started()) return {};
    return white_water_->list(commands, grid().device(),
                              {.origin = origin, .voxel_size = def_.voxel_size, .mean_life = def_.foam_life});
}

float LiquidSolver::longest_step() const {
    return longest_travel;
}

fluid::Demand LiquidSolver::demand_of(const brasa_emitter_def& emitter, float motion, const fluid::Fluid& /*liquid*/,
                                      float /*dt*/) const {
    if (emitter.drain != 0) return {.object_speed = motion};
    // Each substep refills what has left the shape. That is area times speed while most of the liquid has stayed
    // inside. A round shape thins out toward its rim, down to the half voxel between particles.
    const vec3 thickness = fluid::thickness_of(emitter);
    const vec3 jet = glm::abs(glm::make_vec3(emitter.velocity)) + std::abs(emitter.outward_speed);
    const bool is_flat = emitter.shape == BRASA_SHAPE_BOX || emitter.shape == BRASA_SHAPE_PLANE;
    const vec3 rates = jet / (is_flat ? glm::max(thickness / 4.0F, def_.voxel_size)
                                      : glm::max(thickness - 2 * def_.voxel_size, 2.5F * def_.voxel_size) / 5.0F);
    return {.driven_speed = fluid::jet_speed_of(emitter) + emitter.inherit_velocity * motion,
            .object_speed = motion,
            .jet_rate = emitter.once != 0 ? 0 : std::max({rates.x, rates.y, rates.z})};
}

fluid::SubstepCounts LiquidSolver::count_substeps(const fluid::Fluid& liquid, const fluid::Demand& demand, float dt,
                                                  const brasa_world_def& world) {
    const float voxel = def_.voxel_size, diffusion = def_.viscosity * dt / (voxel * voxel);
    const auto for_material = [&](float most_in_one) {
        return fluid::whole_substeps(std::max(diffusion / most_in_one, dt / capillary_step(def_)));
    };
    const int most = def_.substeps > 0 ? def_.substeps : world.max_substeps;
    if (for_material(most_diffusion) > most && !std::exchange(warned_of_thickness_, true)) {
        gpu::warn(grid().device(),
                  "the liquid in slot {} needs {} substeps for its viscosity or surface_tension, and {} allows {}, so "
                  "it acts as if it had less",
                  grid().shape().region, for_material(most_diffusion), def_.substeps > 0 ? "substeps" : "max_substeps",
                  most);
    }
    const bool is_pooled = grid().shape().pooled;
    if (def_.substeps > 0) return is_pooled ? fluid::SubstepCounts{.outer = most} : fluid::SubstepCounts{.inner = most};

    const auto for_speed = [&](float speed, float travel) {
        return fluid::whole_substeps(speed * dt / (travel * voxel));
    };
    const vec3 gravity = glm::abs(liquid.gravity(world));
    const float fall = std::sqrt(
        2 * (is_pooled ? glm::length(gravity) * usual_fall * voxel : glm::dot(gravity, glm::make_vec3(def_.size))));
    const float fastest = std::max(demand.driven_speed, demand.measured_speed);
    const int for_objects =
        std::max(for_speed(demand.object_speed, object_travel), is_pooled ? for_speed(fastest, brick_travel) : 1);
    const int least =
        std::max({for_objects, fluid::whole_substeps(demand.jet_rate * dt), for_speed(fastest, longest_travel)});
    const int wanted =
        std::max({least, for_material(usual_diffusion), for_speed(std::max(fall, demand.driven_speed), usual_travel)});
    // Objects stand still, and emitters stay on, through a step's inner substeps.
    int outer = std::min(demand.switches ? wanted : for_objects, most);
    int inner = (wanted + outer - 1) / outer;
    if (outer * inner > most) {
        outer = outer > 1 ? std::min(wanted, most) : 1;
        inner = outer > 1 ? 1 : most;
    }
    return {.outer = outer, .inner = inner, .is_capped = least > most || demand.driven_speed > FASTEST_PARTICLE};
}

void LiquidSolver::make_room(const gpu::Commands& commands, std::span<const std::byte> state) {
    particles_.make_room(commands, grid().shape(), section_in(state, "particles").size());
    if (!white_water_ && (foams(def_) || !section_in(state, WhiteWater::name).empty())) white_water_.emplace(grid());
}

LiquidSolver::Substep LiquidSolver::describe(const Passes& passes, const Images& images, const fluid::GridStep& step,
                                             const fluid::Sources& sources) const {
    const float voxel = def_.voxel_size, dt = step.dt / static_cast<float>(step.inner_substeps);
    // A substep that is too long for the tension gets as much as it can follow.
    const float followed = std::min(capillary_step(def_) / dt, 1.0F);
    const float diffusion = def_.viscosity * dt / (voxel * voxel);
    // Viscosity acts on the grid, so it must calm what is finer too. More than this would also brake a thread's
    // turning.
    constexpr float most_calmed = 0.15F;
    const float calmed = def_.calming * dt + std::min(10 * diffusion, most_calmed);
    return {passes,
            images,
            {.fall = step.gravity * dt,
             .share_calmed = 1 - std::exp(-calmed),
             .foaming = foams(def_) ? 1.8F * def_.foam * dt : 0,
             .heat = is_hot(def_) ? std::max((def_.temperature - step.ambient_temperature) / 1000, 1e-6F) : 0,
             .cooling = def_.cooling * dt,
             .soaking = def_.soak * dt / voxel,
             .particle_capacity = particles_.capacity(),
             .emits = sources.emitters().empty() ? 0U : 1U,
             .is_first = 1,
             .collider_count = sources.collider_count(),
             .has_spray = static_cast<uint>(def_.spray),
             .clock = static_cast<float>(std::fmod(step.age - step.dt, 60)),
             .step_reach = step.dt / voxel},
            {.fall = step.gravity * dt,
             .force_count = sources.args().force_count,
             .turn = grid().shape().pooled ? vec3(0) : step.spin * dt,
             .tension = def_.surface_tension * followed * followed / water_density * dt / (voxel * voxel),
             .spin_gain = grid().shape().pooled ? vec3(0) : step.spin_rate * dt,
             .friction = def_.friction},
            diffusion};
}

void LiquidSolver::bind_particles(const Substep& substep) const {
    particles_.bind(substep.commands);
    // With no foam, kernels do not touch that slot, but it must hold something.
    substep.commands.bind({buffer(3, arrivals_), buffer(4, ranges_), buffer(5, layers_),
                           buffer(SLOT_FLECKS, white_water_ ? white_water_->buffer() : layers_),
                           sampled(4, substep.fields.marks), sampled(5, substep.fields.poured)});
    substep.commands.push(substep.args, PASS_ARGS_OFFSET);
}

void LiquidSolver::start(const Substep& substep, bool is_new) {
    const gpu::Commands& commands = substep.commands;
    if (white_water_ && !foams(def_)) white_water_->forget_start_from(0);
    if (white_water_ && foams(def_) && (is_new || !white_water_->has_started())) white_water_->start(commands);
    if (is_new) {
        commands.full_barrier();
        for (const gpu::Image* field : {&gathered_, &contents_, &free_surface_}) commands.adopt(*field);
        commands.fill(particles_.counts(), 0);
        commands.fill(arrivals_, 0);
        commands.full_barrier();
        sort_and_gather(substep);
    } else if (grid().shape().pooled) {
        bind_particles(substep);
        commands.bind({storage(0, gathered_), storage(1, contents_)});
        grid().for_each_brick(commands, substep.kernel(spirv::ready_liquid_bricks));
    }
}

void LiquidSolver::sort_and_gather(const Substep& substep) const {
    const gpu::Commands& commands = substep.commands;
    commands.pass("sort");
    bind_particles(substep);
    commands.dispatch(substep.kernel(spirv::begin_sort), {1, 1, 1});
    if (substep.args.emits != 0) substep.for_each_voxel(spirv::count_wanted, substep.args);
    substep.for_each_voxel(spirv::assign_ranges, substep.args);
    commands.full_barrier();  // for the indirect dispatches
    commands.dispatch_indirect(substep.kernel(spirv::sort_particles), particles_.counts(),
                               offsetof(ParticleCounts, moved_groups));

    commands.pass("gather_particles");
    commands.bind({buffer(5, pressure().pressure()), sampled(0, substep.fields.velocity), sampled(1, free_surface_),
                   storage(0, gathered_), storage(1, contents_)});
    substep.for_each_voxel(spirv::gather_particles, substep.args, is_hot(def_));
}

/// From that spare field, through the next, to the step's velocity. The change goes where the step's scalars will:
/// nothing reads those until then.
void LiquidSolver::project(const Substep& substep, const grid::Projection& projection, size_t from,
                           uint32_t impulses) const {
    const gpu::Commands& commands = substep.commands;
    const gpu::Image &unprojected = *substep.fields.spare.at(from), &projected = *substep.fields.spare.at(from + 1);
    pressure().project(commands, projection, unprojected, projected, gpu::Then::wait);
    commands.pass("extend");
    commands.bind({buffer(0, pressure().pressure()), buffer(1, impulses_), sampled(0, gathered_),
                   sampled(2, unprojected), sampled(3, projected), storage(0, substep.fields.velocity),
                   storage(1, substep.fields.scalars)});
    substep.for_each_voxel(spirv::extend_velocity, impulses, substep.diffusion >= least_diffusion);
}

void LiquidSolver::find_velocity(const Substep& substep, const grid::Projection& projection) const {
    const gpu::Commands& commands = substep.commands;
    const auto& [accelerated, second, third] = substep.fields.spare;
    commands.pass("accelerate");
    commands.bind({sampled(0, gathered_), sampled(2, contents_), storage(0, *accelerated), storage(1, free_surface_)});
    substep.for_each_voxel(spirv::accelerate_liquid, substep.forces, substep.forces.tension > 0);

    commands.pass("classify");
    commands.bind({sampled(1, free_surface_)});
    pressure().classify(commands, true);
    const uint32_t impulses = substep.args.is_first != 0 ? STARTS_IMPULSES : ADDS_IMPULSES;
    if (substep.diffusion < least_diffusion) return project(substep, projection, 0, impulses);

    // Viscosity must see a flow that the pressure has held up already, or a pool at rest would stir.
    project(substep, projection, 0, IGNORES_PRESSURE);
    diffuse(substep,
            {gathered_, contents_, *accelerated, substep.fields.velocity, *second, *third, substep.fields.scalars},
            substep.diffusion, is_hot(def_));
    project(substep, projection, 1, impulses);
}

void LiquidSolver::move(const Substep& substep, const fluid::Sources& sources, bool solids_moved) const {
    substep.commands.pass("move_particles");
    bind_particles(substep);
    substep.commands.bind({buffer(5, sources.colliders()), sampled(0, substep.fields.velocity),
                           sampled(1, substep.fields.scalars), sampled(2, contents_)});
    const auto for_each_particle = [&](gpu::Spirv code) {
        substep.commands.dispatch_indirect(substep.kernel(code), particles_.counts(), offsetof(ParticleCounts, groups));
    };
    if (solids_moved && grid().allows_solids()) for_each_particle(spirv::escape_solids);
    for_each_particle(spirv::move_particles);
}

void LiquidSolver::shape_surface(const Substep& substep, const fluid::GridStep& step) const {
    const gpu::Commands& commands = substep.commands;
    const gpu::Image &blurred = *substep.fields.spare[0], &evened = *substep.fields.spare[1];
    commands.pass("surface");
    commands.bind({sampled(2, contents_), storage(0, blurred)});
    substep.for_each_voxel(spirv::blur_density, substep.args);
    commands.bind({sampled(3, blurred), storage(0, evened)});
    substep.for_each_voxel(spirv::smooth_density, substep.args);
    bind_particles(substep);
    step.speed_meter->bind(commands);
    commands.bind({sampled(0, gathered_), sampled(1, free_surface_), sampled(6, evened),
                   storage(0, substep.fields.scalars), storage(1, substep.fields.velocity)});
    substep.for_each_voxel(spirv::shape_surface, substep.args);
}

void LiquidSolver::advance(const gpu::Commands& commands, const fluid::GridStep& step, const fluid::Sources& sources,
                           fluid::Fields& fields) {
    const Passes passes{commands, grid(), solids_option()};
    find_touched(commands, sources, gpu::Then::wait_for_counts);
    if (!sources.emitters().empty()) {
        commands.pass("emit");
        commands.bind({storage(0, fields.scalars), storage(1, fields.accelerated)});
        passes.for_each_voxel(spirv::clear_marks, sources.args());
        emit(commands, step, sources);
    }
    std::swap(fields.scalars, fields.old_scalars);
    const Images images{.marks = fields.old_scalars,
                        .poured = fields.accelerated,
                        .velocity = fields.velocity,
                        .scalars = fields.scalars,
                        .spare = {&fields.predicted_velocity, &fields.centred, &fields.predicted_scalars}};

    const int count = step.inner_substeps;
    const float dt = step.dt / static_cast<float>(count);
    Substep substep = describe(passes, images, step, sources);
    grid::Projection projection = step.projection;
    projection.any_sealed = false;
    grid().bind(commands, step_count(), dt);
    const bool is_new = !has_stepped();
    start(substep, is_new);
    for (int i = 0; i < count; ++i) {
        find_velocity(substep, projection);
        move(substep, sources, i == 0 && step.colliders_changed);
        if (is_new) substep.args.is_first = 0;
        substep.args.clock += dt;
        sort_and_gather(substep);
        substep.args.is_first = substep.forces.force_count = 0;
        if (!white_water_ || !foams(def_)) continue;
        commands.bind({sampled(2, contents_)});
        white_water_->fly(substep, {.fall = substep.args.fall,
                                    .ageing = dt / def_.foam_life,
                                    .has_spray = substep.args.has_spray,
                                    .is_last = i == count - 1 ? 1U : 0U});
    }
    has_impulses_ = grid().allows_solids();
    shape_surface(substep, step);
    particles_.publish(commands);
}

void LiquidSolver::visit_own_state(gpu::StateVisitor& state) {
    particles_.visit_state(state, grid().shape().pooled);
    state.image("particle velocity", gathered_);
    state.image("particle density", contents_);
    if (white_water_) white_water_->visit_state(state);
    if (!state.restores()) return;
    has_impulses_ = false;
    state.restoring()->fill(arrivals_, 0);
    state.restoring()->adopt(free_surface_);
}

}  // namespace brasa::liquid
