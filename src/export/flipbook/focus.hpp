// Crops a flipbook to the part of an effect that matters, and fades the rest out toward the tile's edge.
#pragma once

#include <span>

#include "export/flipbook/capture.hpp"

namespace brasa::flipbook {

struct Crop {
    Window sharp;          ///< is kept as it is
    Window whole;          ///< beyond it, nothing is left
    bool is_dome = false;  ///< it fades toward half an ellipse in `whole`, and not toward its sides and top

    /// The share that is kept at a point.
    [[nodiscard]] float kept_at(const glm::dvec2& point) const;
};

/// A splash's spray would fill a rectangle, and show its corners.
Crop as_dome(Crop crop);

/// `seen` holds all of every frame. `floor` is the height in it under which nothing counts.
Crop find_crop(std::span<const Capture> captures, Window seen, Focus focus, std::optional<double> floor);

}  // namespace brasa::flipbook
