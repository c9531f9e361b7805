#pragma once

#include "scene/value.hpp"

namespace brasa::scene {

/// Applies NODE.KEY=VALUE to a parsed file. The key and the value are checked later, along with the file's own.
void apply_override(Value& document, const std::string& assignment);

}  // namespace brasa::scene
