#pragma once

#include "scene/value.hpp"

namespace brasa::scene {

/// Whether a flag's value is a table or a list of lists, which only TOML's own syntax can give.
bool is_written_as_toml(std::string_view value);

/// Applies NODE.KEY=VALUE to a parsed file. The key and the value are checked later, along with the file's own.
/// Returns the keys that lead to the value, from the document's root.
std::vector<std::string> apply_override(Value& document, const std::string& assignment);

}  // namespace brasa::scene
