// The fields of one grid, and the passes that step them.
#pragma once

#include "gas/field_map.hpp"
#include "gas/sources.hpp"
#include "gas/speed_meter.hpp"
#include "gas/substeps.hpp"
#include "grid/allocator.hpp"
#include "grid/pressure.hpp"

namespace brasa::gas {

/// What a grid must be ready for. Each costs memory or pipelines, so it is added only when an object asks.
struct Needs {
    bool solids = false;
    bool many_cycles = false;
    bool semi_lagrangian = false;
    bool forces = false;
    bool meshes = false;
    bool shaders = false;

    bool operator==(const Needs&) const = default;
};

/// What a grid's gases add up to in one step.
struct GridStep {
    float dt = 0;
    grid::Projection projection;
    bool box_moved = false;
    bool colliders_changed = false;
    bool any_rests = false, any_starts_resting = false;
    vec3 gravity{};
    float finest_voxel = FLT_MAX;
    int inner_substeps = 1;  ///< of a liquid
    double age = 0;          ///< of a liquid, at the step's end
    const SpeedMeter* speed_meter = nullptr;
};

/// The images that a solver lends to its carrier. All are the size of the box.
struct LentFields {
    const gpu::Image &marks, &poured;      ///< from the emitters: where they act, and their velocity
    const gpu::Image &velocity, &scalars;  ///< for the step's results
    std::array<const gpu::Image*, 3> spare;
};

/// Steps a dense box in place of the gas's own advection and projection. That is how a liquid shares the rest.
class Carrier {
public:
    Carrier() = default;
    virtual ~Carrier() = default;
    Carrier(const Carrier&) = delete;
    Carrier& operator=(const Carrier&) = delete;

    /// Compiles whatever step() would need with these grid options.
    virtual void prepare(unsigned solids) = 0;

    /// The voxels that its fastest part may move in a substep.
    [[nodiscard]] virtual float longest_step() const = 0;
    virtual SubstepCounts count_substeps(const Demand& demand, float dt, const brasa_world_def& world) = 0;

    /// With `on_wait`, and nothing pending: takes the memory that the coming step may need, or that a state needs.
    virtual void make_room(const gpu::Commands& commands, const GridStep& step, const Sources& sources) = 0;
    virtual void make_room(const gpu::Commands& commands, std::span<const std::byte> state) = 0;

    /// Empties the images that the emitters are about to write.
    virtual void clear(const gpu::Commands& commands, const gpu::Image& marks, const gpu::Image& poured) const = 0;

    virtual void step(const gpu::Commands& commands, const GridStep& step, const Sources& sources,
                      const LentFields& fields) = 0;

    /// Only once its solver has stepped.
    virtual void visit_state(gpu::StateVisitor& state) = 0;
};

class Solver {
public:
    /// All that a brick can come to cost in a pool, solids included. It sizes the pool, and so the saved state.
    static uint64_t most_bytes_per_brick(int detail);

    /// What a grid takes with no needs.
    static uint64_t plain_bytes(const grid::GridShape& shape);

    /// For the velocity, then for the scalars.
    using KernelPair = std::array<gpu::Kernel, 2>;
    struct Kernels {
        gpu::Kernel ready_bricks, hold_scalars, close_faces, find_touched, list_shader_jobs;
        KernelPair predict, correct, shift, emit, emit_mesh, apply_changes;
    };

    struct Provision {
        Needs needs;
        Kernels kernels;
        gpu::Buffer solids, shader_jobs;  ///< if they are new
        grid::PressureSolver::Provision pressure;
    };

    Solver(gpu::Device& device, const grid::GridShape& shape);

    /// Makes what is missing, and changes nothing until commit().
    [[nodiscard]] bool is_ready_for(const Needs& needs) const { return needs_ == needs; }
    [[nodiscard]] Provision prepare(const Needs& needs) const;
    void commit(Provision& provision) noexcept;

    /// Lets go of a region's voxels, when its gas is reset or destroyed.
    void disown(uint32_t region);

    /// If its first step was in that recording or a later one, it starts anew.
    void forget_steps_from(uint64_t recording);

    /// Of a pool, after its uploads: how many bricks the coming step wants. It waits for the commands.
    [[nodiscard]] uint64_t count_wanted_bricks(const gpu::Commands& commands, float dt) const;

