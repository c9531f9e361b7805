// A liquid: FLIP particles in a dense box.
#pragma once

#include "fluid/solver.hpp"
#include "liquid/liquid_data.h"

namespace brasa::liquid {

constexpr float water_density = 1000;

class LiquidSolver final : public fluid::Solver {
public:
    LiquidSolver(gpu::Device& device, const grid::GridShape& shape, const brasa_liquid_def& initial);

    [[nodiscard]] float longest_step() const override;
    [[nodiscard]] fluid::Demand demand_of(const brasa_emitter_def& emitter, float motion, const fluid::Fluid& liquid,
                                          float dt) const override;
    fluid::SubstepCounts count_substeps(const fluid::Fluid& liquid, const fluid::Demand& demand, float dt,
                                        const brasa_world_def& world) override;

    /// With `on_wait`, and nothing pending: takes the memory that the coming step may need, or that a state needs.
    void make_room(const gpu::Commands& commands, const fluid::GridStep& step, const fluid::Sources& sources);
    void make_room(const gpu::Commands& commands, std::span<const std::byte> state);

    [[nodiscard]] brasa_liquid_status status() const;

    /// Near solids: the pressure, summed over the latest step's inner substeps. Null if there is none.
    [[nodiscard]] const gpu::Buffer* impulses() const { return has_impulses_ ? &impulses_ : nullptr; }

    brasa_liquid_def def;

private:
    /// The grid's fields, by what a liquid uses them for.
    struct Images {
        const gpu::Image &marks, &poured;      ///< from the emitters: where they act, and their velocity
        const gpu::Image &velocity, &scalars;  ///< for the step's results
        std::array<const gpu::Image*, 3> spare;
    };

    /// What the passes of one substep need.
    struct Substep {
        const gpu::Commands& commands;
        Images fields;
        LiquidArgs args;
    };

    void compile(const fluid::Needs& needs, unsigned solids) const override;
    void advance(const gpu::Commands& commands, const fluid::GridStep& step, const fluid::Sources& sources,
                 fluid::Fields& fields) override;
    void visit_own_state(gpu::StateVisitor& state) override;
    void grow(const gpu::Commands& commands, uint64_t particles);
    [[nodiscard]] LiquidArgs describe(const fluid::GridStep& step, const fluid::Sources& sources, float dt) const;
    void for_each_voxel(const Substep& substep, gpu::Spirv code, unsigned options = grid::plain) const;
    void bind_particles(const Substep& substep) const;
    void start(const Substep& substep) const;
    void sort_and_gather(const Substep& substep) const;
    void find_velocity(const Substep& substep, const grid::Projection& projection) const;
    const gpu::Image& diffuse(const Substep& substep) const;
    void move(const Substep& substep, const fluid::Sources& sources) const;
    [[nodiscard]] gpu::Kernel kernel(gpu::Spirv code, unsigned options = grid::plain) const;

    uint32_t capacity_;
    gpu::Buffer counts_, published_, sorted_, moved_, arrivals_, ranges_, layers_, impulses_;
    gpu::Image gathered_, contents_, free_surface_;
    bool has_impulses_ = false;
    bool warned_of_thickness_ = false;
};

}  // namespace brasa::liquid
