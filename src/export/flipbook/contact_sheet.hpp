// A picture in which to compare the takes of an effect.
#pragma once

#include "export/flipbook/flipbook.hpp"
#include "export/flipbook/variations.hpp"

namespace brasa::flipbook {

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
