#pragma once

#include "scene/value.hpp"

namespace brasa::scene {

/// Applies NODE.KEY=VALUE to a parsed file. The key and the value are checked later, along with the file's own.
/// Returns the keys that lead to the value, from the document's root.
std::vector<std::string> apply_override(Value& document, const std::string& assignment);

}  // namespace brasa::scene
