// The surfaces and soft shadows of the primitive shapes, in a shape's own space.
#include "render/rays.glsl"

float first_crossing(vec2 span) {
    return span.x > span.y || span.y <= 0 ? FAR : (span.x > 0 ? span.x : span.y);
}

// Outward, and of any length.
vec3 primitive_normal(Shape shape, vec3 point) {
    if (is_round(shape.kind)) return point - vec3(0, clamp(point.y, -half_trunk(shape), half_trunk(shape)), 0);
    if (shape.kind == SHAPE_CONE) {
        vec3 side = normalize(vec3(point.xz / max(length(point.xz), 1e-20) * shape.height, -shape.radius - 1e-12).xzy);
        return abs(point.y - shape.height) <= abs(dot(point, side)) ? vec3(0, 1, 0) : side;
    }
    vec3 beyond = abs(point) - shape.half_size;
    return (2 * step(0, point) - 1) * vec3(unit(beyond.y == largest(beyond) ? 1 : (beyond.x > beyond.z ? 0 : 2)));
}

// The share of a source that a sphere or a capsule hides, with no noise. Where the ray passes closest, the source's
// cone is a disc, and the body a rectangle before it.
float round_shadow(Shape shape, Ray ray, float reach, float width) {
    float trunk = half_trunk(shape), rise = ray.direction.y, across = max(1 - rise * rise, 1e-9);
    float y = clamp((ray.origin.y - rise * dot(ray.origin, ray.direction)) / across, -trunk, trunk);
    float gone = clamp(y * rise - dot(ray.origin, ray.direction), 0, reach);
    vec3 closest = ray.origin + gone * ray.direction;
    float away = distance(closest, vec3(0, clamp(closest.y, -trunk, trunk), 0)), disc = max(gone * width, 1e-9);
    float half_length = shape.radius + trunk * sqrt(across);
    vec3 edges = smoothstep(-1, 1, vec3(away + shape.radius, away - shape.radius, half_length) / disc);
    return (edges.x - edges.y) * (2 * edges.z - 1);
}
