// The combinations of settings that `--vary` asks for.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace brasa::sweep {

/// Each is NODE.KEY=VALUE.
using Variation = std::vector<std::string>;

/// Every combination, the last key changing fastest. Each text is NODE.KEY=A,B,C. A vector goes in brackets, and A..B
/// stands for the whole numbers from A to B. More than `most` are refused.
std::vector<Variation> variations_of(std::span<const std::string> texts, int most);

/// A name for its folder that every system takes, and that no other variation has in any letter case.
std::string name_of(const Variation& variation);

}  // namespace brasa::sweep