    /// Of a new pool: goes on from where a smaller one is. It waits for the commands, so that the other can go.
    void take_over(const gpu::Commands& commands, const Solver& smaller);

    /// Decides whether it takes part in the coming step, which it does if `wanted`, or has bricks to free.
    void begin_step(bool wanted);
    [[nodiscard]] bool is_due() const { return is_due_; }
    [[nodiscard]] uint32_t step_count() const { return step_; }

    /// Makes the fields fit to be bound before the first step. Their contents are undefined.
    void adopt_fields(const gpu::Commands& commands) const;

    /// Before the barrier that ends a step's uploads.
    void upload(const gpu::Commands& commands);
    void step(const gpu::Commands& commands, const GridStep& step, const Sources& sources);

    void set_carrier(std::unique_ptr<Carrier> carrier) { carrier_ = std::move(carrier); }
    [[nodiscard]] Carrier* carrier() const { return carrier_.get(); }
    [[nodiscard]] const grid::PressureSolver& pressure() const { return pressure_; }

    [[nodiscard]] bool has_stepped() const { return has_stepped_; }
    [[nodiscard]] const grid::Grid& grid() const { return grid_; }
    [[nodiscard]] grid::Allocator* allocator() const { return allocator_.get(); }
    [[nodiscard]] const gpu::Image& velocity() const { return velocity_; }
    [[nodiscard]] const gpu::Image& scalars() const { return scalars_; }
    [[nodiscard]] FieldMap& map() { return map_; }
    [[nodiscard]] const FieldMap& map() const { return map_; }

    void visit_state(gpu::StateVisitor& state);

private:
    void lay_out(const gpu::Commands& commands, const GridStep& step);
    void leave_out_resting(const gpu::Commands& commands, const GridStep& step);
    void shift_box(const gpu::Commands& commands);
    void step_carrier(const gpu::Commands& commands, const GridStep& step, const Sources& sources);
    void start_advection(const gpu::Commands& commands);
    void correct_velocity(const gpu::Commands& commands, const GridStep& step, const Sources& sources) const;
    void emit(const gpu::Commands& commands, const GridStep& step, const Sources& sources) const;
    void for_each_touched(const gpu::Commands& commands, gpu::Kernel kernel, uint32_t field,
                          gpu::Then then = gpu::Then::wait) const;
    void emit_special(const gpu::Commands& commands, const GridStep& step, const Sources& sources,
                      const SpecialEmitter& special) const;

    grid::Grid grid_;
    grid::PressureSolver pressure_;
    std::unique_ptr<grid::Allocator> allocator_;
    gpu::Image velocity_, predicted_velocity_, centred_, accelerated_;
    gpu::Image scalars_, predicted_scalars_, old_scalars_;
    gpu::Buffer touched_, filled_at_, shader_jobs_;
    FieldMap map_;
    std::unique_ptr<Carrier> carrier_;
    std::optional<Needs> needs_;
    Kernels kernels_{};
    uint32_t step_ = 16;       ///< stamps start at 0, which must read as long ago
    uint64_t started_in_ = 0;  ///< the recording that holds its first step, or its restored state
    bool has_stepped_ = false;
    bool has_orphans_ = false;
    bool is_due_ = false;
};

inline void Solver::visit_state(gpu::StateVisitor& state) {
    const grid::GridShape& shape = grid_.shape();
    state.enter(shape.pooled ? "pool" : "box", shape.pooled ? static_cast<uint32_t>(shape.detail) : shape.region);
    state.fixed("bricks along", shape.tiles);
    state.value("step", step_);
    state.flag("has orphans", has_orphans_);
    if (!state.flag("has stepped", has_stepped_)) return;

    if (state.restores()) {
        started_in_ = state.restoring()->serial();
        adopt_fields(*state.restoring());
        state.restoring()->fill(filled_at_, step_);
    }
    state.image("velocity", velocity_);
    state.image("scalars", scalars_);
    // A gas that rests has its scalars in both.
    if (state.restores() && shape.pooled) state.image("scalars", old_scalars_);
    grid_.visit_state(state);
    pressure_.visit_state(state);
    if (allocator_) allocator_->visit_state(state);
    if (carrier_) carrier_->visit_state(state);
}

}  // namespace brasa::gas
