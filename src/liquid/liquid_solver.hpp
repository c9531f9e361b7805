// A liquid: FLIP particles in a dense box, or in a pool of bricks of its own.
#pragma once

#include "fluid/solver.hpp"
#include "liquid/particle_store.hpp"
#include "liquid/white_water.hpp"

namespace brasa::liquid {

constexpr float water_density = 1000;

class LiquidSolver final : public fluid::Solver {
public:
    /// What a brick of a pool can come to cost beyond a gas's, with its particles.
    static double own_bytes_per_brick(const brasa_liquid_def& def);

    /// It has no particles until provide() or take_over().
    LiquidSolver(gpu::Device& device, const grid::GridShape& shape, const brasa_liquid_def& initial);

    /// As ParticleStore::budget().
    void provide(bool grows) { particles_.budget(grid().shape(), def_.particle_budget, grows); }

    [[nodiscard]] const brasa_liquid_def& def() const { return def_; }

    /// It may allocate and compile. If it throws, the def is as it was.
    void set(const brasa_liquid_def& def);

    [[nodiscard]] std::unique_ptr<Solver> resized(const grid::GridShape& shape) const override;
    bool take_over(const gpu::Commands& commands, Solver& other) override;
    void forget_steps_from(uint64_t recording) override;

    [[nodiscard]] float longest_step() const override;
    [[nodiscard]] fluid::Demand demand_of(const brasa_emitter_def& emitter, float motion, const fluid::Fluid& liquid,
                                          float dt) const override;
    fluid::SubstepCounts count_substeps(const fluid::Fluid& liquid, const fluid::Demand& demand, float dt,
                                        const brasa_world_def& world) override;

    /// As ParticleStore's.
    bool make_room(const gpu::Commands& commands, const fluid::Fluid& liquid, const fluid::Sources& sources) {
        return particles_.make_room(commands, liquid, sources);
    }
    void make_room(const gpu::Commands& commands, std::span<const std::byte> state);

    [[nodiscard]] brasa_liquid_status status() const;

    /// `origin` is the lattice's.
    brasa_particle_storage list_white_water(const gpu::Commands& commands, vec3 origin);

    /// Near solids: the pressure, summed over the latest step's inner substeps. Null if there is none.
    [[nodiscard]] const gpu::Buffer* impulses() const { return has_impulses_ ? &impulses_ : nullptr; }

private:
    /// The grid's fields, by what a liquid uses them for.
    struct Images {
        const gpu::Image &marks, &poured;      ///< from the emitters: where they act, and their velocity
        const gpu::Image &velocity, &scalars;  ///< for the step's results
        std::array<const gpu::Image*, 3> spare;
    };

    /// What the passes of one substep need.
    struct Substep : Passes {
        Images fields;
        LiquidArgs args;
        AccelerateArgs forces;
        float diffusion;
    };

    void compile(const fluid::Needs& needs, unsigned solids) const override;
    void compile(const brasa_liquid_def& def, unsigned solids) const;
    void advance(const gpu::Commands& commands, const fluid::GridStep& step, const fluid::Sources& sources,
                 fluid::Fields& fields) override;
    void visit_own_state(gpu::StateVisitor& state) override;
    [[nodiscard]] Substep describe(const Passes& passes, const Images& images, const fluid::GridStep& step,
                                   const fluid::Sources& sources) const;
    void bind_particles(const Substep& substep) const;
    void start(const Substep& substep, bool is_new);
    void sort_and_gather(const Substep& substep) const;
    void find_velocity(const Substep& substep, const grid::Projection& projection) const;
    void project(const Substep& substep, const grid::Projection& projection, size_t from, uint32_t impulses) const;
    void move(const Substep& substep, const fluid::Sources& sources, bool solids_moved) const;
    void shape_surface(const Substep& substep, const fluid::GridStep& step) const;

    brasa_liquid_def def_;
    ParticleStore particles_;
    std::optional<WhiteWater> white_water_;  ///< from when it first has foam
    gpu::Buffer arrivals_, ranges_, layers_, impulses_;
    gpu::Image gathered_, contents_, free_surface_;
    bool has_impulses_ = false;
    bool warned_of_thickness_ = false;
};

}  // namespace brasa::liquid
