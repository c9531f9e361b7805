// Finds out which recordings never ran, because the host discarded their command buffer. Each recording has a serial
// number, which its commands write where the host can read it.
#pragma once

#include <optional>

#include "gpu/commands.hpp"

namespace brasa::gpu {

class Receipts {
public:
    explicit Receipts(Device& device);

    /// Numbers a recording, from 1, and has it write its receipt.
    uint64_t issue(const Commands& recording, brasa_commands commands);

    /// The first recording that has not run, although a later one has, or although its frame is said to have finished.
    /// Each loss is reported once.
    [[nodiscard]] std::optional<uint64_t> find_loss();

    /// The first recording in that command buffer that has not run. They are all written off.
    [[nodiscard]] std::optional<uint64_t> discard(brasa_commands commands);

private:
    /// With more than this many pending, the oldest are taken on trust.
    static constexpr uint64_t kept = 256;

    struct Recording {
        brasa_commands commands = nullptr;  ///< null once it is written off
        uint64_t frame = 0;
    };

    [[nodiscard]] bool has_run(uint64_t serial) const;

    Device& device_;
    Buffer buffer_;  ///< none if the back end runs commands at once
    std::array<Recording, kept> recordings_{};
    uint64_t first_pending_ = 1, next_ = 1;
};

}  // namespace brasa::gpu
