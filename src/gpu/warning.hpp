#pragma once

#include <fmt/format.h>

#include "gpu/device.hpp"

namespace brasa::gpu {

/// To the host's callback. It allocates nothing, so it suits a steady frame, and cannot fail a call that has succeeded.
template <typename... Args>
void warn(const Device& device, fmt::format_string<Args...> format, Args&&... args) {
    std::array<char, 256> text{};
    fmt::format_to_n(text.data(), text.size() - 1, format, std::forward<Args>(args)...);
    device.tell(BRASA_SEVERITY_WARNING, text.data());
}

}  // namespace brasa::gpu
