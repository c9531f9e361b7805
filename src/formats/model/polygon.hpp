#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <span>
#include <vector>

namespace brasa::formats {

/// Appends the corners.size() - 2 triangles of a roughly flat polygon, which may be concave, in its own winding.
void triangulate(std::span<const glm::vec3> positions, std::span<const uint32_t> corners,
                 std::vector<uint32_t>& indices);

/// A normal for each of `indices`: the mean of the triangles that share its vertex and its smoothing group.
std::vector<glm::vec3> smooth_normals(std::span<const glm::vec3> positions, std::span<const uint32_t> indices,
                                      std::span<const uint32_t> triangle_groups);

}  // namespace brasa::formats
