#include "fluid/solver.hpp"

#include <cmath>

#include "library_kernels.hpp"

namespace brasa::fluid {
namespace {

using gpu::sampled;
using gpu::storage;
using gpu::Then;
using grid::Grid;

constexpr uint64_t texel_bytes = 8;
constexpr uint64_t velocity_fields = 4, scalar_fields = 3;

// Seconds that a brick outlives its gas, so that a flickering flame does not make and free it by turns.
constexpr float linger_seconds = 0.15F;

constexpr float most_shader_moments = 16;

uint32_t linger_steps(float dt) {
    return static_cast<uint32_t>(std::min(linger_seconds / dt, 1e6F));
}

EmitterShaderArgs at_moment(EmitterShaderArgs args, const Shape& shape, int moment, int moments) {
    const float share = static_cast<float>(moment) / static_cast<float>(moments);
    const grid::Pose pose = grid::blend({shape.old_position, grid::to_quat(shape.old_rotation)},
                                        {shape.position, grid::to_quat(shape.rotation)}, share);
    args.position = pose.position;
    args.rotation = grid::components(pose.rotation);
    args.time -= (1 - share) * args.dt;
    args.dt /= static_cast<float>(moments);
    return args;
}

uint64_t field_bytes(const grid::GridShape& shape, int scale) {
    const glm::u64vec3 size(shape.field_size(scale));
    return texel_bytes * size.x * size.y * size.z;
}

uint64_t stamp_bytes_per_brick(int detail) {
    return sizeof(uint) * Grid::blocks(detail);
}

/// What its sections of a state are listed under.
std::pair<const char*, uint32_t> owner_of(const grid::GridShape& shape) {
    if (!shape.pooled) return {"box", shape.region};
    return shape.liquid ? std::pair("liquid pool", shape.region)
                        : std::pair("pool", static_cast<uint32_t>(shape.detail));
}

}  // namespace

uint64_t Solver::plain_bytes(const grid::GridShape& shape) {
    return velocity_fields * field_bytes(shape, 1) + scalar_fields * field_bytes(shape, shape.detail) +
           shape.capacity *
               (stamp_bytes_per_brick(shape.detail) + Grid::bytes_per_brick + grid::PressureSolver::bytes_per_brick +
                (shape.pooled ? grid::Allocator::bytes_per_brick + FieldMap::bytes_per_brick + Rescaler::bytes_per_brick
                              : 0));
}

uint64_t Solver::most_bytes_per_brick(int detail) {
    const auto tile_bytes = [](uint64_t scale) {
        const uint64_t side = BRICK_SIDE * scale + 2;
        return texel_bytes * side * side * side;
    };
    return velocity_fields * tile_bytes(1) + scalar_fields * tile_bytes(static_cast<uint64_t>(detail)) +
           Grid::bytes_per_brick + grid::PressureSolver::bytes_per_brick + grid::Allocator::bytes_per_brick +
           Grid::solid_bytes_per_brick + grid::PressureSolver::search_bytes_per_brick + shader_job_bytes +
           FieldMap::bytes_per_brick + stamp_bytes_per_brick(detail);
}

Solver::Solver(gpu::Device& device, const grid::GridShape& shape)
    : grid_(device, shape),
      pressure_(grid_),
      allocator_(shape.pooled ? std::make_unique<grid::Allocator>(grid_) : nullptr),
      rescaler_(shape.pooled && !shape.liquid ? std::make_unique<Rescaler>(grid_) : nullptr),
      fields_{.velocity = grid_.make_field(gpu::persistent("velocity"), 1),
              .predicted_velocity = grid_.make_field(gpu::scratch("predicted velocity"), 1),
              .centred = grid_.make_field(gpu::scratch("centred velocity"), 1),
              .accelerated = grid_.make_field(shape.shift_space("accelerated velocity"), 1),
              .scalars = grid_.make_field(gpu::persistent("scalars a"), shape.detail),
              .predicted_scalars = grid_.make_field(gpu::scratch("predicted scalars"), shape.detail),
              .old_scalars = grid_.make_field(gpu::persistent("scalars b"), shape.detail)},
      touched_(device, gpu::scratch("touched bricks"), 2 * sizeof(uvec4) + sizeof(uint) * shape.capacity),
      filled_at_(device, gpu::persistent("filled blocks"), stamp_bytes_per_brick(shape.detail) * shape.capacity),
      map_(grid_) {}

Solver::Provision Solver::prepare(const Needs& needs) const {
    const auto pair = [&](gpu::Spirv code) {
        return KernelPair{grid_.kernel(code), grid_.kernel(code, grid::switched_on)};
    };
    Provision provision{.needs = needs, .kernels = kernels_};
    if (needs.solids && !grid_.allows_solids()) provision.solids = grid_.make_solids();
    const unsigned solids = needs.solids || grid_.allows_solids() ? grid::with_solids : grid::plain;
    Kernels& made = provision.kernels;
    made.ready_bricks = grid_.kernel(spirv::ready_bricks);
    compile(needs, solids);
    made.find_touched = grid_.kernel(spirv::find_touched);
    made.emit = pair(spirv::emit);
    if (grid_.shape().pooled) {
        made.hold_scalars = grid_.kernel(spirv::hold_scalars);
    } else {
        made.shift = pair(spirv::shift_box);
    }
    if (solids == grid::with_solids) made.close_faces = grid_.kernel(spirv::close_faces, solids);
    if (needs.meshes) made.emit_mesh = pair(spirv::emit_mesh);
    if (needs.meshes || needs.shaders) made.apply_changes = pair(spirv::apply_changes);
    if (needs.shaders) {
        made.list_shader_jobs = grid_.kernel(spirv::list_shader_jobs);
        if (!shader_jobs_) {
            provision.shader_jobs =
                gpu::Buffer(grid_.device(), gpu::scratch("shader jobs"), shader_job_bytes * grid_.shape().capacity);
        }
    }
    if (needs.dye) {
        if (!dye_) provision.dye.emplace(grid_);
        made.emit_dye = grid_.kernel(spirv::emit_dye);
        if (needs.meshes || needs.shaders) made.apply_dye = grid_.kernel(spirv::apply_dye);
    }
    if (needs.inertia && !accelerations_) provision.accelerations.emplace(grid_, "accelerations");
    provision.pressure = pressure_.prepare(solids, needs.many_cycles);
    return provision;
}

Solver::Provision Solver::prepare_dye() const {
    Needs more = needs();
    more.dye = true;
    return prepare(more);
}

void Solver::commit(Provision& provision) noexcept {
    needs_ = provision.needs;
    kernels_ = provision.kernels;
    if (provision.solids) grid_.allow_solids(std::move(provision.solids));
    if (provision.shader_jobs) shader_jobs_ = std::move(provision.shader_jobs);
    if (provision.dye) dye_ = std::move(provision.dye);
    if (provision.accelerations) accelerations_ = std::move(provision.accelerations);
    pressure_.commit(provision.pressure);
}

void Solver::disown(uint32_t region) {
    if (allocator_ && !grid_.shape().liquid) {
        allocator_->forget(region);
        has_orphans_ = has_stepped_;
    } else {
        has_stepped_ = false;
    }
}

void Solver::forget_steps_from(uint64_t recording) {
    if (started_in_ >= recording) has_stepped_ = has_orphans_ = false;
    if (dye_) dye_->forget_start_from(recording);
    if (accelerations_) accelerations_->forget_start_from(recording);
}

uint64_t Solver::count_wanted_bricks(const gpu::Commands& commands, float dt) const {
    grid_.bind(commands, step_, dt);
    return allocator_->count_wanted(commands, linger_steps(dt));
}

bool Solver::take_over(const gpu::Commands& commands, Solver& other) {
    step_ = other.step_;
    is_due_ = other.is_due_;
    has_stepped_ = other.has_stepped_;
    allocator_->take_counts(*other.allocator_);
    if (!has_stepped_) return false;
    commands.pass("move_pool");
    adopt_fields(commands);
    commands.fill(filled_at_, step_);
    allocator_->clear(commands);
    grid_.take_bricks(commands, other.grid_, other.pressure_.pressure(), pressure_.pressure(), step_);
    started_in_ = commands.serial();
    allocator_->link(commands);
    grid_.take_field(commands, other.grid_, other.fields_.velocity, fields_.velocity, 1);
    // A gas that rests has its scalars in both.
    for (const gpu::Image* ours : {&fields_.scalars, &fields_.old_scalars}) {
        grid_.take_field(commands, other.grid_, other.fields_.scalars, *ours, grid_.shape().detail);
    }
    if (dye_ && other.dye_) dye_->take_over(commands, grid_, other.grid_, *other.dye_);
    if (accelerations_ && other.accelerations_)
        accelerations_->take_over(commands, grid_, other.grid_, *other.accelerations_);
    return true;
}

void Solver::begin_step(bool wanted) {
    is_due_ = std::exchange(has_orphans_, false) || wanted;
    if (is_due_) ++step_;
}

void Solver::adopt_fields(const gpu::Commands& commands) const {
    for (const gpu::Image* field :
         {&fields_.velocity, &fields_.predicted_velocity, &fields_.centred, &fields_.accelerated, &fields_.scalars,
          &fields_.predicted_scalars, &fields_.old_scalars}) {
        commands.adopt(*field);
    }
}

void Solver::upload(const gpu::Commands& commands, bool any_dye) {
    if (any_dye && dye_) dye_->start(commands);
    if (needs().inertia) accelerations_->start(commands);
    if (allocator_) allocator_->upload_seeds(commands);
    if (has_stepped_) return;
    started_in_ = commands.serial();
    grid_.clear(commands);
    commands.fill(filled_at_, 0);
    if (allocator_) allocator_->clear(commands);
    adopt_fields(commands);
}

void Solver::step(const gpu::Commands& commands, const GridStep& step, const Sources& sources) {
    grid_.bind(commands, step_, step.dt);
    lay_out(commands, step);
    if (dye_ && step.any_dye && (allocator_ || step.any_dye_starts || step.box_moved))
        dye_->ready(commands, grid_, step.box_moved, fields_.predicted_velocity);

    if (grid_.allows_solids()) {
        commands.pass("solids");
        commands.bind({gpu::buffer(0, sources.colliders()), gpu::buffer(1, sources.triangles())});
        commands.push(SolidArgs{sources.collider_count(), step.colliders_changed ? 1U : 0U}, PASS_ARGS_OFFSET);
        grid_.for_each_brick(commands, kernels_.close_faces);
    }

    commands.push(sources.args(), PASS_ARGS_OFFSET);
    commands.bind({gpu::buffer(SLOT_FILLED, filled_at_)});
    advance(commands, step, sources, fields_);
    grid_.show_resting();
    has_stepped_ = true;
}

void Solver::find_touched(const gpu::Commands& commands, const Sources& sources, Then then) const {
    if (sources.emitters().empty()) return;
    commands.bind({gpu::buffer(SLOT_TOUCHED, touched_)});
    commands.dispatch(kernels_.find_touched, {1, 1, 1}, then);
}

void Solver::lay_out(const gpu::Commands& commands, const GridStep& step) {
    if (!allocator_ && has_stepped_) {
        if (step.box_moved) shift_box(commands);
        return;
    }
    commands.pass("bricks");
    if (allocator_) {
        if (step.any_rescales) rescaler_->stash(commands, fields_);
        allocator_->allocate(commands, linger_steps(step.dt));
        if (step.any_rests) leave_out_resting(commands, step);
    } else {
        grid_.lay_out_box(commands);
    }
    commands.bind({storage(0, fields_.velocity), storage(1, fields_.scalars)});
    grid_.for_each_brick(commands, kernels_.ready_bricks);
    if (step.any_rescales) rescaler_->resample(commands, fields_);
}

void Solver::leave_out_resting(const gpu::Commands& commands, const GridStep& step) {
    if (step.any_starts_resting) {
        commands.bind({sampled(0, fields_.scalars), storage(0, fields_.old_scalars)});
        grid_.for_each_brick(commands, kernels_.hold_scalars, Grid::blocks(1));
    }
    grid_.hide_resting(commands);
}

void Solver::shift_box(const gpu::Commands& commands) {
    commands.pass("shift");
    commands.bind({sampled(0, fields_.velocity), storage(0, fields_.accelerated)});
    grid_.for_each_brick(commands, kernels_.shift[0], Grid::blocks(1));
    std::swap(fields_.velocity, fields_.accelerated);
    commands.bind({sampled(0, fields_.scalars), storage(0, fields_.old_scalars)});
    grid_.for_each_brick(commands, kernels_.shift[1], Grid::blocks(grid_.shape().detail));
    std::swap(fields_.scalars, fields_.old_scalars);
    pressure_.shift(commands);
}

void Solver::for_each_touched(const gpu::Commands& commands, gpu::Kernel kernel, uint32_t field, Then then) const {
    commands.dispatch_indirect(kernel, touched_, sizeof(uvec4) * field, then);
}

void Solver::emit(const gpu::Commands& commands, const GridStep& step, const Sources& sources) const {
    commands.pass("emit");
    if (dye_ && step.any_dye && sources.args().emitter_count > 0) {
        commands.bind({sampled(0, fields_.scalars), storage(0, dye_->field())});
        for_each_touched(commands, kernels_.emit_dye, 0);
    }
    const std::array fields{&fields_.accelerated, &fields_.scalars};
    for (uint32_t field = 0; field < fields.size() && sources.args().emitter_count > 0; ++field) {
        commands.bind({storage(0, *fields[field])});
        for_each_touched(commands, kernels_.emit[field], field, field == 0 ? Then::go_on : Then::wait);
    }
    for (SpecialEmitter special : sources.specials()) {
        if (special.shader == nullptr) {
            emit_special(commands, step, sources, special);
            continue;
        }
        // A shader sees one pose, so a fast one runs at several along its way, for a share of the time each.
        const Shape& shape = sources.emitters()[special.index].shape;
        const int moments = static_cast<int>(std::min(shape.travel / step.finest_voxel + 1, most_shader_moments));
        const EmitterShaderArgs whole = special.args;
        for (int moment = 1; moment <= moments; ++moment) {
            special.args = at_moment(whole, shape, moment, moments);
            emit_special(commands, step, sources, special);
        }
    }
}

/// The emitter writes its changes into the predictions' fields, which are free by now.
void Solver::emit_special(const gpu::Commands& commands, const GridStep& step, const Sources& sources,
                          const SpecialEmitter& special) const {
    const bool is_shader = special.shader != nullptr;
    commands.pass(is_shader ? "shader_emitters" : "mesh_emitters");
    const std::array fields{&fields_.accelerated, &fields_.scalars};
    const std::array changes{&fields_.predicted_velocity, &fields_.predicted_scalars};
    const SourceArgs chosen{.chosen = special.index, .stream = special.stream};
    commands.push(chosen, PASS_ARGS_OFFSET);

    if (is_shader) {
        commands.bind({gpu::buffer(0, shader_jobs_), sampled(0, fields_.accelerated), sampled(1, fields_.scalars)});
        commands.dispatch(kernels_.list_shader_jobs, {gpu::groups_for(grid_.shape().capacity, 64), 1, 1});
    }
    for (uint32_t field = 0; field < fields.size(); ++field) {
        commands.bind({storage(0, *changes[field])});
        if (is_shader) {
            EmitterShaderArgs args = special.args;
            args.on_scalars = field;
            commands.push(args);
        } else {
            commands.bind({gpu::buffer(1, sources.triangles()), sampled(0, *fields[field])});
        }
        for_each_touched(commands, is_shader ? special.shader : kernels_.emit_mesh[field], field);
    }

    grid_.bind(commands, step_, step.dt);
    commands.push(chosen, PASS_ARGS_OFFSET);
    if (dye_ && step.any_dye) {
        commands.bind({sampled(0, fields_.scalars), sampled(1, fields_.predicted_scalars), storage(0, dye_->field())});
        for_each_touched(commands, kernels_.apply_dye, 0);
    }
    for (uint32_t field = 0; field < fields.size(); ++field) {
        commands.bind({sampled(0, *changes[field]), storage(0, *fields[field])});
        for_each_touched(commands, kernels_.apply_changes[field], field);
    }
}

void Solver::visit_state(gpu::StateVisitor& state) {
    const grid::GridShape& shape = grid_.shape();
    const auto [owner, index] = owner_of(shape);
    state.enter(owner, index);
    state.fixed("bricks along", shape.tiles);
    state.value("step", step_);
    state.flag("has orphans", has_orphans_);
    if (!state.flag("has stepped", has_stepped_)) return;

    if (state.restores()) {
        started_in_ = state.restoring()->serial();
        adopt_fields(*state.restoring());
        state.restoring()->fill(filled_at_, step_);
    }
    state.image("velocity", fields_.velocity);
    state.image("scalars", fields_.scalars);
    // A gas that rests has its scalars in both.
    if (state.restores() && shape.pooled) state.image("scalars", fields_.old_scalars);
    if (dye_) dye_->visit_state(state);
    if (needs().inertia) accelerations_->visit_state(state);
    grid_.visit_state(state);
    pressure_.visit_state(state);
    if (allocator_) allocator_->visit_state(state);
    visit_own_state(state);
}

std::span<const std::byte> Solver::section_in(std::span<const std::byte> state, std::string_view name) const {
    const auto [owner, index] = owner_of(grid_.shape());
    return gpu::find_section(state, fmt::format("{} {}/{}", owner, index, name));
}

}  // namespace brasa::fluid
