#include "world/extents.hpp"

#include <bit>

#include "fluid/solver.hpp"

namespace brasa::world {
namespace {

size_t pool_of(const fluid::Fluid& gas) {
    return static_cast<size_t>(std::countr_zero(static_cast<uint32_t>(gas.def.detail)));
}

}  // namespace

Extents::Extents(gpu::Device& device)
    : device_(device), ring_(device, gpu::scratch("extents"), frames * sizeof(Frame), BRASA_BUFFER_READ_BACK) {}

void Extents::publish(const gpu::Commands& commands, const fluid::Objects& objects) {
    const uint64_t frame = device_.memory().frame();
    Sent& sent = sent_[frame % frames];
    sent.frame = frame;
    sent.born_at.fill(NOBODY);
    std::array<bool, pools> is_copied{};
    for (const fluid::Fluid& gas : objects.fluids.all()) {
        if (has_box(gas.def) || gas.born_at == NOBODY) continue;
        sent.born_at[gas.region] = gas.born_at;
        if (std::exchange(is_copied[pool_of(gas)], true)) continue;
        constexpr uint64_t bytes = sizeof(Frame::value_type);
        commands.read_back(gas.solver->grid().census().handle(), ring_.handle(),
                           {.target_offset = frame % frames * sizeof(Frame) + pool_of(gas) * bytes, .bytes = bytes});
    }
}

void Extents::deliver(fluid::Objects& objects) {
    const uint64_t due = device_.memory().frame() - std::max(device_.def().frames_in_flight, 1U);
    const Sent& sent = sent_[due % frames];
    if (sent.frame != due) return;
    const Frame& counted = static_cast<const Frame*>(ring_.mapped())[due % frames];
    for (fluid::Fluid& gas : objects.fluids.all()) {
        if (gas.born_at == NOBODY || sent.born_at[gas.region] != gas.born_at) continue;
        const Census& census = counted[pool_of(gas)][gas.region];
        gas.turn.extent = census.live > 0 ? std::optional(std::array{census.low, census.end}) : std::nullopt;
    }
}

}  // namespace brasa::world
