#include "grid/mesh.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "base/error.hpp"

namespace brasa::grid {
namespace {

constexpr float furthest_vertex = 1e9F;

Bounds checked_bounds(std::span<const float> positions) {
    Bounds bounds{vec3(furthest_vertex), vec3(-furthest_vertex)};
    for (size_t i = 0; i < positions.size(); i += 3) {
        const vec3 vertex = glm::make_vec3(&positions[i]);
        if (!glm::all(glm::lessThanEqual(glm::abs(vertex), vec3(furthest_vertex)))) {
            fail(BRASA_ERROR_ARGUMENT, "vertex {} is at ({}, {}, {}), which is no place", i / 3, vertex.x, vertex.y,
                 vertex.z);
        }
        bounds = {glm::min(bounds.low, vertex), glm::max(bounds.high, vertex)};
    }
    return bounds;
}

}  // namespace

Mesh::Mesh(gpu::Device& device, std::span<const float> positions, std::span<const uint32_t> indices)
    : before_(positions.begin(), positions.end()), after_(before_), indices_(indices.begin(), indices.end()) {
    if (indices.empty()) fail(BRASA_ERROR_ARGUMENT, "the mesh has no triangles");
    const auto stray = std::ranges::find_if(indices, [&](uint32_t index) { return index >= vertex_count(); });
    if (stray != indices.end()) {
        fail(BRASA_ERROR_ARGUMENT, "triangle {} uses vertex {}, but there are only {}", (stray - indices.begin()) / 3,
             *stray, vertex_count());
    }
    before_bounds_ = after_bounds_ = checked_bounds(positions);
    buffer_ = gpu::Buffer(device, gpu::persistent("mesh"), 2 * positions.size_bytes() + indices.size_bytes());
}

void Mesh::move_to(std::span<const float> positions) {
    if (positions.size() != after_.size()) {
        fail(BRASA_ERROR_ARGUMENT, "the mesh has {} vertices, not {}", vertex_count(), positions.size() / 3);
    }
    const Bounds bounds = checked_bounds(positions);
    if (!deforms_) {
        before_.swap(after_);
        before_bounds_ = after_bounds_;
    }
    std::ranges::copy(positions, after_.begin());
    after_bounds_ = bounds;
    travel_ = 0;
    for (size_t i = 0; i < after_.size(); i += 3) {
        travel_ = std::max(travel_, glm::distance(glm::make_vec3(&before_[i]), glm::make_vec3(&after_[i])));
    }
    deforms_ = true;
    positions_sent_ = false;
    ++revision_;
}

void Mesh::upload(const gpu::Commands& commands) {
    const size_t set_bytes = sizeof(float) * after_.size();
    if (!positions_sent_) {
        commands.upload_items(buffer_, before_);
        commands.upload_items(buffer_, after_, set_bytes);
    }
    if (!indices_sent_) commands.upload_items(buffer_, indices_, 2 * set_bytes);
    positions_sent_ = indices_sent_ = true;
}

Bounds Mesh::bounds() const {
    if (!deforms_) return after_bounds_;
    return {glm::min(before_bounds_.low, after_bounds_.low), glm::max(before_bounds_.high, after_bounds_.high)};
}

}  // namespace brasa::grid
