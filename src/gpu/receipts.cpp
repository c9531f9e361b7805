#include "gpu/receipts.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

namespace brasa::gpu {

Receipts::Receipts(Device& device) : device_(device) {
    if (device.has(BRASA_BACKEND_COMMAND_BUFFERS))
        buffer_ = Buffer(device, persistent("receipts"), sizeof(uint32_t) * kept, BRASA_BUFFER_READ_BACK);
}

uint64_t Receipts::issue(const Commands& recording, brasa_commands commands) {
    if (!buffer_) return first_pending_ = ++next_;
    if (next_ - first_pending_ == kept) ++first_pending_;
    recordings_[next_ % kept] = {commands, device_.memory().frame()};
    const uint64_t offset = sizeof(uint32_t) * (next_ % kept);
    recording.fill(buffer_, static_cast<uint32_t>(next_), sizeof(uint32_t), offset);
    recording.read_back(buffer_.handle(), offset, sizeof(uint32_t));
    return next_++;
}

bool Receipts::has_run(uint64_t serial) const {
    // The device may be writing it.
    const std::atomic_ref word(static_cast<uint32_t*>(buffer_.mapped())[serial % kept]);
    return word.load(std::memory_order_acquire) == static_cast<uint32_t>(serial);
}

std::optional<uint64_t> Receipts::find_loss() {
    const uint64_t frame = device_.memory().frame();
    const uint32_t delay = std::max(device_.def().frames_in_flight, 1U);
    const auto is_over = [&](uint64_t serial) {
        return recordings_[serial % kept].frame + delay <= frame || has_run(serial);
    };
    // Newest first: commands run in order, so whatever is older than one that is over has had its turn.
    uint64_t end = next_;
    while (end > first_pending_ && !is_over(end - 1)) --end;
    for (uint64_t serial = std::exchange(first_pending_, end); serial < end; ++serial) {
        if (recordings_[serial % kept].commands != nullptr && !has_run(serial)) return serial;
    }
    return std::nullopt;
}

std::optional<uint64_t> Receipts::discard(brasa_commands commands) {
    std::optional<uint64_t> first;
    for (uint64_t serial = first_pending_; serial < next_; ++serial) {
        Recording& recording = recordings_[serial % kept];
        if (recording.commands != commands || has_run(serial)) continue;
        recording.commands = nullptr;
        if (!first) first = serial;
    }
    return first;
}

}  // namespace brasa::gpu
