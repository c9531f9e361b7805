#include "liquid/flip.hpp"

#include <cmath>
#include <numbers>

#include "library_kernels.hpp"

namespace brasa::liquid {
namespace {

using gpu::buffer, gpu::sampled, gpu::storage;

constexpr uint32_t blocks_per_brick = BRICK_VOXELS / 256;
constexpr float water_density = 1000;

// Voxels that the fastest likely particle moves in a substep.
constexpr float usual_travel = 2.5F;
constexpr int most_substeps = 16;

// Jacobi spreads momentum by about the root of this many voxels, so thicker liquid than that acts no thicker.
constexpr float most_viscous_sweeps = 60;

uint64_t voxels_of(const grid::Grid& grid) {
    const glm::u64vec3 box(grid.shape().box);
    return box.x * box.y * box.z;
}

uint32_t capacity_for(const grid::Grid& grid, float share) {
    const auto wanted =
        static_cast<uint64_t>(std::ceil(static_cast<double>(PARTICLES_PER_VOXEL * voxels_of(grid)) * share));
    const uint64_t most = std::min<uint64_t>(uint64_t{65535} * PARTICLE_GROUP,
                                             grid.device().limits().maxStorageBufferRange / sizeof(Particle));
    if (wanted > most) {
        fail(BRASA_ERROR_LIMIT, "a particle_budget of {} is {} particles in this box, and {} holds {}", share, wanted,
             grid.device().name(), most);
    }
    return static_cast<uint32_t>(wanted);
}

}  // namespace

Flip::Flip(const gas::Solver& solver, const brasa_liquid_def& initial)
    : def(initial),
      solver_(solver),
      grid_(solver.grid()),
      capacity_(capacity_for(grid_, initial.particle_budget)),
      counts_(grid_.device(), gpu::persistent("particle counts"), sizeof(ParticleCounts)),
      published_(grid_.device(), gpu::persistent("published particle counts"), sizeof(ParticleCounts), true),
      sorted_(grid_.device(), gpu::persistent("particles"), sizeof(Particle) * capacity_),
      moved_(grid_.device(), gpu::scratch("moved particles"), sorted_.size()),
      arrivals_(grid_.device(), gpu::persistent("particle arrivals"), sizeof(glm::uvec2) * voxels_of(grid_)),
      ranges_(grid_.device(), gpu::scratch("particle ranges"), arrivals_.size()),
      gathered_(grid_.make_field(gpu::persistent("particle velocity"), 1)),
      contents_(grid_.make_field(gpu::persistent("particle density"), 1)),
      free_surface_(grid_.make_field(gpu::scratch("free surface"), 1)) {
    *static_cast<ParticleCounts*>(published_.mapped()) = {};
}

gpu::Kernel Flip::kernel(gpu::Spirv code, unsigned options) const {
    return grid_.kernel(code, options | (grid_.allows_solids() ? grid::with_solids : grid::plain));
}

void Flip::prepare(unsigned solids) {
    for (const gpu::Spirv code :
         {spirv::clear_marks, spirv::count_wanted, spirv::begin_sort, spirv::assign_ranges, spirv::sort_particles,
          spirv::gather_particles, spirv::accelerate_liquid, spirv::diffuse_liquid, spirv::extend_velocity,
          spirv::move_particles, spirv::shape_surface}) {
        static_cast<void>(grid_.kernel(code, solids));
    }
    static_cast<void>(grid_.kernel(spirv::accelerate_liquid, solids | grid::variant));
}

brasa_liquid_status Flip::status() const {
    const ParticleCounts counts =
        solver_.has_stepped() ? *static_cast<const ParticleCounts*>(published_.mapped()) : ParticleCounts{};
    return {.particles = counts.sorted, .particle_capacity = capacity_, .starved_substeps = counts.starved_substeps};
}

int Flip::count_substeps(const gas::GridStep& step) const {
    if (def.substeps > 0) return def.substeps;
    const float fastest = std::sqrt(2 * glm::dot(glm::abs(step.gravity), glm::make_vec3(def.size)));
    const float wanted = std::ceil(fastest * step.dt / (usual_travel * def.voxel_size));
    return static_cast<int>(std::clamp<float>(wanted, 1, most_substeps));
}

LiquidArgs Flip::describe(const gas::GridStep& step, const gas::Sources& sources, float dt) const {
    const float voxel = def.voxel_size;
    // Any more, and the shortest ripples would outrun the substep (Brackbill et al. 1992).
    const float most_tension = voxel / (2 * std::numbers::pi_v<float> * dt);
    const float diffusion = def.viscosity * dt / (voxel * voxel);
    // Viscosity acts on the grid, so it must calm what is finer too, as it would a wave two voxels long.
    const float calmed = def.calming * dt + 10 * diffusion;
    return {.fall = step.gravity * dt,
            .region = grid_.shape().region,
            .share_calmed = 1 - std::exp(-calmed),
            .tension = std::min(def.surface_tension / water_density * dt / (voxel * voxel), most_tension),
            .diffusion = diffusion,
            .foaming = 8 * def.foam * dt,
            .particle_capacity = capacity_,
            .emits = sources.emitters().empty() ? 0U : 1U,
            .is_first = 1,
            .force_count = sources.args().force_count,
            .collider_count = sources.collider_count(),
            .has_spray = static_cast<uint>(def.spray)};
}

void Flip::clear(const gpu::Commands& commands, const gpu::Image& marks, const gpu::Image& poured) const {
    commands.bind({storage(0, marks), storage(1, poured)});
    grid_.for_each_brick(commands, kernel(spirv::clear_marks), blocks_per_brick);
}

void Flip::for_each_voxel(const Substep& substep, gpu::Spirv code, unsigned options) const {
    substep.commands.push(substep.args, PASS_ARGS_OFFSET);
    grid_.for_each_brick(substep.commands, kernel(code, options), blocks_per_brick);
}

void Flip::bind_particles(const Substep& substep) const {
    substep.commands.bind({buffer(0, counts_), buffer(1, sorted_), buffer(2, moved_), buffer(3, arrivals_),
                           buffer(4, ranges_), sampled(4, substep.fields.marks), sampled(5, substep.fields.poured)});
    substep.commands.push(substep.args, PASS_ARGS_OFFSET);
}

void Flip::start(const Substep& substep) const {
    const gpu::Commands& commands = substep.commands;
    commands.full_barrier();
    for (const gpu::Image* field : {&gathered_, &contents_, &free_surface_}) commands.adopt(*field);
    commands.fill(counts_, 0);
    commands.fill(arrivals_, 0);
    commands.full_barrier();
    sort_and_gather(substep);
}

void Flip::sort_and_gather(const Substep& substep) const {
    const gpu::Commands& commands = substep.commands;
    commands.pass("sort");
    bind_particles(substep);
    commands.dispatch(kernel(spirv::begin_sort), {1, 1, 1});
    if (substep.args.emits != 0) for_each_voxel(substep, spirv::count_wanted);
    for_each_voxel(substep, spirv::assign_ranges);
    commands.full_barrier();  // for the indirect dispatches
    commands.dispatch_indirect(kernel(spirv::sort_particles), counts_, offsetof(ParticleCounts, moved_groups));

    commands.pass("gather_particles");
    commands.bind({buffer(5, solver_.pressure().pressure()), sampled(0, substep.fields.velocity),
                   sampled(1, free_surface_), storage(0, gathered_), storage(1, contents_)});
    for_each_voxel(substep, spirv::gather_particles);
}

const gpu::Image& Flip::diffuse(const Substep& substep) const {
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

void Flip::find_velocity(const Substep& substep, const grid::Projection& projection) const {
    const gpu::Commands& commands = substep.commands;
    const auto& spare = substep.fields.spare;
    commands.pass("accelerate");
    commands.bind({sampled(0, gathered_), sampled(2, contents_), storage(0, *spare[0]), storage(1, free_surface_)});
    for_each_voxel(substep, spirv::accelerate_liquid, substep.args.tension > 0 ? grid::variant : grid::plain);

    commands.pass("classify");
    commands.bind({sampled(1, free_surface_)});
    solver_.pressure().classify(commands, true);
    const gpu::Image& unprojected = diffuse(substep);
    solver_.pressure().project(commands, projection, unprojected, *spare[1]);

    // The change goes where the step's result will: nothing reads that until then.
    commands.pass("extend");
    commands.bind({sampled(0, gathered_), sampled(2, unprojected), sampled(3, *spare[1]),
                   storage(0, substep.fields.velocity), storage(1, substep.fields.scalars)});
    for_each_voxel(substep, spirv::extend_velocity);
}

void Flip::move(const Substep& substep, const gas::Sources& sources) const {
    substep.commands.pass("move_particles");
    bind_particles(substep);
    substep.commands.bind({buffer(5, sources.colliders()), sampled(0, substep.fields.velocity),
                           sampled(1, substep.fields.scalars), sampled(2, contents_)});
    substep.commands.dispatch_indirect(kernel(spirv::move_particles), counts_, offsetof(ParticleCounts, groups));
}

void Flip::step(const gpu::Commands& commands, const gas::GridStep& step, const gas::Sources& sources,
                const gas::LentFields& fields) {
    const int count = count_substeps(step);
    const float dt = step.dt / static_cast<float>(count);
    Substep substep{commands, fields, describe(step, sources, dt)};
    grid::Projection projection = step.projection;
    projection.any_sealed = false;
    grid_.bind(commands, solver_.step_count(), dt);
    const bool is_new = !solver_.has_stepped();
    if (is_new) start(substep);
    for (int i = 0; i < count; ++i) {
        find_velocity(substep, projection);
        move(substep, sources);
        if (is_new) substep.args.is_first = 0;
        sort_and_gather(substep);
        substep.args.is_first = substep.args.force_count = 0;
    }

    commands.pass("surface");
    bind_particles(substep);
    commands.bind({sampled(2, contents_), storage(0, fields.scalars), storage(1, fields.velocity)});
    for_each_voxel(substep, spirv::shape_surface);
    commands.full_barrier();
    commands.copy(counts_, published_.handle());
    commands.full_barrier();
    commands.host_barrier();
}

}  // namespace brasa::liquid
