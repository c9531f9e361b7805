#include "preview/state_cache.hpp"

#include <algorithm>

#include "host/checkpoint.hpp"

namespace brasa::studio {

void StateCache::keep(host::Runner& runner) {
    const host::TakenState taken = host::take_state(runner, 0);
    const std::span<const std::byte> packed = taken.pack();
    states_[taken.position.frame] = {taken.position, {packed.begin(), packed.end()}};
    thin_out();
}

/// Each time, the one that is nearest to the one before it goes.
void StateCache::thin_out() {
    constexpr size_t most_bytes = size_t{1} << 30U;
    for (;;) {
        size_t bytes = 0;
        int before = std::numeric_limits<int>::min() / 2;
        std::pair nearest(std::numeric_limits<int>::max(), 0);
        for (const auto& [frame, state] : states_) {
            bytes += state.bytes.size();
            nearest = std::min(nearest, {frame - std::exchange(before, frame), frame});
        }
        if (bytes <= most_bytes) return;
        states_.erase(nearest.second);
    }
}

std::optional<int> StateCache::frame_before(int frame) const {
    const auto after = states_.upper_bound(frame);
    return after == states_.begin() ? std::nullopt : std::optional(std::prev(after)->first);
}

void StateCache::restore(host::Runner& runner, int frame) const {
    const State& state = states_.at(frame);
    const host::HostBuffer buffer(runner.device(), state.bytes.size(), BRASA_BUFFER_STAGING);
    std::ranges::copy(state.bytes, buffer.bytes().begin());
    check(host::restore_state(runner, state.position, buffer));
}

void StateCache::forget_after(double time) {
    std::erase_if(states_, [&](const auto& kept) { return kept.second.position.time() > time; });
}

}  // namespace brasa::studio
