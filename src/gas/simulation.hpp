// Every gas of a context: which grid each lives in, and stepping them all.
#pragma once

#include <list>

#include "gas/solver.hpp"

namespace brasa::gas {

/// The share of the world's brick budget, in MiB, that lets a gas fill its box.
float brick_budget_for(const brasa_gas_def& def);

class Simulation {
public:
    explicit Simulation(gpu::Device& device);

    Objects& objects() { return objects_; }
    [[nodiscard]] const Objects& objects() const { return objects_; }
    [[nodiscard]] const std::list<Solver>& solvers() const { return solvers_; }

    /// Changes whenever some gas's fields do.
    [[nodiscard]] uint32_t revision() const { return step_; }

    brasa_gas create_gas(const brasa_gas_def& def);
    void destroy_gas(brasa_gas handle);

    /// Readies every grid for the objects as they now are. Call after any change that may add a need.
    void provide();

    void step(const gpu::Commands& commands, float interval);

    /// Binds what the latest step told kernels of the gases and of one grid.
    void bind(const gpu::Commands& commands, const Solver& solver) const;

private:
    Solver& solver_for(const brasa_gas_def& def, uint32_t region);
    [[nodiscard]] GridStep plan(const Solver& solver, float dt) const;
    void seed_bricks(const Gas& gas) const;
    void substep(const gpu::Commands& commands, const Substep& substep);
    void end_interval();

    gpu::Device& device_;
    Objects objects_;
    std::list<Solver> solvers_;
    Sources sources_;
    gpu::Buffer region_buffer_, gas_buffer_;
    gpu::Image noise_;
    gpu::Kernel make_noise_;
    std::array<Region, MAX_REGIONS> regions_{};
    std::array<GasStep, MAX_REGIONS> gas_steps_{};
    uint32_t regions_used_ = 0;
    uint32_t step_;
};

}  // namespace brasa::gas
