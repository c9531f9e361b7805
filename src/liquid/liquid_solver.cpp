#include "liquid/liquid_solver.hpp"

#include <cmath>
#include <numbers>

#include "fluid/timing.hpp"
#include "gpu/warning.hpp"
#include "library_kernels.hpp"

namespace brasa::liquid {
namespace {

using gpu::buffer, gpu::sampled, gpu::storage;

constexpr uint32_t blocks_per_brick = BRICK_VOXELS / 256;

// Voxels in a substep: for the bulk of the liquid, for its fastest drop, and for an emitter or a collider.
constexpr float usual_travel = 2.5F, longest_travel = 5, object_travel = 4;

// Jacobi spreads momentum by about the root of this many voxels, which suits this much diffusion in a substep.
constexpr float most_viscous_sweeps = 60;
constexpr float most_diffusion = 4;

uint64_t voxels_of(const grid::Grid& grid) {
    const glm::u64vec3 box(grid.shape().box);
    return box.x * box.y * box.z;
}

uint64_t most_particles(const gpu::Device& device) {
    return std::min<uint64_t>(uint64_t{65535} * PARTICLE_GROUP, device.backend().max_buffer_bytes / sizeof(Particle));
}

/// The longest substep that the shortest ripples do not outrun (Brackbill et al. 1992).
float capillary_step(const brasa_liquid_def& def) {
    const float voxel = def.voxel_size;
    return std::sqrt(water_density * voxel * voxel * voxel /
                     (2 * std::numbers::pi_v<float> * std::max(def.surface_tension, 1e-12F)));
}

uint32_t capacity_for(const grid::Grid& grid, float share) {
    const auto wanted =
        static_cast<uint64_t>(std::ceil(static_cast<double>(PARTICLES_PER_VOXEL * voxels_of(grid)) * share));
    const uint64_t most = most_particles(grid.device());
    if (wanted > most) {
        fail(BRASA_ERROR_LIMIT, "a particle_budget of {} is {} particles in this box, and {} holds {}", share, wanted,
             grid.device().name(), most);
    }
    return static_cast<uint32_t>(wanted);
}

}  // namespace

LiquidSolver::LiquidSolver(gpu::Device& device, const grid::GridShape& shape, const brasa_liquid_def& initial)
    : Solver(device, shape),
      def(initial),
      capacity_(capacity_for(grid(), initial.particle_budget)),
      counts_(device, gpu::persistent("particle counts"), sizeof(ParticleCounts)),
      published_(device, gpu::persistent("published particle counts"), sizeof(ParticleCounts), BRASA_BUFFER_READ_BACK),
      sorted_(device, gpu::persistent("particles"), sizeof(Particle) * capacity_),
      moved_(device, gpu::scratch("moved particles"), sorted_.size()),
      arrivals_(device, gpu::persistent("particle arrivals"), sizeof(glm::uvec2) * voxels_of(grid())),
      ranges_(device, gpu::scratch("particle ranges"), arrivals_.size()),
      layers_(device, gpu::scratch("particles by layer"), sizeof(uint) * static_cast<size_t>(grid().shape().box.y)),
      impulses_(device, gpu::persistent("impulses"), pressure().pressure().size()),
      gathered_(grid().make_field(gpu::persistent("particle velocity"), 1)),
      contents_(grid().make_field(gpu::persistent("particle density"), 1)),
      free_surface_(grid().make_field(gpu::scratch("free surface"), 1)) {}

gpu::Kernel LiquidSolver::kernel(gpu::Spirv code, unsigned options) const {
    return grid().kernel(code, options | solids_option());
}

void LiquidSolver::compile(const fluid::Needs& /*needs*/, unsigned solids) const {
    for (const gpu::Spirv code :
         {spirv::clear_marks, spirv::count_wanted, spirv::begin_sort, spirv::assign_ranges, spirv::sort_particles,
          spirv::gather_particles, spirv::accelerate_liquid, spirv::diffuse_liquid, spirv::extend_velocity,
          spirv::move_particles, spirv::shape_surface}) {
        static_cast<void>(grid().kernel(code, solids));
    }
    static_cast<void>(grid().kernel(spirv::accelerate_liquid, solids | grid::switched_on));
}

brasa_liquid_status LiquidSolver::status() const {
    const ParticleCounts counts =
        has_stepped() ? *static_cast<const ParticleCounts*>(published_.mapped()) : ParticleCounts{};
    return {.particles = counts.sorted, .particle_capacity = capacity_, .starved_substeps = counts.starved_substeps};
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
    const vec3 rates = jet / (is_flat ? glm::max(thickness / 4.0F, def.voxel_size)
                                      : glm::max(thickness - 2 * def.voxel_size, 2.5F * def.voxel_size) / 5.0F);
    return {.driven_speed = fluid::jet_speed_of(emitter) + emitter.inherit_velocity * motion,
            .object_speed = motion,
            .jet_rate = emitter.once != 0 ? 0 : std::max({rates.x, rates.y, rates.z})};
}

fluid::SubstepCounts LiquidSolver::count_substeps(const fluid::Fluid& liquid, const fluid::Demand& demand, float dt,
                                                  const brasa_world_def& world) {
    const float voxel = def.voxel_size;
    const int for_material = fluid::whole_substeps(
        std::max(def.viscosity * dt / (voxel * voxel * most_diffusion), dt / capillary_step(def)));
    const int most = def.substeps > 0 ? def.substeps : world.max_substeps;
    if (for_material > most && !std::exchange(warned_of_thickness_, true)) {
        gpu::warn(grid().device(),
                  "the liquid in slot {} needs {} substeps for its viscosity or surface_tension, and {} allows {}, so "
                  "it acts as if it had less",
                  grid().shape().region, for_material, def.substeps > 0 ? "substeps" : "max_substeps", most);
    }
    if (def.substeps > 0) return {.inner = def.substeps};

    const auto for_speed = [&](float speed, float travel) {
        return fluid::whole_substeps(speed * dt / (travel * voxel));
    };
    const float fall = std::sqrt(2 * glm::dot(glm::abs(liquid.gravity(world)), glm::make_vec3(def.size)));
    const int for_objects = for_speed(demand.object_speed, object_travel);
    const int least = std::max({for_objects, fluid::whole_substeps(demand.jet_rate * dt),
                                for_speed(std::max(demand.driven_speed, demand.measured_speed), longest_travel)});
    const int wanted = std::max({least, for_material, for_speed(std::max(fall, demand.driven_speed), usual_travel)});
    // Objects stand still, and emitters stay on, through a step's inner substeps.
    int outer = std::min(demand.switches ? wanted : for_objects, most);
    int inner = (wanted + outer - 1) / outer;
    if (outer * inner > most) {
        outer = outer > 1 ? std::min(wanted, most) : 1;
        inner = outer > 1 ? 1 : most;
    }
    return {.outer = outer, .inner = inner, .is_capped = least > most || demand.driven_speed > FASTEST_PARTICLE};
}

void LiquidSolver::grow(const gpu::Commands& commands, uint64_t particles) {
    gpu::Buffer sorted(grid().device(), gpu::persistent("particles"), sizeof(Particle) * particles);
    gpu::Buffer moved(grid().device(), gpu::scratch("moved particles"), sorted.size());
    commands.full_barrier();
    if (has_stepped()) commands.copy(sorted_, sorted);
    commands.wait();
    sorted_ = std::move(sorted);
    moved_ = std::move(moved);
    capacity_ = static_cast<uint32_t>(particles);
}

void LiquidSolver::make_room(const gpu::Commands& commands, const fluid::GridStep& step,
                             const fluid::Sources& sources) {
    // At most, each emitter fills the box around it in each substep. Under a liquid that is there, it adds nothing.
    const glm::dvec3 box(grid().shape().box);
    const glm::dvec3 low = glm::dvec3(glm::make_vec3(def.position)) / static_cast<double>(def.voxel_size) - 0.5 * box;
    const auto in_box = [&](vec3 world, double margin) {
        return glm::clamp(glm::dvec3(world) / static_cast<double>(def.voxel_size) - low + margin, glm::dvec3(0), box);
    };
    double most = status().particles;
    for (const Emitter& emitter : sources.emitters()) {
        if (emitter.shape.region != NOBODY && emitter.shape.region != grid().shape().region) continue;
        const glm::dvec3 sides = in_box(emitter.shape.high, 2) - in_box(emitter.shape.low, -2);
        const double fills =
            emitter.liquid_marks.y * static_cast<double>(step.inner_substeps + 1) + emitter.liquid_marks.z;
        most += PARTICLES_PER_VOXEL * sides.x * sides.y * sides.z * fills;
    }
    const auto limit =
        static_cast<double>(std::min(PARTICLES_PER_VOXEL * voxels_of(grid()), most_particles(grid().device())));
    if (std::min(most, limit) <= capacity_) return;
    try {
        grow(commands, static_cast<uint64_t>(std::min(1.25 * most, limit)));
    } catch (const Error& error) {
        // The step may need less. If it does not, its status says so.
        if (error.code() != BRASA_ERROR_LIMIT && error.code() != BRASA_ERROR_OUT_OF_MEMORY) throw;
    }
}

void LiquidSolver::make_room(const gpu::Commands& commands, std::span<const std::byte> state) {
    const uint64_t saved =
        gpu::find_section(state, fmt::format("box {}/particles", grid().shape().region)).size() / sizeof(Particle);
    if (saved > capacity_ && saved <= most_particles(grid().device())) grow(commands, saved);
}

LiquidArgs LiquidSolver::describe(const fluid::GridStep& step, const fluid::Sources& sources, float dt) const {
    const float voxel = def.voxel_size;
    // A substep that is too long for the tension gets as much as it can follow.
    const float followed = std::min(capillary_step(def) / dt, 1.0F);
    const float diffusion = def.viscosity * dt / (voxel * voxel);
    // Viscosity acts on the grid, so it must calm what is finer too, as it would a wave two voxels long.
    const float calmed = def.calming * dt + 10 * diffusion;
    return {.fall = step.gravity * dt,
            .region = grid().shape().region,
            .share_calmed = 1 - std::exp(-calmed),
            .tension = def.surface_tension * followed * followed / water_density * dt / (voxel * voxel),
            .diffusion = diffusion,
            .foaming = 8 * def.foam * dt,
            .particle_capacity = capacity_,
            .emits = sources.emitters().empty() ? 0U : 1U,
            .is_first = 1,
            .force_count = sources.args().force_count,
            .collider_count = sources.collider_count(),
            .has_spray = static_cast<uint>(def.spray),
            .clock = static_cast<float>(std::fmod(step.age - step.dt, 60))};
}

void LiquidSolver::for_each_voxel(const Substep& substep, gpu::Spirv code, unsigned options) const {
    substep.commands.push(substep.args, PASS_ARGS_OFFSET);
    grid().for_each_brick(substep.commands, kernel(code, options), blocks_per_brick);
}

void LiquidSolver::bind_particles(const Substep& substep) const {
    substep.commands.bind({buffer(0, counts_), buffer(1, sorted_), buffer(2, moved_), buffer(3, arrivals_),
                           buffer(4, ranges_), buffer(5, layers_), sampled(4, substep.fields.marks),
                           sampled(5, substep.fields.poured)});
    substep.commands.push(substep.args, PASS_ARGS_OFFSET);
}

void LiquidSolver::start(const Substep& substep) const {
    const gpu::Commands& commands = substep.commands;
    commands.full_barrier();
    for (const gpu::Image* field : {&gathered_, &contents_, &free_surface_}) commands.adopt(*field);
    commands.fill(counts_, 0);
    commands.fill(arrivals_, 0);
    commands.full_barrier();
    sort_and_gather(substep);
}

void LiquidSolver::sort_and_gather(const Substep& substep) const {
    const gpu::Commands& commands = substep.commands;
    commands.pass("sort");
    bind_particles(substep);
    commands.dispatch(kernel(spirv::begin_sort), {1, 1, 1});
    if (substep.args.emits != 0) for_each_voxel(substep, spirv::count_wanted);
    for_each_voxel(substep, spirv::assign_ranges);
    commands.full_barrier();  // for the indirect dispatches
    commands.dispatch_indirect(kernel(spirv::sort_particles), counts_, offsetof(ParticleCounts, moved_groups));

    commands.pass("gather_particles");
    commands.bind({buffer(5, pressure().pressure()), sampled(0, substep.fields.velocity), sampled(1, free_surface_),
                   storage(0, gathered_), storage(1, contents_)});
    for_each_voxel(substep, spirv::gather_particles);
}

const gpu::Image& LiquidSolver::diffuse(const Substep& substep) const {
    const auto& [accelerated, first, second] = substep.fields.spare;
    // Under this, it is lost in the grid's own smoothing.
    constexpr float least_diffusion = 1e-3F;
    if (substep.args.diffusion < least_diffusion) return *accelerated;
    substep.commands.pass("viscosity");
    const int pairs = static_cast<int>(std::min(2 + 16 * substep.args.diffusion, most_viscous_sweeps) / 2);
    for (int sweep = 0; sweep < 2 * pairs; ++sweep) {
        const gpu::Image& guess = sweep == 0 ? *accelerated : *(sweep % 2 == 1 ? first : second);
        substep.commands.bind(
            {sampled(2, *accelerated), sampled(3, guess), storage(0, *(sweep % 2 == 0 ? first : second))});
        for_each_voxel(substep, spirv::diffuse_liquid);
    }
    return *second;
}

void LiquidSolver::find_velocity(const Substep& substep, const grid::Projection& projection) const {
    const gpu::Commands& commands = substep.commands;
    const auto& spare = substep.fields.spare;
    commands.pass("accelerate");
    commands.bind({sampled(0, gathered_), sampled(2, contents_), storage(0, *spare[0]), storage(1, free_surface_)});
    for_each_voxel(substep, spirv::accelerate_liquid, substep.args.tension > 0 ? grid::switched_on : grid::plain);

    commands.pass("classify");
    commands.bind({sampled(1, free_surface_)});
    pressure().classify(commands, true);
    const gpu::Image& unprojected = diffuse(substep);
    pressure().project(commands, projection, unprojected, *spare[1], gpu::Then::wait);

    // The change goes where the step's result will: nothing reads that until then.
    commands.pass("extend");
    commands.bind({buffer(0, pressure().pressure()), buffer(1, impulses_), sampled(0, gathered_),
                   sampled(2, unprojected), sampled(3, *spare[1]), storage(0, substep.fields.velocity),
                   storage(1, substep.fields.scalars)});
    for_each_voxel(substep, spirv::extend_velocity);
}

void LiquidSolver::move(const Substep& substep, const fluid::Sources& sources) const {
    substep.commands.pass("move_particles");
    bind_particles(substep);
    substep.commands.bind({buffer(5, sources.colliders()), sampled(0, substep.fields.velocity),
                           sampled(1, substep.fields.scalars), sampled(2, contents_)});
    substep.commands.dispatch_indirect(kernel(spirv::move_particles), counts_, offsetof(ParticleCounts, groups));
}

void LiquidSolver::advance(const gpu::Commands& commands, const fluid::GridStep& step, const fluid::Sources& sources,
                           fluid::Fields& fields) {
    find_touched(commands, sources, gpu::Then::wait_for_counts);
    if (!sources.emitters().empty()) {
        commands.pass("emit");
        commands.bind({storage(0, fields.scalars), storage(1, fields.accelerated)});
        grid().for_each_brick(commands, kernel(spirv::clear_marks), blocks_per_brick);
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
    Substep substep{commands, images, describe(step, sources, dt)};
    grid::Projection projection = step.projection;
    projection.any_sealed = false;
    grid().bind(commands, step_count(), dt);
    const bool is_new = !has_stepped();
    if (is_new) start(substep);
    for (int i = 0; i < count; ++i) {
        find_velocity(substep, projection);
        move(substep, sources);
        if (is_new) substep.args.is_first = 0;
        substep.args.clock += dt;
        sort_and_gather(substep);
        substep.args.is_first = substep.args.force_count = 0;
    }

    has_impulses_ = grid().allows_solids();

    commands.pass("surface");
    bind_particles(substep);
    step.speed_meter->bind(commands);
    commands.bind({sampled(0, gathered_), sampled(1, free_surface_), sampled(2, contents_), storage(0, fields.scalars),
                   storage(1, fields.velocity)});
    for_each_voxel(substep, spirv::shape_surface);
    commands.full_barrier();
    commands.read_back(counts_, published_);
    commands.full_barrier();
}

void LiquidSolver::visit_own_state(gpu::StateVisitor& state) {
    state.buffer("particle counts", counts_);
    state.list("particles", sorted_);
    state.image("particle velocity", gathered_);
    state.image("particle density", contents_);
    if (!state.restores()) return;
    has_impulses_ = false;
    state.buffer("particle counts", published_);
    state.restoring()->read_back(published_.handle(), 0, published_.size());
    state.restoring()->fill(arrivals_, 0);
    state.restoring()->adopt(free_surface_);
}

}  // namespace brasa::liquid
