#include "export/vdb/vertex_animation.hpp"

#include <glm/gtc/packing.hpp>

#include "base/error.hpp"

namespace brasa::exports {
namespace {

using formats::SurfaceMesh, formats::SurfaceVertex;

// A half float holds whole numbers up to this, so it can name a texel of a frame's part of a map.
constexpr size_t width = 2048;
constexpr size_t most_rows = 16384;

size_t rows_for(size_t texels) {
    return (texels + width - 1) / width;
}

formats::ImageHalf blank_map(size_t rows) {
    return {width, static_cast<uint32_t>(rows), std::vector<uint16_t>(4 * width * rows)};
}

void put(formats::ImageHalf& map, size_t texel, glm::vec4 value) {
    for (int i = 0; i < 4; ++i) map.rgba[4 * texel + static_cast<size_t>(i)] = glm::packHalf1x16(value[i]);
}

glm::vec2 place_of(size_t texel) {
    return glm::u64vec2(texel % width, texel / width);
}

}  // namespace

void VertexAnimation::check_size(size_t frames, size_t triangles) {
    const size_t rows = std::min(most_rows / frames, width);
    if (rows_for(3 * triangles) <= rows) return;
    fail(BRASA_ERROR_LIMIT, "--vat: textures of {} rows hold {} frames of {} triangles, and --triangles is {}",
         most_rows, frames, rows * width / 3, triangles);
}

VertexAnimation::VertexAnimation(std::span<const SurfaceMesh> meshes) : frames(meshes.size()) {
    const SurfaceMesh& largest =
        *std::ranges::max_element(meshes, {}, [](const auto& one) { return one.indices.size(); });
    const size_t index_rows = rows_for(largest.indices.size());
    for (const uint32_t index : largest.indices) {
        coordinates.push_back((place_of(mesh.vertices.size()) + 0.5F) / glm::vec2(width, index_rows));
        mesh.indices.push_back(static_cast<uint32_t>(mesh.vertices.size()));
        mesh.vertices.push_back(largest.vertices[index]);
    }

    size_t vertex_rows = 0;
    glm::vec3 low = mesh.vertices.at(0).position, high = low;
    for (const SurfaceMesh& one : meshes) {
        vertex_rows = std::max(vertex_rows, rows_for(one.vertices.size()));
        for (const SurfaceVertex& vertex : one.vertices) {
            low = glm::min(low, vertex.position);
            high = glm::max(high, vertex.position);
        }
    }
    centre = (low + high) / 2.0F;
    half_size = glm::max((high - low) / 2.0F, 1e-9F);

    // A frame's spare corners all name its first vertex, so their triangles have no area.
    auto& [indices, positions, normals, velocities] = maps;
    indices = blank_map(frames * index_rows);
    positions = normals = velocities = blank_map(frames * vertex_rows);
    for (size_t frame = 0; frame < frames; ++frame) {
        size_t texel = frame * index_rows * width;
        for (const uint32_t index : meshes[frame].indices) put(indices, texel++, {place_of(index), 0, 1});
        texel = frame * vertex_rows * width;
        for (const SurfaceVertex& vertex : meshes[frame].vertices) {
            put(positions, texel, {(vertex.position - centre) / half_size, vertex.foam});
            put(normals, texel, {vertex.normal, 1});
            put(velocities, texel++, {vertex.velocity, 1});
        }
    }
}

}  // namespace brasa::exports
