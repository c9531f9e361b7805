// Makes a velocity field incompressible: warm-started multigrid, inside conjugate residuals where solids or a
// liquid need more than one cycle.
#pragma once

#include "grid/grid.hpp"

namespace brasa::grid {

struct Projection {
    uint32_t cycles = 1;      ///< more than one must have been prepared for
    int longest_side = 1;     ///< the bricks along the largest connected region, roughly
    bool any_sealed = false;  ///< whether some region has six walls
    uint32_t first_region = 0;
    uint32_t region_count = 1;
};

class PressureSolver {
public:
    static constexpr uint64_t bytes_per_brick =
        sizeof(float) * (2 * BRICK_VOXELS + 4 * COARSE_CELLS + FINISHED_CELLS + 4);
    static constexpr uint64_t search_bytes_per_brick = sizeof(float) * 3 * BRICK_VOXELS;

    explicit PressureSolver(const Grid& grid);

    struct Kernels {
        gpu::Kernel shift, classify, residual, sum_residual, balance, coarsest, ascend, smooth, gradient;
        std::array<gpu::Kernel, 3> descend;  ///< from each coarse level
        gpu::Kernel propose, products, choose_step, take_step;
    };

    struct Provision {
        Kernels kernels;
        gpu::Buffer proposal, directions;  ///< if they are new
    };

    /// Makes what is missing, and changes nothing until commit(). `solids` is an Option.
    [[nodiscard]] Provision prepare(unsigned solids, bool many_cycles) const;
    void commit(Provision& provision) noexcept;

    /// After a dense box has moved.
    void shift(const gpu::Commands& commands);

    // The next two read sampled image 1: the free surface of a liquid, and any 3D image for a gas.

    /// Brings the cells up to date with the bricks, boxes and solids.
    void classify(const gpu::Commands& commands, bool colliders_changed, gpu::Then then = gpu::Then::wait) const;

    /// In m/s, brick by brick, as the last projection left it.
    [[nodiscard]] const gpu::Buffer& pressure() const { return pressure_; }

    /// The w of `velocity` is the divergence that is wanted, in m/s. In a gas this ends the step, and the barrier after
    /// it is the caller's.
    void project(const gpu::Commands& commands, const Projection& how, const gpu::Image& velocity,
                 const gpu::Image& projected, gpu::Then then) const;

    void visit_state(gpu::StateVisitor& state);

private:
    void find_residual(const gpu::Commands& commands, const Projection& how, PressureArgs args) const;
    void solve_coarse_levels(const gpu::Commands& commands, const Projection& how) const;
    void search(const gpu::Commands& commands, const Projection& how, PressureArgs args) const;

    const Grid& grid_;
    gpu::Buffer pressure_, residuals_, coarse_residuals_, corrections_, conductances_, totals_, proposal_, directions_;
    Kernels kernels_{};
};

inline void PressureSolver::visit_state(gpu::StateVisitor& state) {
    state.buffer("pressure", pressure_);
    state.buffer("conductances", conductances_);
}

}  // namespace brasa::grid
