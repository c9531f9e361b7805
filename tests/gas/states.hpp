// A rig's saved state, as bytes on the host.
#pragma once

#include <algorithm>

#include "brasa/brasa_state.h"
#include "gas/rig.hpp"
#include "support/device.hpp"
#include "support/resources.hpp"

namespace brasa::test {

using Bytes = std::vector<std::byte>;

inline Bytes save(const Rig& rig) {
    uint64_t bytes = 0;
    check(brasa_get_state_size(rig.context(), &bytes));
    const HostBuffer buffer(device(), bytes);
    device().run([&](VkCommandBuffer commands) {
        check(brasa_cmd_save_state(rig.context(), commands, buffer.handle(), buffer.bytes().data(), bytes));
    });
    return {buffer.bytes().begin(), buffer.bytes().end()};
}

inline Bytes packed(Bytes state) {
    uint64_t length = state.size();
    check(brasa_pack_state(state.data(), &length));
    state.resize(length);
    return state;
}

/// The refusal, if there is one.
inline std::string restore(const Rig& rig, std::span<const std::byte> state) {
    const HostBuffer buffer(device(), state.size());
    std::ranges::copy(state, buffer.bytes().begin());
    brasa_result result = BRASA_OK;
    device().run([&](VkCommandBuffer commands) {
        result = brasa_cmd_restore_state(rig.context(), commands, buffer.handle(), buffer.bytes().data(), state.size());
    });
    return result == BRASA_OK ? "" : brasa_last_error();
}

}  // namespace brasa::test
