#include "particles/ring.hpp"

#include <algorithm>
#include <utility>

#include "base/defs.hpp"
#include "base/error.hpp"

namespace brasa::particles {

Ring::Ring(gpu::Device& device, uint32_t size) : device_(&device), buffer_(make(size)) {}

gpu::Buffer Ring::make(uint32_t size) const {
    const uint64_t most = device_->backend().max_buffer_bytes / sizeof(Spark);
    if (size > most)
        fail(BRASA_ERROR_LIMIT, "{} particles are too many for one system on {}, which holds {}", size, device_->name(),
             most);
    return {*device_, gpu::persistent("particles"), uint64_t{size} * sizeof(Spark)};
}

void Ring::retire(gpu::Buffer buffer) {
    if (device_->def().frames_in_flight == 0) retired_ = std::move(buffer);
}

void Ring::resize(uint32_t size) {
    if (size == next_size()) return;
    next_ = size == this->size() ? gpu::Buffer() : make(size);
    if (next_ && readied_in_ == 0) buffer_ = std::exchange(next_, {});
}

void Ring::ready(const gpu::Commands& commands) {
    if (readied_in_ != 0 && !next_) return;
    readied_in_ = commands.serial();
    // Unused slots are dead too, in case the commands that fill them are discarded.
    commands.fill(next_ ? next_ : buffer_, 0);
    commands.full_barrier();
    if (!next_) return;
    const auto copy = [&](uint64_t from, uint64_t to, uint64_t count) {
        if (count == 0) return;
        commands.copy(buffer_.handle(), next_.handle(),
                      {sizeof(Spark) * from, sizeof(Spark) * to, sizeof(Spark) * count});
    };
    const uint32_t kept = std::min(used_, next_size()), newer = std::min(kept, head_), older = kept - newer;
    copy(size() - older, 0, older);
    copy(head_ - newer, older, newer);
    retire(std::exchange(buffer_, std::exchange(next_, {})));
    used_ = kept;
    head_ = kept % size();
}

uint32_t Ring::take(uint32_t count) {
    used_ = std::min(used_ + count, size());
    return std::exchange(head_, (head_ + count) % size());
}

void Ring::clear() {
    head_ = used_ = 0;
    readied_in_ = 0;
}

void Ring::forget_from(uint64_t recording) {
    if (readied_in_ >= recording) clear();
}

void Ring::expect(uint64_t saved_bytes) {
    const uint64_t saved = saved_bytes / sizeof(Spark);
    const bool differs = saved > 0 && saved <= most_particles && saved != size();
    restored_ = differs ? make(static_cast<uint32_t>(saved)) : gpu::Buffer();
}

void Ring::visit_state(gpu::StateVisitor& state) {
    state.value("head", head_);
    state.value("used", used_);
    if (!state.has("particles", used_ > 0)) {
        if (state.restores()) clear();
        return;
    }
    // Only a state that is being read has a section that is not saved.
    const bool is_read = state.has("particles", false);
    state.buffer("particles", is_read && restored_ ? restored_ : buffer_);
    if (!state.restores()) return;
    if (restored_) {
        gpu::Buffer own = std::exchange(buffer_, std::exchange(restored_, {}));
        if (next_) {
            retire(std::move(own));
        } else {
            next_ = std::move(own);
        }
    }
    readied_in_ = state.restoring()->serial();
    used_ = std::min(used_, size());
    head_ = std::min(head_, used_) % size();
}

}  // namespace brasa::particles
