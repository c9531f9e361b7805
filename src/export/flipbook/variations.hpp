// The settings of many takes of one effect.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace brasa::flipbook {

struct Variation {
    std::string name;                    ///< "01", "02" and so on
    std::vector<std::string> overrides;  ///< each NODE.KEY=VALUE
};

/// Every combination, the last key changing fastest. Each text is NODE.KEY=A,B,C. A vector goes in brackets, and A..B
/// stands for the whole numbers from A to B.
std::vector<Variation> variations_of(std::span<const std::string> texts);

}  // namespace brasa::flipbook
