// One picture in which to compare takes.
#pragma once

#include <span>
#include <string>

#include "formats/image/image.hpp"

namespace brasa::sweep {

/// The frames side by side, each at the size of a thumbnail, and opaque.
formats::Image8 strip_of(std::span<const formats::Image8> frames);

struct LabelledStrip {
    std::string label;
    formats::Image8 strip;  ///< may be empty
};

/// Needs at least one.
formats::Image8 contact_sheet(std::span<const LabelledStrip> strips);

}  // namespace brasa::sweep
