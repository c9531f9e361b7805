// A liquid's frames as one mesh and its vertex animation textures. docs/liquids.md has the layout.
#pragma once

#include <array>

#include "formats/image/image.hpp"
#include "formats/model/surface_mesh.hpp"

namespace brasa::exports {

struct VertexAnimation {
    static constexpr std::array<const char*, 4> map_names{"index", "position", "normal", "velocity"};

    /// Throws if that many frames of that many triangles would not fit in a texture.
    static void check_size(size_t frames, size_t triangles);

    /// The frames are of triangles, and one at least has some.
    explicit VertexAnimation(std::span<const formats::SurfaceMesh> meshes);

    formats::SurfaceMesh mesh;           ///< the largest frame's triangles, with no vertex shared
    std::vector<glm::vec2> coordinates;  ///< of each of those, in one frame's part of the index map
    std::array<formats::ImageHalf, map_names.size()> maps;
    glm::vec3 centre{}, half_size{};  ///< of all frames
    size_t frames = 0;

    float fps = 30;
    glm::vec3 colour{};
    float opacity = 1;
};

}  // namespace brasa::exports
