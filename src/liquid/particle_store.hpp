// The buffers of a liquid's particles, and how large they are.
#pragma once

#include "fluid/sources.hpp"
#include "grid/grid.hpp"
#include "liquid/liquid_data.h"

namespace brasa::liquid {

class ParticleStore {
public:
    /// It has no room until budget().
    explicit ParticleStore(gpu::Device& device);

    /// Takes the room for that share of the grid's most voxels: now, or if it `grows`, as it needs it.
    void budget(const grid::GridShape& shape, float share, bool grows);

    /// Takes the memory that the coming step may need, as far as this host lets it. True if the particles were copied.
    bool make_room(const gpu::Commands& commands, const fluid::Fluid& liquid, const fluid::Sources& sources);

    /// The same for a state's section of particles.
    void make_room(const gpu::Commands& commands, const grid::GridShape& shape, size_t bytes);

    [[nodiscard]] uint32_t capacity() const { return static_cast<uint32_t>(sorted_.size() / sizeof(Particle)); }
    [[nodiscard]] const gpu::Buffer& counts() const { return counts_; }

    /// Of a step that the device has finished.
    [[nodiscard]] ParticleCounts published() const { return *static_cast<const ParticleCounts*>(published_.mapped()); }

    /// In sorting.glsl's slots.
    void bind(const gpu::Commands& commands) const;
    void publish(const gpu::Commands& commands) const;
    void visit_state(gpu::StateVisitor& state, bool is_pooled);

private:
    [[nodiscard]] uint64_t most_for(const gpu::Commands& commands, const grid::GridShape& shape) const;
    void resize(uint64_t particles, const gpu::Commands* copies);

    gpu::Device* device_;
    gpu::Buffer counts_, published_, sorted_, moved_;
    uint64_t budget_ = 0;
    double unheard_ = 0;  ///< about as many as emitters may have added since the published count
    uint64_t frame_ = 0;  ///< in which that was last added to
};

}  // namespace brasa::liquid
