// Rays against the primitive shapes, in a shape's own space. All are convex, so a ray is inside for one span.
#include "grid/shapes.glsl"

const vec2 NO_SPAN = vec2(FAR, -FAR);

vec2 both(vec2 a, vec2 b) {
    vec2 span = vec2(max(a.x, b.x), min(a.y, b.y));
    return span.x <= span.y ? span : NO_SPAN;
}

vec2 either(vec2 a, vec2 b) {
    return vec2(min(a.x, b.x), max(a.y, b.y));
}

vec2 slab_span(Ray ray, float low, float high) {
    vec2 span = (vec2(low, high) - ray.origin.y) * safe_inverse(ray.direction).y;
    return span.x < span.y ? span : span.yx;
}

// The direction may be of any length, so that this serves a cylinder too.
vec2 ball_span(vec3 origin, vec3 direction, float radius) {
    float speed = max(dot(direction, direction), 1e-20), middle = -dot(origin, direction) / speed;
    vec3 closest = origin + middle * direction;
    float inside = radius * radius - dot(closest, closest);
    return inside < 0 ? NO_SPAN : middle + vec2(-1, 1) * sqrt(inside / speed);
}

vec2 capsule_span(Ray ray, float radius, float half_height) {
    const vec3 ACROSS = vec3(1, 0, 1);
    vec2 trunk =
        both(ball_span(ACROSS * ray.origin, ACROSS * ray.direction, radius), slab_span(ray, -half_height, half_height));
    vec3 end = vec3(0, half_height, 0);
    return either(trunk, either(ball_span(ray.origin - end, ray.direction, radius),
                                ball_span(ray.origin + end, ray.direction, radius)));
}

// Its tip is at the origin, and it opens upward.
vec2 cone_span(Ray ray, float radius, float height) {
    height = max(height, 1e-3 * radius);
    // From a start near the cone, the quadratic keeps its precision.
    float start = -dot(ray.origin, ray.direction);
    vec3 near = ray.origin + start * ray.direction, form = vec3(1, -square(radius / height), 1);
    float a = dot(form * ray.direction, ray.direction), b = dot(form * near, ray.direction), c = dot(form * near, near);
    a = abs(a) < 1e-6 ? 1e-6 : a;
    float discriminant = b * b - a * c;
    vec2 roots = start - b / a + vec2(-1, 1) * sqrt(max(discriminant, 0)) / abs(a);
    vec2 steep = ray.direction.y > 0 ? vec2(roots.y, FAR) : vec2(-FAR, roots.x);
    return both(a < 0 ? steep : (discriminant < 0 ? NO_SPAN : roots), slab_span(ray, 0, height));
}

// A sphere is a capsule of no height.
bool is_round(uint kind) {
    return kind == SHAPE_SPHERE || kind == SHAPE_CAPSULE;
}
float half_trunk(Shape shape) {
    return shape.kind == SHAPE_CAPSULE ? 0.5 * shape.height : 0;
}

float first_crossing(vec2 span) {
    return span.x > span.y || span.y <= 0 ? FAR : (span.x > 0 ? span.x : span.y);
}

vec2 angular_span(Shape shape, Ray ray) {
    vec2 box = box_span(ray.origin, safe_inverse(ray.direction), -shape.half_size, shape.half_size);
    return shape.kind == SHAPE_CONE ? cone_span(ray, shape.radius, shape.height) : box;
}

vec2 primitive_span(Shape shape, Ray ray) {
    return is_round(shape.kind) ? capsule_span(ray, shape.radius, half_trunk(shape)) : angular_span(shape, ray);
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
