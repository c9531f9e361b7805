#include "grid/shape.hpp"

#include <algorithm>

namespace brasa::grid {
namespace {

static_assert(SHAPE_SPHERE == BRASA_SHAPE_SPHERE && SHAPE_BOX == BRASA_SHAPE_BOX && SHAPE_PLANE == BRASA_SHAPE_PLANE &&
              SHAPE_CONE == BRASA_SHAPE_CONE && SHAPE_CAPSULE == BRASA_SHAPE_CAPSULE &&
              SHAPE_MESH == BRASA_SHAPE_MESH && SHAPE_SHADER == BRASA_SHAPE_SHADER &&
              SHAPE_EVERYWHERE == BRASA_SHAPE_EVERYWHERE);

vec3 half_size(const Outline& outline) {
    return outline.size * vec3(0.5F, outline.kind == BRASA_SHAPE_PLANE ? 0 : 0.5F, 0.5F);
}

Bounds local_bounds(const Outline& outline, float scale) {
    const float radius = outline.radius;
    switch (outline.kind) {
        case BRASA_SHAPE_SPHERE:
            return {vec3(-radius), vec3(radius)};
        case BRASA_SHAPE_CONE:
            return {{-radius, 0, -radius}, {radius, outline.height, radius}};
        case BRASA_SHAPE_CAPSULE:
            return {{-radius, -radius - outline.height / 2, -radius}, {radius, radius + outline.height / 2, radius}};
        case BRASA_SHAPE_MESH:
            return {outline.mesh->bounds().low * scale, outline.mesh->bounds().high * scale};
        case BRASA_SHAPE_EVERYWHERE:
            return {vec3(-1e18F), vec3(1e18F)};
        default:
            return {-half_size(outline), half_size(outline)};
    }
}

/// The same shape, stretched along its own axes to a pose's extent.
Outline resized(Outline outline, vec3 extent) {
    if (extent == vec3(0) || extent == extent_of(outline)) return outline;
    const vec3 stretch = extent / extent_of(outline);
    const bool is_capsule = outline.kind == BRASA_SHAPE_CAPSULE;
    outline.height = is_capsule ? std::max(extent.y - extent.x, 0.0F) : outline.height * stretch.y;
    outline.radius *= stretch.x;
    outline.size *= stretch;
    return outline;
}

vec3 corner_of(const Bounds& bounds, int corner) {
    return glm::mix(bounds.low, bounds.high, glm::bvec3(corner & 1, corner & 2, corner & 4));
}

}  // namespace

vec3 extent_of(const Outline& primitive) {
    constexpr float least = 1e-5F;
    const Bounds bounds = local_bounds(primitive, 1);
    return glm::max(bounds.high - bounds.low, least);
}

Pose blend(const Pose& from, const Pose& to, float share) {
    // Exact at the ends and at rest, so that a still object is seen to be still.
    if (share >= 1 || from == to) return to;
    if (share <= 0) return from;
    return {glm::mix(from.position, to.position, share), glm::normalize(glm::slerp(from.rotation, to.rotation, share)),
            glm::mix(from.scale, to.scale, share), from.extent + (to.extent - from.extent) * share};
}

Shape sweep_shape(Outline outline, const Pose& before, const Pose& after, float margin, float share) {
    outline = resized(outline, after.extent);
    Shape shape{.low = vec3(FLT_MAX),
                .region = NOBODY,
                .high = vec3(-FLT_MAX),
                .kind = static_cast<uint>(outline.kind),
                .position = after.position,
                .radius = outline.radius,
                .old_position = before.position,
                .height = outline.height,
                .rotation = components(after.rotation),
                .old_rotation = components(before.rotation),
                .half_size = half_size(outline),
                .old_scale = before.extent == after.extent ? vec3(1) : before.extent / after.extent};
    const Bounds old_bounds = local_bounds(resized(outline, before.extent), before.scale);
    const Bounds bounds = local_bounds(outline, after.scale);
    for (int corner = 0; corner < 8; ++corner) {
        const vec3 was = before.position + before.rotation * corner_of(old_bounds, corner);
        const vec3 is = after.position + after.rotation * corner_of(bounds, corner);
        shape.low = glm::min(shape.low, glm::min(was, is));
        shape.high = glm::max(shape.high, glm::max(was, is));
        shape.travel = std::max(shape.travel, glm::distance(was, is));
    }
    // A turning point bulges from its chord by this much.
    const float half_turn = std::acos(std::min(std::abs(glm::dot(before.rotation, after.rotation)), 1.0F));
    if (before.rotation != after.rotation) margin += 0.5F * shape.travel * std::tan(half_turn / 2);
    shape.low -= margin;
    shape.high += margin;
    if (outline.mesh != nullptr) shape.travel += share * outline.mesh->travel() * std::max(before.scale, after.scale);
    return shape;
}

}  // namespace brasa::grid
