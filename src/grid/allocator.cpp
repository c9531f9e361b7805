#include "grid/allocator.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "library_kernels.hpp"

namespace brasa::grid {
namespace {

constexpr size_t most_seeds = 8192;
constexpr uint32_t group_size = 256;

// Emitters that overlap ask for the same bricks, so even a small pool takes many requests.
constexpr uint32_t spare_seed_requests = 16384;

double volume(ivec3 size) {
    return static_cast<double>(size.x) * size.y * size.z;
}

}  // namespace

Allocator::Allocator(const Grid& grid)
    : grid_(grid),
      most_seed_requests_(2 * grid.shape().capacity + spare_seed_requests),
      claim_count_(std::bit_ceil(2 * (26 * grid.shape().capacity + most_seed_requests_))),
      seed_buffer_(grid.device(), gpu::scratch("seeds"), sizeof(Seed) * most_seeds),
      claims_(grid.device(), gpu::persistent("brick claims"), sizeof(uint) * 2 * claim_count_),
      newcomers_(grid.device(), gpu::persistent("new bricks"),
                 sizeof(uvec4) + sizeof(Newcomer) * (26 * grid.shape().capacity + most_seed_requests_)),
      admitted_(grid.device(), gpu::scratch("admitted bricks"), sizeof(ivec4) * grid.shape().capacity),
      published_(grid.device(), gpu::persistent("published census"), grid.census().size(), BRASA_BUFFER_READ_BACK),
      request_(grid.kernel(spirv::allocate_request)),
      rank_(grid.kernel(spirv::allocate_rank)),
      assign_(grid.kernel(spirv::allocate_assign)),
      link_(grid.kernel(spirv::link_bricks)) {
    if (grid.device().def().on_wait != nullptr) {
        wanted_ = gpu::Buffer(grid.device(), gpu::scratch("wanted bricks"), sizeof(uvec4), BRASA_BUFFER_READ_BACK);
    }
    seeds_.reserve(most_seeds);
}

void Allocator::seed(uint32_t region, ivec3 low, ivec3 high, float visibility) {
    low >>= 4;
    ivec3 size = (high >> 4) - low + 1;
    Asked& asked = asked_[region];
    asked.bricks += volume(size);
    ++asked.boxes;
    for (const int part : {low.x, low.y, low.z, size.x, size.y, size.z})
        asked.key = asked.key * 1000003 + static_cast<uint32_t>(part);
    // An emitter far larger than the pool keeps its middle; the device then drops more, and counts them.
    while (volume(size) > 2.0 * grid_.shape().capacity) {
        const int axis = size.x >= size.y && size.x >= size.z ? 0 : 1 + static_cast<int>(size.z > size.y);
        low[axis] += size[axis] / 4;
        size[axis] = (size[axis] + 1) / 2;
        seeds_overflow_ = true;
    }
    const auto requests = static_cast<uint32_t>(volume(size));
    if (seeds_.size() == most_seeds || seed_requests_ + requests > most_seed_requests_) {
        refused_now_[region] += requests;
        seeds_overflow_ = seeds_overflow_ || seeds_.size() < most_seeds;
        return;
    }
    seeds_.push_back({low, region, size, seed_requests_, visibility});
    seed_requests_ += requests;
}

void Allocator::clear(const gpu::Commands& commands) const {
    commands.fill(claims_, 0);
    commands.fill(newcomers_, 0, sizeof(uvec4));
}

void Allocator::upload_seeds(const gpu::Commands& commands) const {
    commands.upload_items(seed_buffer_, seeds_);
}

glm::uvec3 Allocator::request(const gpu::Commands& commands, uint32_t linger) const {
    using gpu::buffer;
    commands.bind({buffer(0, grid_.census()), buffer(1, seed_buffer_), buffer(2, claims_), buffer(3, newcomers_),
                   buffer(4, admitted_)});
    commands.push(AllocateArgs{static_cast<uint32_t>(seeds_.size()), seed_requests_, claim_count_ - 1, linger},
                  PASS_ARGS_OFFSET);
    const glm::uvec3 groups{gpu::groups_for(27 * grid_.shape().capacity + seed_requests_, group_size), 1, 1};
    commands.dispatch(request_, groups);
    return groups;
}

void Allocator::forget_seeds() {
    seeds_.clear();
    seed_requests_ = 0;
    seeds_overflow_ = false;
    refused_now_ = {};
    asked_ = {};
}

void Allocator::link(const gpu::Commands& commands) const {
    commands.dispatch(link_, {gpu::groups_for(27 * grid_.shape().capacity, group_size), 1, 1},
                      gpu::Then::wait_for_counts);
}

void Allocator::allocate(const gpu::Commands& commands, uint32_t linger) {
    commands.dispatch(rank_, request(commands, linger));
    commands.dispatch(assign_, {1, 1, 1});
    link(commands);
    std::ranges::transform(refused_seeds_, refused_now_, refused_seeds_.begin(), std::plus());
    forget_seeds();
}

uint64_t Allocator::count_wanted(const gpu::Commands& commands, uint32_t linger) {
    request(commands, linger);
    commands.full_barrier();
    commands.read_back(newcomers_, wanted_);
    commands.wait();
    // The bricks that exist and are needed, and the newcomers.
    const auto counts = *static_cast<const uvec4*>(wanted_.mapped());
    const double asked = std::min<double>(std::ranges::max(asked_, {}, &Asked::bricks).bricks, grid_.shape().most());
    const auto least = static_cast<uint64_t>(seeds_overflow_ ? std::max(2.0 * grid_.shape().capacity, asked) : 0);
    forget_seeds();
    return std::max<uint64_t>(counts.x + counts.y, least);
}

void Allocator::take_counts(const Allocator& other) {
    refused_seeds_ = other.refused_seeds_;
    dropped_before_ = other.dropped_before_;
    std::memcpy(published_.mapped(), other.published_.mapped(), published_.size());
}

void Allocator::publish(const gpu::Commands& commands) const {
    commands.read_back(grid_.census(), published_);
}

Census Allocator::census(uint32_t region) const {
    Census counted = static_cast<const Census*>(published_.mapped())[region];
    counted.dropped += refused_seeds_[region] - dropped_before_[region];
    return counted;
}

void Allocator::forget(uint32_t region) {
    refused_seeds_[region] = 0;
    dropped_before_[region] = static_cast<const Census*>(published_.mapped())[region].dropped;
}

}  // namespace brasa::grid
