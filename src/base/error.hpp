#pragma once

#include <fmt/format.h>

#include <utility>

#include "brasa/brasa.hpp"

namespace brasa {

/// Inside the library a failure is an exception; src/api turns it into a code and a message.
template <typename... Args>
[[noreturn]] void fail(brasa_result code, fmt::format_string<Args...> format, Args&&... args) {
    throw Error(code, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace brasa
