// Variations of one effect: their settings, and a contact sheet in which to compare them.
#pragma once

#include "export/flipbook/flipbook.hpp"

namespace brasa::flipbook {

struct Variation {
    std::string name;                    ///< "01", "02" and so on
    std::vector<std::string> overrides;  ///< each NODE.KEY=VALUE
};

/// Every combination, the last key changing fastest. Each text is NODE.KEY=A,B,C. A vector goes in brackets, and A..B
/// stands for the whole numbers from A to B.
std::vector<Variation> variations_of(std::span<const std::string> texts);

/// A strip of frames from each flipbook, under its settings.
class ContactSheet {
public:
    void add(const Variation& variation, const Flipbook& book);

    /// Needs at least one.
    [[nodiscard]] formats::Image8 picture() const;

private:
    std::vector<formats::Image8> strips_;
};

}  // namespace brasa::flipbook
