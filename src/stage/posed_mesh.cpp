#include "stage/posed_mesh.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace brasa::stage {
namespace {

constexpr float crease_cosine = 0.766F;  // 40 degrees
constexpr uint32_t triangles_in_leaf = 4;

// Smoothing costs the square of the faces at a point. Where more meet, they stay flat.
constexpr size_t widest_fan = 512;

struct Face {
    vec3 normal, rest_normal;
};

vec3 direction_of(glm::dvec3 vector) {
    const double length = glm::length(vector);
    return length > 0 && std::isfinite(length) ? vec3(vector / length) : vec3(0);
}

vec3 normal_of(const MeshTriangle& triangle, vec3 MeshCorner::*place) {
    const glm::dvec3 first(triangle.corners[0].*place);
    return direction_of(
        glm::cross(glm::dvec3(triangle.corners[1].*place) - first, glm::dvec3(triangle.corners[2].*place) - first));
}

float angle_at(const MeshTriangle& triangle, size_t corner) {
    const auto edge = [&](size_t step) {
        return direction_of(triangle.corners[(corner + step) % 3].position - triangle.corners[corner].position);
    };
    return std::acos(std::clamp(glm::dot(edge(1), edge(2)), -1.0F, 1.0F));
}

uint pack_normal(vec3 normal) {
    const glm::uvec3 steps(511.5F + 511.0F * normal);
    return steps.x | steps.y << 10 | steps.z << 20;
}

/// `fan` holds the corners that share a point, each as three times its triangle, plus its own index.
void smooth_fan(std::span<const uint32_t> fan, std::span<const Face> faces, std::span<MeshTriangle> triangles) {
    std::array<float, widest_fan> angles;
    const size_t neighbours = fan.size() <= widest_fan ? fan.size() : 0;
    for (size_t i = 0; i < neighbours; ++i) angles[i] = angle_at(triangles[fan[i] / 3], fan[i] % 3);
    for (const uint32_t corner : fan) {
        const Face& own = faces[corner / 3];
        vec3 sum = 1e-6F * own.normal;
        for (size_t i = 0; i < neighbours; ++i) {
            const Face& other = faces[fan[i] / 3];
            if (glm::dot(own.rest_normal, other.rest_normal) > crease_cosine) sum += angles[i] * other.normal;
        }
        triangles[corner / 3].corners[corner % 3].normal = pack_normal(direction_of(sum));
    }
}

// Corners are matched by place, since files repeat a vertex along the seams of their textures.
void smooth_normals(std::span<const Face> faces, std::span<MeshTriangle> triangles) {
    const auto place = [&](uint32_t corner) {
        const vec3 rest = triangles[corner / 3].corners[corner % 3].rest;
        return std::tuple(rest.x, rest.y, rest.z);
    };
    std::vector<uint32_t> corners(3 * triangles.size());
    std::iota(corners.begin(), corners.end(), 0U);
    std::ranges::sort(corners, {}, place);
    for (auto first = corners.begin(); first != corners.end();) {
        const auto end =
            std::find_if(first, corners.end(), [&](uint32_t next) { return place(next) != place(*first); });
        smooth_fan({first, end}, faces, triangles);
        first = end;
    }
}

}  // namespace

PosedMesh pose_mesh(const scene::Model& model, const scene::Pose& pose) {
    const std::vector<uint32_t> indices = model.indices();
    const std::vector<float> posed = model.positions(pose);
    const std::vector<float> rest = pose.clip ? model.positions({}) : posed;
    PosedMesh mesh;
    std::vector<MeshTriangle> triangles;
    std::vector<Face> faces;
    std::vector<Box> boxes;
    for (size_t first = 0; first + 2 < indices.size(); first += 3) {
        MeshTriangle triangle{};
        Box box;
        for (size_t i = 0; i < 3; ++i) {
            const size_t x = size_t{3} * indices[first + i];
            const vec3 at_rest(rest[x], rest[x + 1], rest[x + 2]);
            triangle.corners[i] = {.position = {posed[x], posed[x + 1], posed[x + 2]},
                                   .rest = std::isfinite(at_rest.x + at_rest.y + at_rest.z) ? at_rest : vec3(0)};
            box.add(triangle.corners[i].position);
            mesh.at_rest.add(triangle.corners[i].rest);
        }
        const Face face{normal_of(triangle, &MeshCorner::position), normal_of(triangle, &MeshCorner::rest)};
        if (face.normal == vec3(0)) continue;
        triangles.push_back(triangle);
        faces.push_back(face);
        boxes.push_back(box);
    }
    smooth_normals(faces, triangles);
    BoxTree tree;
    tree.build(boxes, triangles_in_leaf);
    mesh.nodes = std::move(tree.nodes);
    mesh.triangles.reserve(triangles.size());
    for (const uint32_t index : tree.order) mesh.triangles.push_back(triangles[index]);
    return mesh;
}

}  // namespace brasa::stage
