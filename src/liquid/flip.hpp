// A liquid: FLIP particles, on a gas solver's grid, solids, emitters and pressure solve.
#pragma once

#include "gas/solver.hpp"
#include "liquid/liquid_data.h"

namespace brasa::liquid {

class Flip final : public gas::Carrier {
public:
    /// The solver owns it.
    Flip(const gas::Solver& solver, const brasa_liquid_def& initial);

    void prepare(unsigned solids) override;
    [[nodiscard]] float longest_step() const override;
    gas::SubstepCounts count_substeps(const gas::Demand& demand, float dt, const brasa_world_def& world) override;
    void make_room(const gpu::Commands& commands, const gas::GridStep& step, const gas::Sources& sources) override;
    void make_room(const gpu::Commands& commands, std::span<const std::byte> state) override;
    void clear(const gpu::Commands& commands, const gpu::Image& marks, const gpu::Image& poured) const override;
    void step(const gpu::Commands& commands, const gas::GridStep& step, const gas::Sources& sources,
              const gas::LentFields& fields) override;
    void visit_state(gpu::StateVisitor& state) override;

    [[nodiscard]] brasa_liquid_status status() const;

    brasa_liquid_def def;

private:
    /// What the passes of one substep need.
    struct Substep {
        const gpu::Commands& commands;
        const gas::LentFields& fields;
        LiquidArgs args;
    };

    void grow(const gpu::Commands& commands, uint64_t particles);
    [[nodiscard]] LiquidArgs describe(const gas::GridStep& step, const gas::Sources& sources, float dt) const;
    void for_each_voxel(const Substep& substep, gpu::Spirv code, unsigned options = grid::plain) const;
    void bind_particles(const Substep& substep) const;
    void start(const Substep& substep) const;
    void sort_and_gather(const Substep& substep) const;
    void find_velocity(const Substep& substep, const grid::Projection& projection) const;
    const gpu::Image& diffuse(const Substep& substep) const;
    void move(const Substep& substep, const gas::Sources& sources) const;
    [[nodiscard]] gpu::Kernel kernel(gpu::Spirv code, unsigned options = grid::plain) const;

    const gas::Solver& solver_;
    const grid::Grid& grid_;
    uint32_t capacity_;
    gpu::Buffer counts_, published_, sorted_, moved_, arrivals_, ranges_, layers_;
    gpu::Image gathered_, contents_, free_surface_;
    bool warned_of_thickness_ = false;
};

/// Null for a gas.
inline Flip* flip_in(const gas::Solver& solver) {
    return static_cast<Flip*>(solver.carrier());
}

inline void Flip::visit_state(gpu::StateVisitor& state) {
    state.buffer("particle counts", counts_);
    state.list("particles", sorted_);
    state.image("particle velocity", gathered_);
    state.image("particle density", contents_);
    if (!state.restores()) return;
    state.buffer("particle counts", published_);
    state.restoring()->fill(arrivals_, 0);
    state.restoring()->adopt(free_surface_);
}

}  // namespace brasa::liquid
