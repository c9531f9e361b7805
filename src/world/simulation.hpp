// Every gas and liquid of a context: which grid each lives in, and stepping them all.
#pragma once

#include <functional>
#include <list>

#include "burning/fuel_beds.hpp"
#include "gas/gas_solver.hpp"
#include "liquid/liquid_solver.hpp"
#include "particles/systems.hpp"
#include "world/census_ring.hpp"
#include "world/schedule.hpp"

namespace brasa::world {

using fluid::Fluid, fluid::GridStep, fluid::Objects, fluid::Solver, fluid::Substep;
using Solvers = std::list<std::unique_ptr<Solver>>;

class Simulation final : public gpu::Stateful {
    static Solver& pointee(const std::unique_ptr<Solver>& solver) { return *solver; }

public:
    /// `on_resize` is called when a pool has been replaced by one of another size. If it throws, the old one stays.
    Simulation(gpu::Device& device, std::function<void()> on_resize);

    Objects& objects() { return objects_; }
    [[nodiscard]] const Objects& objects() const { return objects_; }
    particles::Systems& particles() { return particles_; }
    Schedule& schedule() { return schedule_; }
    burning::FuelBeds& fuel_beds() { return fuel_beds_; }
    [[nodiscard]] auto solvers() const { return std::views::transform(solvers_, pointee); }

    [[nodiscard]] const fluid::Sources& sources() const { return sources_; }

    /// Null for a gas.
    [[nodiscard]] liquid::LiquidSolver* liquid_of(const Fluid& fluid) const { return liquids_[fluid.region]; }

    /// Whether one of its gases carries dye; and whether one does or may come to.
    [[nodiscard]] bool has_dye(const Solver& solver) const;
    [[nodiscard]] bool needs_dye(const Solver& solver) const;

    /// Changes whenever some gas's fields do.
    [[nodiscard]] uint32_t revision() const { return revision_; }

    /// If it needs a new pool, that takes at most `pool_share` of what the host's budget leaves.
    brasa_gas create_gas(const brasa_gas_def& def, double pool_share);
    brasa_liquid create_liquid(const brasa_liquid_def& def, double pool_share);
    void set_liquid(Fluid& fluid, const brasa_liquid_def& def);
    [[nodiscard]] bool needs_new_pool(const brasa_gas_def& def) const;
    void destroy_gas(brasa_gas handle);
    void reset_gas(brasa_gas handle);

    /// As fluid::move_all().
    void move_all(const glm::dvec3& by);
    void set_own_space(Fluid& fluid, std::optional<fluid::OwnSpace> space) noexcept;

    struct Provision {
        gpu::Buffer triangles;
        std::vector<std::pair<Solver*, Solver::Provision>> solvers;
        std::list<burning::FuelBed> fuel_beds;
    };

    /// Makes what the grids lack for the objects as they now are, and changes nothing until commit(). Call them after
    /// any change that may add a need.
    [[nodiscard]] Provision prepare();
    void commit(Provision& provision) noexcept;

    void begin_frame();
    void step(const gpu::Commands& commands, float interval);
    void step_frame(const gpu::Commands& commands, float interval, uint32_t max_steps);
    void warm_up(const gpu::Commands& commands, brasa_gas handle, float seconds);
    void warm_up(const gpu::Commands& commands, particles::System& lone, float seconds);

    /// Brings each solver's map up to date.
    void update_maps(const gpu::Commands& commands);

    /// Binds what the latest step told kernels of the gases and of one grid.
    void bind(const gpu::Commands& commands, const Solver& solver) const;

    /// After that recording was discarded: sends everything again, and restarts what had not begun before it.
    void recover_from(uint64_t recording);

    void visit_state(gpu::StateVisitor& state) override;

    /// Pools first take the sizes that they had, and with `on_wait` so do a liquid's particles.
    void restore(const gpu::Commands& commands, brasa_resource buffer, std::span<const std::byte> mapped);

private:
    Solver& solver_for(const brasa_gas_def& def, uint32_t region, double pool_share);
    [[nodiscard]] Solver* find_pool(int detail) const;
    brasa_gas insert(const brasa_gas_def& def, Solver& solver);
    [[nodiscard]] GridStep plan(const Solver& solver, float dt) const;
    [[nodiscard]] bool has_liquids() const;

