#include "formats/model/polygon.hpp"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>
#include <numeric>

namespace brasa::formats {

// Ear clipping.
void triangulate(std::span<const glm::vec3> positions, std::span<const uint32_t> corners,
                 std::vector<uint32_t>& indices) {
    const auto cross = [&](uint32_t a, uint32_t b, uint32_t c) {
        const glm::dvec3 start = positions[a];
        return glm::cross(glm::dvec3(positions[b]) - start, glm::dvec3(positions[c]) - start);
    };
    glm::dvec3 normal(0);
    for (size_t i = 2; i < corners.size(); ++i) normal += cross(corners[0], corners[i - 1], corners[i]);
    const auto turn = [&](uint32_t a, uint32_t b, uint32_t c) { return glm::dot(cross(a, b, c), normal); };

    // Only a reflex corner can lie inside an ear.
    std::vector<uint32_t> reflex_corners;
    for (size_t i = 0, n = corners.size(); i < n; ++i) {
        if (turn(corners[(i + n - 1) % n], corners[i], corners[(i + 1) % n]) <= 0) reflex_corners.push_back(corners[i]);
    }
    const auto is_ear = [&](uint32_t a, uint32_t b, uint32_t c) {
        return turn(a, b, c) > 0 && std::ranges::none_of(reflex_corners, [&](uint32_t reflex) {
                   const glm::vec3& place = positions[reflex];
                   if (place == positions[a] || place == positions[b] || place == positions[c]) return false;
                   return turn(a, b, reflex) >= 0 && turn(b, c, reflex) >= 0 && turn(c, a, reflex) >= 0;
               });
    };

    std::vector<uint32_t> left(corners.begin(), corners.end());
    for (size_t tip = 1, misses = 0; left.size() > 3 && misses < left.size(); tip = (tip + 1) % left.size()) {
        const uint32_t before = left[(tip + left.size() - 1) % left.size()];
        const uint32_t after = left[(tip + 1) % left.size()];
        ++misses;
        if (!is_ear(before, left[tip], after)) continue;
        indices.insert(indices.end(), {before, left[tip], after});
        left.erase(left.begin() + static_cast<std::ptrdiff_t>(tip));
        misses = 0;
    }
    // The last triangle; or a fan, where the outline crosses itself or has no area.
    for (size_t i = 2; i < left.size(); ++i) indices.insert(indices.end(), {left[0], left[i - 1], left[i]});
}

// Each triangle counts by its angle at the vertex, so it does not matter how a face was cut.
std::vector<glm::vec3> smooth_normals(std::span<const glm::vec3> positions, std::span<const uint32_t> indices,
                                      std::span<const uint32_t> triangle_groups) {
    const auto share_of = [&](size_t corner) {
        const auto edge = [&](size_t step) {
            return glm::dvec3(positions[indices[corner / 3 * 3 + (corner + step) % 3]]) -
                   glm::dvec3(positions[indices[corner]]);
        };
        const glm::dvec3 normal = glm::cross(edge(1), edge(2));
        const double sine = glm::length(normal);
        return sine > 0 ? normal * (std::atan2(sine, glm::dot(edge(1), edge(2))) / sine) : normal;
    };
    const auto key_of = [&](uint32_t corner) { return std::pair(indices[corner], triangle_groups[corner / 3]); };
    std::vector<uint32_t> order(indices.size());
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::stable_sort(order, {}, key_of);
    std::vector<glm::vec3> normals(indices.size());
    for (size_t first = 0, end = 0; first < order.size(); first = end) {
        glm::dvec3 sum(0);
        for (; end < order.size() && key_of(order[end]) == key_of(order[first]); ++end) sum += share_of(order[end]);
        for (size_t i = first; i < end; ++i) normals[order[i]] = sum;
    }
    return normals;
}

}  // namespace brasa::formats
