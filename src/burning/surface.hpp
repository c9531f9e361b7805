// Cuts a collider's surface into patches of about the same size.
#pragma once

#include "burning/burning_data.h"
#include "grid/shape.hpp"

namespace brasa::burning {

struct Surface {
    Lattice lattice{};
    std::vector<Patch> patches;
    std::vector<uint32_t> nearest;  ///< for each cell
    uint32_t area = 0;              ///< the sum of the patches', which is about WHOLE_SURFACE
};

/// A mesh is taken as it now is, before its scale. Its triangles face the side from which they run anticlockwise.
/// Throws if the shape has no area.
Surface cut_up(const grid::Outline& outline);

}  // namespace brasa::burning
