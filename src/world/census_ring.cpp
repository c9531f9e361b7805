#include "world/census_ring.hpp"

#include "fluid/solver.hpp"

namespace brasa::world {

CensusRing::CensusRing(gpu::Device& device)
    : device_(device), ring_(device, gpu::persistent("censuses"), frames * sizeof(Frame), BRASA_BUFFER_READ_BACK) {}

void CensusRing::publish(const gpu::Commands& commands, const fluid::Objects& objects) {
    std::array<const fluid::Fluid*, pools> last_of_pool{};
    for (const fluid::Fluid& gas : objects.fluids.all()) {
        if (!uses_bricks(gas.def) || gas.born_at == NOBODY) continue;
        sent_[current_][gas.region] = {.mark = gas.brick_use.mark(gas.age), .born_at = gas.born_at};
        if (!gas.is_liquid()) last_of_pool[grid::pool_index(gas.def.detail)] = &gas;
    }
    for (size_t pool = 0; pool < pools; ++pool) {
        const fluid::Fluid* last = last_of_pool[pool];
        if (last == nullptr) continue;
        commands.read_back(last->solver->grid().census().handle(), ring_.handle(),
                           {.target_offset = current_ * sizeof(Frame) + pool * sizeof(Frame::value_type),
                            .bytes = sizeof(Census) * (last->region + 1)});
        is_used_ = true;
    }
    // A liquid's count goes over what the pool of detail 1 says of its region.
    for (const fluid::Fluid& liquid : objects.fluids.all()) {
        if (!liquid.is_liquid() || has_box(liquid.def) || liquid.born_at == NOBODY) continue;
        const uint64_t offset = sizeof(Census) * liquid.region;
        commands.full_barrier();
        commands.read_back(liquid.solver->grid().census().handle(), ring_.handle(),
                           {offset, current_ * sizeof(Frame) + offset, sizeof(Census)});
        is_used_ = true;
    }
}

void CensusRing::begin_frame(fluid::Objects& objects) {
    current_ = (current_ + 1) % frames;
    const uint32_t due = (current_ + frames - std::max(device_.def().frames_in_flight, 1U)) % frames;
    for (fluid::Fluid& gas : objects.fluids.all()) {
        const Sent& sent = sent_[due][gas.region];
        if (gas.born_at == NOBODY || sent.born_at != gas.born_at || !uses_bricks(gas.def)) continue;
        const Frame* ring = sent.is_restored != 0 ? restored_.data() : static_cast<const Frame*>(ring_.mapped());
        const Census& census = ring[due][grid::pool_index(gas.def.detail)][gas.region];
        gas.turn.extent = std::nullopt;
        if (census.live > 0) gas.turn.extent = {census.low * gas.coarseness(), census.end * gas.coarseness()};
        gas.brick_use.count(census.live, sent.mark, gas.age);
    }
    sent_[due].fill({});
    sent_[current_].fill({});
}

void CensusRing::forget() {
    for (auto& frame : sent_) frame.fill({});
}

bool CensusRing::visit_state(gpu::StateVisitor& state) {
    state.enter("censuses", 0);
    const bool is_there = state.has("frame", is_used_);
    if (state.restores()) {
        is_used_ = is_there;
        forget();
    }
    if (!is_there) return false;
    state.value("frame", current_);
    state.value("gases", sent_);
    state.buffer("counts", ring_);
    if (!state.restores()) return true;
    current_ %= frames;
    restored_.resize(frames);
    state.values("counts", std::span(restored_));
    for (auto& frame : sent_) {
        for (Sent& sent : frame) sent.is_restored = 1;
    }
    return true;
}

}  // namespace brasa::world
