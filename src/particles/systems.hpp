// Every particle system of a context, and the passes that step them.
#pragma once

#include "fluid/sources.hpp"
#include "particles/system.hpp"

namespace brasa::particles {

class Systems {
public:
    Systems(gpu::Device& device, Objects& objects) : device_(device), objects_(objects) {}

    [[nodiscard]] SlotMap<brasa_particles, System>& all() { return systems_; }
    [[nodiscard]] const SlotMap<brasa_particles, System>& all() const { return systems_; }

    brasa_particles create(const brasa_particles_def& def);
    void destroy(brasa_particles handle);

    /// Null if it has no target, or has outlived it.
    [[nodiscard]] const Fluid* gas_of(const System& system) const { return objects_.fluids.find(system.def().target); }

    /// System::slot_count(), or 0 once its gas is gone.
    [[nodiscard]] uint32_t slot_count(const System& system) const;

    /// Compiles and allocates what the systems and their gases need as they now are.
    void provide();

    void reset_those_of(const Fluid& gas);
    void teleport_those_of(const Fluid& gas);
    void end_interval();
    void move_all(const glm::dvec3& by);
    void recover_from(uint64_t recording);

    /// Before a substep's uploads, and after the barrier that ends them: asks for the bricks that trails need.
    void seed_bricks(const Substep& substep);
    void place_seeds(const gpu::Commands& commands) const;

    /// These two choose the systems for the next step(). The first takes those of the gases in a substep. The second
    /// takes `only`, or else all that have no target or whose gas skips, and says whether any has work for the device.
    void choose_with_gases(const Substep& substep);
    bool choose_lone(const Substep& step, System* only = nullptr);

    /// Whether a chosen system has work in one of its gases.
    [[nodiscard]] bool samples(const fluid::Solver& solver) const;

    /// If they have work, the sources must have been placed, and the maps that they sample be current.
    void step(const gpu::Commands& commands, const fluid::Sources& sources);

    /// Allocates for the rings of a state that is about to be restored.
    void expect(std::span<const std::byte> state);
    void visit_state(gpu::StateVisitor& state);

private:
    struct Chosen {
        System* system;
        const Fluid* gas;
        Substep substep;
        bool is_busy;
        uint32_t births = 0;
    };

    struct Seeding {
        const System* system;
        TrailSeedArgs args;
    };

    void choose(System& system, const Substep& substep);
    [[nodiscard]] auto busy() const { return std::views::filter(std::span(chosen_), &Chosen::is_busy); }
    void survey_flames(const gpu::Commands& commands) const;
    void dispatch(const gpu::Commands& commands, const Chosen& chosen, gpu::Spirv kernel, uint32_t threads) const;

    gpu::Device& device_;
    Objects& objects_;
    SlotMap<brasa_particles, System> systems_{"particle system", BRASA_MAX_PARTICLE_SYSTEMS};
    std::vector<Chosen> chosen_;
    std::vector<Seeding> seedings_;
    gpu::Buffer flames_;
};

}  // namespace brasa::particles
