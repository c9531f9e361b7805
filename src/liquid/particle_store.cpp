#include "liquid/particle_store.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "fluid/solver.hpp"

namespace brasa::liquid {
namespace {

uint64_t most_particles(const gpu::Device& device) {
    return std::min<uint64_t>(uint64_t{65535} * PARTICLE_GROUP, device.backend().max_buffer_bytes / sizeof(Particle));
}

uint64_t particles_to_fill(const grid::GridShape& shape) {
    const glm::u64vec3 box(shape.box);
    return PARTICLES_PER_VOXEL * (shape.pooled ? uint64_t{BRICK_VOXELS} * shape.most() : box.x * box.y * box.z);
}

/// At most, each emitter fills the box around it in each substep. Under a liquid that is there, it adds nothing.
double most_emitted(const fluid::Fluid& liquid, const fluid::Sources& sources) {
    const Region region = liquid.region_at(0, 0);
    const auto in_box = [&](vec3 place, double margin) {
        return glm::clamp((glm::dvec3(place) - liquid.origin) / static_cast<double>(region.voxel_size) + margin,
                          glm::dvec3(region.box_min), glm::dvec3(region.box_end));
    };
    double most = 0;
    for (const Emitter& emitter : sources.emitters()) {
        if (!liquid.meets(emitter.shape)) continue;
        const glm::dvec3 sides = in_box(emitter.shape.high, 2) - in_box(emitter.shape.low, -2);
        const double fills =
            emitter.liquid_marks.y * static_cast<double>(liquid.pace.inner + 1) + emitter.liquid_marks.z;
        most += PARTICLES_PER_VOXEL * sides.x * sides.y * sides.z * fills;
    }
    return most;
}

}  // namespace

ParticleStore::ParticleStore(gpu::Device& device)
    : device_(&device),
      counts_(device, gpu::persistent("particle counts"), sizeof(ParticleCounts)),
      published_(device, gpu::persistent("published particle counts"), sizeof(ParticleCounts), BRASA_BUFFER_READ_BACK) {
}

void ParticleStore::budget(const grid::GridShape& shape, float share, bool grows) {
    const auto wanted = static_cast<uint64_t>(std::ceil(static_cast<double>(particles_to_fill(shape)) * share));
    const uint64_t most = most_particles(*device_);
    if (wanted > most && !shape.pooled) {
        fail(BRASA_ERROR_LIMIT, "a particle_budget of {} is {} particles in this box, and {} holds {}", share, wanted,
             device_->name(), most);
    }
    budget_ = std::min(wanted, most);
    resize(grows ? 1 : budget_, nullptr);
}

void ParticleStore::resize(uint64_t particles, const gpu::Commands* copies) {
    gpu::Buffer sorted(*device_, gpu::persistent("particles"), sizeof(Particle) * particles);
    gpu::Buffer moved(*device_, gpu::scratch("moved particles"), sorted.size());
    if (copies != nullptr) {
        copies->full_barrier();
        copies->copy(sorted_, sorted);
        copies->full_barrier();
        if (copies->can_wait()) copies->wait();
    }
    sorted_ = std::move(sorted);
    moved_ = std::move(moved);
}

uint64_t ParticleStore::most_for(const gpu::Commands& commands, const grid::GridShape& shape) const {
    if (!commands.can_wait()) return budget_;
    return std::min(shape.pooled ? UINT64_MAX : particles_to_fill(shape), most_particles(*device_));
}

bool ParticleStore::make_room(const gpu::Commands& commands, const fluid::Fluid& liquid,
                              const fluid::Sources& sources) {
    const auto limit = static_cast<double>(most_for(commands, liquid.solver->grid().shape()));
    if (limit <= capacity()) return false;
    // A count comes some frames late in a game.
    constexpr double kept_each_frame = 0.93;
    const uint64_t frame = device_->memory().frame();
    if (std::exchange(frame_, frame) != frame) unheard_ *= kept_each_frame;
    unheard_ = (commands.can_wait() ? 0 : unheard_) + most_emitted(liquid, sources);
    const bool has_any = liquid.solver->has_stepped();
    const double most = (has_any ? published().sorted : 0) + (commands.can_wait() ? 1 : 1.5) * unheard_;
    if (most <= capacity()) return false;
    try {
        resize(static_cast<uint64_t>(std::min(1.25 * most, limit)), has_any ? &commands : nullptr);
        return has_any;
    } catch (const Error& error) {
        // The step may need less. If it does not, its status says so.
        if (error.code() != BRASA_ERROR_LIMIT && error.code() != BRASA_ERROR_OUT_OF_MEMORY) throw;
        return false;
    }
}

void ParticleStore::make_room(const gpu::Commands& commands, const grid::GridShape& shape, size_t bytes) {
    const uint64_t saved = bytes / sizeof(Particle);
    // The state may yet be refused, so what is here is kept.
    if (saved > capacity() && saved <= most_for(commands, shape)) resize(saved, &commands);
}

void ParticleStore::bind(const gpu::Commands& commands) const {
    commands.bind({gpu::buffer(0, counts_), gpu::buffer(1, sorted_), gpu::buffer(2, moved_)});
}

void ParticleStore::publish(const gpu::Commands& commands) const {
    commands.full_barrier();
    commands.read_back(counts_, published_);
    commands.full_barrier();
}

void ParticleStore::visit_state(gpu::StateVisitor& state, bool is_pooled) {
    state.buffer("particle counts", counts_);
    state.list("particles", sorted_);
    if (is_pooled) state.value("particles unheard of", unheard_);
    if (!state.restores()) return;
    state.buffer("particle counts", published_);
    state.restoring()->read_back(published_.handle(), 0, published_.size());
}

}  // namespace brasa::liquid
