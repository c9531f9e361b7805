#pragma once

#include "scene/value.hpp"

namespace brasa::scene {

/// Of brackets, and of the parts of a dotted key.
constexpr int deepest_nesting = 16;

/// `text` is UTF-8 with "\n" line ends. Places count lines from `start.line`, unless that is 0.
Value parse_toml(std::string_view text, const Place& start);

}  // namespace brasa::scene
