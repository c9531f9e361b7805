// One particle system as the host knows it: its time, how many it bears, and what its kernels are told.
#pragma once

#include "fluid/objects.hpp"
#include "particles/ring.hpp"

namespace brasa::particles {

using fluid::Fluid, fluid::Objects, fluid::Substep;

class System {
public:
    System(gpu::Device& device, const brasa_particles_def& def);

    [[nodiscard]] const brasa_particles_def& def() const { return placed_.def; }
    [[nodiscard]] brasa_particles_def& def() { return placed_.def; }
    [[nodiscard]] const Ring& ring() const { return ring_; }
    [[nodiscard]] Ring& ring() { return ring_; }

    /// Room for what one kernel is told of it: a ParticleStep, or how to draw it.
    [[nodiscard]] const gpu::Buffer& parameters() const { return parameters_; }

    /// The slots that may hold a live particle.
    [[nodiscard]] uint32_t slot_count() const { return alive_for_ > 0 ? ring_.used() : 0; }
    [[nodiscard]] uint64_t born() const { return born_; }

    /// To be added to the particles' positions.
    [[nodiscard]] vec3 shift() const { return shift_; }

    /// Gives the ring the size that the def asks for.
    void fit_ring();

    void reset();
    void teleport() { placed_.before = grid::pose_of(def()); }
    void move(const glm::dvec3& by);
    void recover_from(uint64_t recording);

    /// Whether any may be born in the next `dt` seconds.
    [[nodiscard]] bool bears(float dt) const { return bursts(dt) || stream_seconds(dt) > 0; }
    [[nodiscard]] bool is_busy(float dt) const { return slot_count() > 0 || bears(dt); }

    /// The space that its shape sweeps.
    [[nodiscard]] Shape sweep(const Substep& substep) const;

    /// Among a step's uploads: counts the births, which it returns, and sends the parameters. `gas` may be null.
    uint32_t begin_step(const gpu::Commands& commands, const Objects& objects, const Fluid* gas, const Substep& substep,
                        uint32_t collider_count);

    /// After each step, busy or not.
    void grow_older(float dt, uint64_t recording);

    void visit_state(gpu::StateVisitor& state, uint32_t slot);

    float speed = 1;  ///< of one with no target

private:
    [[nodiscard]] bool bursts(float dt) const;
    [[nodiscard]] double stream_seconds(float dt) const;
    Births count_births(float dt);

    fluid::Placed<brasa_particles_def> placed_;
    Ring ring_;
    gpu::Buffer parameters_;
    uint64_t born_ = 0;
    double owed_ = 0;       ///< the part of a particle that the stream has built up
    double alive_for_ = 0;  ///< seconds until the last one is sure to have died
    vec3 shift_{}, last_shift_{};
    uint64_t shifted_in_ = 0;  ///< the recording that applied `last_shift_`
};

}  // namespace brasa::particles
