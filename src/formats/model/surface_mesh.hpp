// A liquid's surface in one frame, and the files that hold it. docs/liquids.md describes them.
#pragma once

#include <filesystem>
#include <glm/glm.hpp>
#include <span>
#include <vector>

namespace brasa::formats {

struct SurfaceVertex {
    glm::vec3 position{}, normal{}, velocity{};
    float foam = 0;
};

/// It is closed, and its faces are counter-clockwise from outside.
struct SurfaceMesh {
    std::vector<SurfaceVertex> vertices;
    std::vector<uint32_t> indices;
    size_t face_corners = 3;  ///< or 4

    [[nodiscard]] std::vector<uint32_t> triangles() const;
};

/// Triangles, at most that many, around the same volume. Drops and fine ripples go first.
SurfaceMesh simplify(const SurfaceMesh& mesh, size_t most_triangles);

/// OBJ, binary PLY or binary glTF, by the path's ending.
void write_mesh(const std::filesystem::path& path, const SurfaceMesh& mesh);

/// With a texture coordinate for each vertex, if there are any.
std::string encode_glb(const SurfaceMesh& mesh, std::span<const glm::vec2> coordinates = {});

}  // namespace brasa::formats
