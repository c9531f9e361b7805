// Hands out a pool's bricks on the device: ahead of the gas, and around the emitters.
#pragma once

#include <vector>

#include "grid/grid.hpp"

namespace brasa::grid {

class Allocator {
public:
    /// Of the requests that one brick can make, and the table that merges them.
    static constexpr uint64_t bytes_per_brick = 28 * (sizeof(Newcomer) + 8 * sizeof(uint)) + sizeof(ivec4);

    explicit Allocator(const Grid& grid);

    /// Asks, for the next step, for the bricks of a region that hold the voxels from `low` to `high`.
    void seed(uint32_t region, ivec3 low, ivec3 high, float visibility);

    /// For a kernel that moves some of those seeds once they are uploaded.
    [[nodiscard]] uint32_t seed_count() const { return static_cast<uint32_t>(seeds_.size()); }
    [[nodiscard]] const gpu::Buffer& seeds() const { return seed_buffer_; }

    /// These two go before the barrier that ends a step's uploads; `clear` only in the first step.
    void clear(const gpu::Commands& commands) const;
    void upload_seeds(const gpu::Commands& commands) const;

    /// Bricks that nothing asks for are freed after `linger` steps.
    void allocate(const gpu::Commands& commands, uint32_t linger);

    /// In place of allocate(): waits for the commands, and returns how many bricks that would hold. If the seeds were
    /// too large to count, it is more than the pool's capacity. Give the same seeds again before allocating.
    [[nodiscard]] uint64_t count_wanted(const gpu::Commands& commands, uint32_t linger);

    /// A region's seeds, whether or not the pool could hold them.
    struct Asked {
        double bricks = 0, boxes = 0;
        uint64_t key = 0;  ///< differs if they do
    };
    [[nodiscard]] const Asked& asked_by(uint32_t region) const { return asked_[region]; }
    void forget_seeds();

    /// Finds each live brick's neighbours.
    void link(const gpu::Commands& commands) const;

    /// Goes on from another pool's counts.
    void take_counts(const Allocator& other);

    /// Copies the census to where the host can read it.
    void publish(const gpu::Commands& commands) const;

    /// From the latest published census that the device has finished.
    [[nodiscard]] Census census(uint32_t region) const;

    /// When a new region takes an index.
    void forget(uint32_t region);

    void visit_state(gpu::StateVisitor& state);

private:
    /// Returns the workgroups that it took.
    glm::uvec3 request(const gpu::Commands& commands, uint32_t linger) const;

    const Grid& grid_;
    uint32_t most_seed_requests_;
    uint32_t claim_count_;
    gpu::Buffer seed_buffer_, claims_, newcomers_, admitted_, published_, wanted_;
    gpu::Kernel request_, rank_, assign_, link_;
    std::vector<Seed> seeds_;
    uint32_t seed_requests_ = 0;
    bool seeds_overflow_ = false;
    std::array<Asked, MAX_REGIONS> asked_{};
    std::array<uint32_t, MAX_REGIONS> refused_seeds_{}, refused_now_{};  ///< in all steps so far, and for the next
    std::array<uint32_t, MAX_REGIONS> dropped_before_{};
};

inline void Allocator::visit_state(gpu::StateVisitor& state) {
    state.value("refused seeds", refused_seeds_);
    state.value("dropped before", dropped_before_);
    if (!state.restores()) return;
    state.buffer("census", published_);
    clear(*state.restoring());
}

}  // namespace brasa::grid
