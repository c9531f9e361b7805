#include "formats/model/surface_mesh.hpp"

#include <meshoptimizer.h>

#include "base/error.hpp"

namespace brasa::formats {
namespace {

using glm::dvec3;

/// Six times the volume inside the triangles.
double volume_of(const SurfaceMesh& mesh) {
    double total = 0;
    for (size_t i = 0; i < mesh.indices.size(); i += 3) {
        const auto corner = [&](size_t k) {
            return dvec3(mesh.vertices[mesh.indices[i + k]].position) - dvec3(mesh.vertices[0].position);
        };
        total += glm::dot(corner(0), glm::cross(corner(1), corner(2)));
    }
    return total;
}

/// Weighs the faces by their areas, so that a flat one stays flat beside a rounded edge. Returns how fast volume_of()
/// grows as the vertices move along them.
double find_normals(SurfaceMesh& mesh) {
    std::vector<dvec3> sums(mesh.vertices.size(), dvec3(0));
    for (size_t i = 0; i < mesh.indices.size(); i += 3) {
        const auto corner = [&](size_t k) { return dvec3(mesh.vertices[mesh.indices[i + k]].position); };
        for (size_t k = 0; k < 3; ++k)
            sums[mesh.indices[i + k]] += glm::cross(corner(1) - corner(0), corner(2) - corner(0));
    }
    double growth = 0;
    for (size_t i = 0; i < sums.size(); ++i) {
        if (sums[i] != dvec3(0)) mesh.vertices[i].normal = glm::normalize(sums[i]);
        growth += glm::length(sums[i]);
    }
    return growth;
}

}  // namespace

std::vector<uint32_t> SurfaceMesh::triangles() const {
    std::vector<uint32_t> all;
    for (size_t first = 0; first < indices.size(); first += face_corners) {
        for (size_t i = first + 2; i < first + face_corners; ++i)
            all.insert(all.end(), {indices[first], indices[i - 1], indices[i]});
    }
    return all;
}

SurfaceMesh simplify(const SurfaceMesh& mesh, size_t most_triangles) {
    SurfaceMesh result{mesh.vertices, mesh.triangles()};
    std::vector<uint32_t>& indices = result.indices;
    if (indices.size() <= 3 * most_triangles) return result;
    const double volume = volume_of(result);

    // A run stops where no edge can collapse. The next starts from the errors of what is left.
    while (indices.size() > 3 * most_triangles) {
        const size_t count =
            meshopt_simplify(indices.data(), indices.data(), indices.size(), &result.vertices[0].position.x,
                             result.vertices.size(), sizeof(SurfaceVertex), 3 * most_triangles, 1, 0, nullptr);
        if (count == indices.size())
            fail(BRASA_ERROR_LIMIT, "the surface needs {} triangles, and --triangles is {}", count / 3, most_triangles);
        indices.resize(count);
    }
    result.vertices.resize(meshopt_optimizeVertexFetch(result.vertices.data(), indices.data(), indices.size(),
                                                       result.vertices.data(), result.vertices.size(),
                                                       sizeof(SurfaceVertex)));

    // Chords cut off what bulges, so the vertices move out until the volume is back.
    constexpr int rounds = 3;
    for (int round = 0; round < rounds; ++round) {
        const double growth = find_normals(result);
        if (growth == 0) break;
        const auto way = static_cast<float>((volume - volume_of(result)) / growth);
        for (SurfaceVertex& one : result.vertices) one.position += way * one.normal;
    }
    return result;
}

}  // namespace brasa::formats
