// Triangles to cells.
#pragma once

#include "sprite/canvas.hpp"
#include "sprite/drawing.hpp"
#include "sprite/view.hpp"

namespace brasa::sprite {

/// A placed mesh with what every direction needs of it.
struct PosedMesh {
    const PlacedMesh* placed = nullptr;
    uint16_t first_ramp = 0;  ///< one follows for each paint
    formats::Facing facing;   ///< unit normals in the world; a double-sided triangle's point to its anticlockwise side

    PosedMesh(const PlacedMesh& mesh, uint16_t ramp);
};

/// Each pixel is sampled many times, and takes the paint that most of its samples have.
/// A see-through surface is dithered over what lies behind it, and is solid where nothing does.
Canvas draw_meshes(std::span<const PosedMesh> meshes, const View& view, const Style& style);

}  // namespace brasa::sprite
