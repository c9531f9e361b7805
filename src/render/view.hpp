// A host's view and target: checking them, and telling the march where its rays go and what the images hold.
#pragma once

#include "brasa/brasa_draw.h"
#include "gpu/device.hpp"
#include "render/render_data.h"
#include "world/viewer.hpp"

namespace brasa::render {

struct View {
    MarchArgs args;
    bool shares_light;
    bool is_unlit;

    /// For motion vectors: from the world to the frame before. Its first three rows are Reprojection's.
    glm::dmat4 to_previous;
    float seconds;
};

/// Throws if the target cannot be drawn to from that view. The view's camera, if any, must have been checked. `to_host`
/// leads from the world to the host's space.
View describe_view(const gpu::Device& device, const brasa_view& view, const brasa_draw_target& target,
                   const glm::dmat4& to_host);

/// Likewise, for a picture of that size that is still to be drawn.
world::Viewer describe_viewer(const gpu::Device& device, const brasa_view& view, glm::uvec2 pixels,
                              const glm::dmat4& to_host);

world::Viewer viewer_of(const MarchArgs& args);

/// The first rows of a matrix, as kernels hold them.
inline void store_rows(const glm::dmat4& matrix, std::span<vec4> rows) {
    for (size_t row = 0; row < rows.size(); ++row) rows[row] = glm::transpose(matrix)[static_cast<int>(row)];
}

}  // namespace brasa::render
