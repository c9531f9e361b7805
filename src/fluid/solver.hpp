// What a gas and a liquid both stand on: a grid with its fields, solids, emitters and pressure solver.
#pragma once

#include "fluid/dye.hpp"
#include "fluid/field_map.hpp"
#include "fluid/rescaler.hpp"
#include "fluid/sources.hpp"
#include "fluid/speed_meter.hpp"
#include "fluid/substeps.hpp"
#include "grid/allocator.hpp"
#include "grid/pressure.hpp"

namespace brasa::fluid {

/// What a grid must be ready for. Each costs memory or pipelines, so it is added only when an object asks.
struct Needs {
    bool solids = false;
    bool many_cycles = false;
    bool semi_lagrangian = false;
    bool forces = false;
    bool meshes = false;
    bool shaders = false;
    bool dye = false;
    bool inertia = false;
    bool liquids = false;  ///< that its gases may touch
    bool rich = false;     ///< as RICH in gas/scalar_steps.glsl

    bool operator==(const Needs&) const = default;
};

/// A liquid that a grid's gases may touch. Its map is up to date.
struct Contact {
    const Solver* liquid;
    ContactArgs args;
};

/// What a grid's fluids add up to in one step.
struct GridStep {
    float dt = 0;
    grid::Projection projection;
    bool box_moved = false;
    bool colliders_changed = false;
    bool any_rests = false, any_starts_resting = false;
    bool any_rescales = false;
    bool any_dye = false, any_dye_starts = false;
    vec3 gravity{}, spin{}, spin_rate{};  ///< of a liquid, as Carriage gives them
    float ambient_temperature = 0;
    float finest_voxel = FLT_MAX;
    int inner_substeps = 1;  ///< of a liquid
    double age = 0;          ///< of a liquid, at the step's end
    const SpeedMeter* speed_meter = nullptr;
    std::span<const Contact> contacts;
};

/// The velocity and the scalars carry from step to step. The rest is working space.
struct Fields {
    gpu::Image velocity, predicted_velocity, centred, accelerated;
    gpu::Image scalars, predicted_scalars, old_scalars;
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
        gpu::Kernel ready_bricks, hold_scalars, close_faces, find_touched, list_shader_jobs, emit_dye, apply_dye;
        KernelPair shift, emit, emit_mesh, apply_changes;
    };

    struct Provision {
        Needs needs;
        Kernels kernels;
        gpu::Buffer solids, shader_jobs;  ///< if they are new
        std::optional<Dye> dye;           ///< likewise
        std::optional<OptionalField> accelerations;
        grid::PressureSolver::Provision pressure;
    };

    virtual ~Solver() = default;
    Solver(const Solver&) = delete;
    Solver& operator=(const Solver&) = delete;

    /// Of a pool: an empty one like it, of another size.
    [[nodiscard]] virtual std::unique_ptr<Solver> resized(const grid::GridShape& shape) const = 0;

    /// The voxels that the fastest part may move in a substep.
    [[nodiscard]] virtual float longest_step() const = 0;

    /// What an emitter that moves at `motion` m/s asks of a step.
    [[nodiscard]] virtual Demand demand_of(const brasa_emitter_def& emitter, float motion, const Fluid& fluid,
                                           float dt) const = 0;
    virtual SubstepCounts count_substeps(const Fluid& fluid, const Demand& demand, float dt,
                                         const brasa_world_def& world) = 0;

    [[nodiscard]] bool is_ready_for(const Needs& needs) const { return needs_ == needs; }
    [[nodiscard]] bool is_ready_for_dye() const { return needs_ && needs_->dye; }
    /// Makes what is missing, and changes nothing until commit().
    [[nodiscard]] Provision prepare(const Needs& needs) const;
    void commit(Provision& provision) noexcept;

    /// The same with the needs that it has, and dye.
    [[nodiscard]] Provision prepare_dye() const;

    /// Lets go of a region's voxels, when its fluid is reset or destroyed.
    void disown(uint32_t region);

    /// If its first step was in that recording or a later one, it starts anew.
    virtual void forget_steps_from(uint64_t recording);

    /// Of a pool, after its uploads: how many bricks the coming step wants. It waits for the commands.
    [[nodiscard]] uint64_t count_wanted_bricks(const gpu::Commands& commands, float dt) const;