    /// Whether some emitter has a colour for it, even one that is off, or some liquid could raise steam in it.
    [[nodiscard]] bool is_offered_dye(const Fluid& fluid) const;

    /// A gas carries dye from the first step in which an emitter or a liquid may give it some, until it is reset.
    void update_dye(Fluid& fluid) const;
    void find_contacts(const Solver& solver, const Substep& substep);
    void step_solvers(const gpu::Commands& commands, const Substep& substep);
    void disown(const Fluid& fluid);
    void reset(Fluid& fluid);

    /// Objects skip that share of their way, and go the rest of it in those steps.
    void take_steps(const gpu::Commands& commands, float seconds, int count, float skipped, bool is_scheduled);
    void step_other_speeds(const gpu::Commands& commands, const Substep& step);
    void whole_step(const gpu::Commands& commands, const Substep& step);

    /// False if no grid has anything to do.
    bool advance_fluids(const Substep& substep);
    void substep(const gpu::Commands& commands, const Substep& substep);
    void upload(const gpu::Commands& commands);
    void publish(const gpu::Commands& commands);

    /// Of the solvers that `is_wanted`.
    template <typename Filter>
    void update_maps(const gpu::Commands& commands, const Filter& is_wanted);

    /// Steps `only`, or else every particle system that no gas has stepped.
    void step_lone_particles(const gpu::Commands& commands, const Substep& step, particles::System* only = nullptr);

    // In pools.cpp.
    void seed_bricks(Fluid& fluid) const;
    void seed_bricks(const Substep& substep);

    /// For a host that can wait: counts what the substep needs, and grows whatever is too small.
    void make_room(const gpu::Commands& commands, const Substep& substep);

    /// For any other, once the seeds are in: goes by what the gases may need until the device has counted again.
    void fit_pools(const gpu::Commands& commands, const Substep& substep);
    bool fit_pool(const gpu::Commands& commands, Solver& pool, const Substep& substep);
    double expect_bricks(const Solver& pool, const Substep& substep);

    void make_room_in_liquids(const gpu::Commands& commands);

    void visit_brick_use(gpu::StateVisitor& state);

    /// To the first of those numbers of bricks that there is memory for. False if there is none.
    bool resize_pool(const gpu::Commands& commands, Solver& pool, std::span<const uint64_t> sizes);

    /// A state may hold the dye of emitters that have since lost their colours, or are gone.
    void provide_dye_for(std::span<const std::byte> state);

    /// Puts a new, empty pool in the place of `pool`, which moves to the end of `aside`.
    Solver& replace_pool(Solver& pool, const grid::GridShape& shape, Solvers& aside);
    void swap_pools(Solver& leaving, Solver& entering, Solvers& aside);

    struct PoolUse {
        uint32_t spare_frames = 0;     ///< in which it was stepped and far too large
        uint32_t was_spare = 0;        ///< whether this is one
        uint32_t most_wanted = 0;      ///< bricks, in those
        uint32_t frames_to_retry = 0;  ///< after it could not grow
    };

    PoolUse& use_of(const grid::GridShape& pool);

    gpu::Device& device_;
    std::function<void()> on_resize_;
    Objects objects_;
    Solvers solvers_;
    std::array<liquid::LiquidSolver*, MAX_REGIONS> liquids_{};  ///< by region
    fluid::Sources sources_;
    particles::Systems particles_{device_, objects_};
    burning::FuelBeds fuel_beds_{device_, objects_};
    Schedule schedule_{objects_, particles_};
    CensusRing censuses_{device_};
    std::array<PoolUse, 3> pool_uses_{};  ///< by grid::pool_index()
    std::array<PoolUse, MAX_REGIONS> liquid_pool_uses_{};
    std::vector<fluid::Contact> contacts_;  ///< of the grid that is being stepped
    double seconds_left_ = 0;               ///< of the call that is being recorded, after this step
    gpu::Buffer region_buffer_, gas_buffer_;
    fluid::SpeedMeter speed_meter_;
    gpu::Image noise_;
    gpu::Kernel make_noise_;
    std::array<Region, MAX_REGIONS> regions_{};
    std::array<GasStep, MAX_REGIONS> gas_steps_{};
    uint32_t regions_used_ = 0;
    uint32_t revision_ = 1;
    bool has_noise_ = false;
};

}  // namespace brasa::world
