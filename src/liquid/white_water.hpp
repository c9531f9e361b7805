// A liquid's spray, foam and bubbles.
#pragma once

#include "brasa/brasa_particles.h"
#include "liquid/passes.hpp"

namespace brasa::liquid {

class WhiteWater {
public:
    /// That of its section in a saved state.
    static constexpr const char* name = "white water";

    explicit WhiteWater(const grid::Grid& grid);

    [[nodiscard]] const gpu::Buffer& buffer() const { return flecks_; }
    [[nodiscard]] bool has_started() const { return started_in_.has_value(); }

    /// Leaves none.
    void start(const gpu::Commands& commands);

    /// If it started in that recording or a later one, it starts anew.
    void forget_start_from(uint64_t recording);

    /// After a substep's sort, with the liquid's velocity, contents and arrivals bound.
    void fly(const Passes& passes, FlightArgs args) const;

    brasa_particle_storage list(const gpu::Commands& commands, gpu::Device& device, ListArgs args);

    void visit_state(gpu::StateVisitor& state);

private:
    uint32_t capacity_;
    gpu::Buffer flecks_, listed_;
    std::optional<uint64_t> started_in_;
};

}  // namespace brasa::liquid