    /// Of a new pool: goes on from where another is. Returns false if that had not begun, and nothing was recorded.
    virtual bool take_over(const gpu::Commands& commands, Solver& other);

    /// Decides whether it takes part in the coming step, which it does if `wanted`, or has bricks to free.
    void begin_step(bool wanted);
    [[nodiscard]] bool is_due() const { return is_due_; }
    [[nodiscard]] uint32_t step_count() const { return step_; }

    /// Makes the fields fit to be bound before the first step. Their contents are undefined.
    void adopt_fields(const gpu::Commands& commands) const;

    /// Before the barrier that ends a step's uploads.
    void upload(const gpu::Commands& commands, bool any_dye);
    void step(const gpu::Commands& commands, const GridStep& step, const Sources& sources);

    [[nodiscard]] const grid::PressureSolver& pressure() const { return pressure_; }

    [[nodiscard]] bool has_stepped() const { return has_stepped_; }
    [[nodiscard]] const grid::Grid& grid() const { return grid_; }
    [[nodiscard]] grid::Allocator* allocator() const { return allocator_.get(); }
    [[nodiscard]] const gpu::Image& velocity() const { return fields_.velocity; }
    [[nodiscard]] const gpu::Image& scalars() const { return fields_.scalars; }
    [[nodiscard]] const gpu::Buffer& filled_at() const { return filled_at_; }
    [[nodiscard]] const Dye* dye() const { return dye_ ? &*dye_ : nullptr; }
    [[nodiscard]] FieldMap& map() { return map_; }
    [[nodiscard]] const FieldMap& map() const { return map_; }

    void visit_state(gpu::StateVisitor& state);

    /// The contents of one of its sections of a state; empty if there is none.
    [[nodiscard]] std::span<const std::byte> section_in(std::span<const std::byte> state, std::string_view name) const;

protected:
    Solver(gpu::Device& device, const grid::GridShape& shape);

    /// Compiles the kernels that advance() needs. `solids` is a grid::Option.
    virtual void compile(const Needs& needs, unsigned solids) const = 0;

    /// The rest of a step, once the bricks are laid out, the solids are found and the grid is bound.
    virtual void advance(const gpu::Commands& commands, const GridStep& step, const Sources& sources,
                         Fields& fields) = 0;

    /// What carries from step to step beside the grid. Only visited after the first step.
    virtual void visit_own_state(gpu::StateVisitor& /*state*/) {}

    /// Of the gases that have variable density. It is there if `needs().inertia`.
    [[nodiscard]] const gpu::Image& accelerations() const { return accelerations_->field(); }

    [[nodiscard]] bool has_needs() const { return needs_.has_value(); }
    [[nodiscard]] const Needs& needs() const { return *needs_; }
    [[nodiscard]] unsigned solids_option() const { return grid_.allows_solids() ? grid::with_solids : grid::plain; }

    /// Lists the bricks that emitters touch. It must have finished before emit().
    void find_touched(const gpu::Commands& commands, const Sources& sources, gpu::Then then) const;

    /// Runs the emitters on `accelerated` and `scalars`. It overwrites both predictions.
    void emit(const gpu::Commands& commands, const GridStep& step, const Sources& sources) const;

private:
    void lay_out(const gpu::Commands& commands, const GridStep& step);
    void leave_out_resting(const gpu::Commands& commands, const GridStep& step);
    void shift_box(const gpu::Commands& commands);
    void for_each_touched(const gpu::Commands& commands, gpu::Kernel kernel, uint32_t field,
                          gpu::Then then = gpu::Then::wait) const;
    void emit_special(const gpu::Commands& commands, const GridStep& step, const Sources& sources,
                      const SpecialEmitter& special) const;

    grid::Grid grid_;
    grid::PressureSolver pressure_;
    std::unique_ptr<grid::Allocator> allocator_;
    std::unique_ptr<Rescaler> rescaler_;
    Fields fields_;
    gpu::Buffer touched_, filled_at_, shader_jobs_;
    std::optional<Dye> dye_;
    std::optional<OptionalField> accelerations_;
    FieldMap map_;
    std::optional<Needs> needs_;
    Kernels kernels_{};
    uint32_t step_ = 16;       ///< stamps start at 0, which must read as long ago
    uint64_t started_in_ = 0;  ///< the recording that holds its first step, or its restored state
    bool has_stepped_ = false;
    bool has_orphans_ = false;
    bool is_due_ = false;
};

}  // namespace brasa::fluid
