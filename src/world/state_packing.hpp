// Saved states without their free bricks and their clear air. docs/jobs.md has the layout.
#pragma once

#include "gpu/state.hpp"

namespace brasa::world {

/// In place. Returns the new length, which is never more than the old.
uint64_t pack_state(std::span<std::byte> state);

/// A staging buffer with the whole of a packed state; empty for one that is not packed.
gpu::Buffer unpack_state(gpu::Device& device, std::span<const std::byte> state);

}  // namespace brasa::world
