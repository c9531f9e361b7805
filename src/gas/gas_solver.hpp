// Fire and smoke: advection, burning and forces, then the projection.
#pragma once

#include "fluid/solver.hpp"

namespace brasa::gas {

class GasSolver final : public fluid::Solver {
public:
    GasSolver(gpu::Device& device, const grid::GridShape& shape) : Solver(device, shape) {}

    [[nodiscard]] std::unique_ptr<Solver> resized(const grid::GridShape& shape) const override;
    [[nodiscard]] float longest_step() const override;
    [[nodiscard]] fluid::Demand demand_of(const brasa_emitter_def& emitter, float motion, const fluid::Fluid& gas,
                                          float dt) const override;
    fluid::SubstepCounts count_substeps(const fluid::Fluid& gas, const fluid::Demand& demand, float dt,
                                        const brasa_world_def& world) override;

private:
    /// For the velocity, then for the scalars. The second are null where the velocity's kernels do the scalars too.
    struct Advection {
        KernelPair predict, correct;
        gpu::Kernel predict_dye = nullptr, correct_dye = nullptr;
        gpu::Kernel add_inertia = nullptr, keep_acceleration = nullptr;
    };

    [[nodiscard]] Advection advection(const fluid::Needs& needs, unsigned solids) const;
    void compile(const fluid::Needs& needs, unsigned solids) const override;
    void advance(const gpu::Commands& commands, const fluid::GridStep& step, const fluid::Sources& sources,
                 fluid::Fields& fields) override;
    void start_advection(const gpu::Commands& commands, const Advection& kernels, const fluid::Fields& fields) const;

    void meet_liquids(const gpu::Commands& commands, const fluid::GridStep& step, const fluid::Fields& fields) const;

    /// Once the scalars have been carried, and while the cells are still those of the step before.
    void carry_dye(const gpu::Commands& commands, const Advection& kernels, const fluid::Fields& fields,
                   const gpu::Image& scratch) const;
};

}  // namespace brasa::gas
