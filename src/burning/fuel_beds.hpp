// Every collider of a context that can burn, and the passes that trade heat and fuel between them and the gas.
#pragma once

#include <list>

#include "burning/fuel_bed.hpp"
#include "fluid/solver.hpp"

namespace brasa::burning {

class FuelBeds {
public:
    FuelBeds(gpu::Device& device, const fluid::Objects& objects) : device_(device), objects_(objects) {}

    [[nodiscard]] const std::list<FuelBed>& all() const { return beds_; }

    /// Null if it has never had fuel.
    [[nodiscard]] FuelBed* find(brasa_collider collider);

    /// The beds that colliders lack as they now are, with their kernels compiled. Nothing changes until commit().
    /// A state that is about to be restored also needs those of colliders that once had fuel.
    [[nodiscard]] std::list<FuelBed> prepare(std::span<const std::byte> state = {});
    void commit(std::list<FuelBed>& made) noexcept;

    /// Drops those whose collider is gone, or has another shape.
    void prune() noexcept;

    /// For a gas that is reset or destroyed. Its flames go out at the next begin_step().
    void disown(const fluid::Fluid& gas);
    void begin_step(const gpu::Commands& commands);

    void refuel_those_of(const fluid::Fluid& gas);
    void recover_from(uint64_t recording);

    /// Whether any trades with a fluid of that solver in the substep.
    [[nodiscard]] bool samples(const fluid::Solver& solver, const fluid::Substep& substep) const;

    /// After the solver's step, with its map current and the step's regions, gases and noise bound.
    void step(const gpu::Commands& commands, const fluid::Solver& solver, const fluid::Substep& substep);

    /// After a barrier.
    void publish(const gpu::Commands& commands) const;

    void visit_state(gpu::StateVisitor& state);

private:
    [[nodiscard]] bool reaches(const fluid::Fluid& fluid, const brasa_collider_def& def) const;

    /// One of the solver's fluids that reaches it in the substep; null if none does.
    [[nodiscard]] const fluid::Fluid* partner_of(const FuelBed& bed, const fluid::Solver& solver,
                                                 const fluid::Substep& substep) const;

    gpu::Device& device_;
    const fluid::Objects& objects_;
    std::list<FuelBed> beds_;  ///< in the order of their colliders' slots
};

}  // namespace brasa::burning
