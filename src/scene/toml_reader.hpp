#pragma once

#include "scene/value.hpp"

namespace brasa::scene {

/// Of brackets, and of the parts of a dotted key.
constexpr int deepest_nesting = 16;

/// `text` is UTF-8 with "\n" line ends. Places count lines from `start.line`, unless that is 0.
Value parse_toml(std::string_view text, const Place& start);

/// Of the string or comment that `text` starts with; 0 if it starts with neither.
size_t quoted_or_comment_length(std::string_view text);

}  // namespace brasa::scene
