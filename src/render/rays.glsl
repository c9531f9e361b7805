// Rays against primitives, triangles and trees of boxes. The kernel defines FAR, a distance beyond everything.
#ifndef BRASA_RENDER_RAYS_GLSL
#define BRASA_RENDER_RAYS_GLSL

#include "grid/shapes.glsl"
#include "render/lens.glsl"

Ray local_ray(Shape shape, Ray ray) {
    return Ray(to_local(shape, ray.origin), unrotate(shape.rotation, ray.direction));
}

mat3 frame_about(vec3 axis) {
    vec3 side = normalize(cross(axis, abs(axis.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0)));
    return mat3(side, cross(axis, side), axis);
}

// ---- Primitives, in their own space. All are convex, so a ray is inside for one span ----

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
    vec3 near = ray.origin + start * ray.direction, form = vec3(1, -(radius / height) * (radius / height), 1);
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

vec2 angular_span(Shape shape, Ray ray) {
    vec2 box = box_span(ray.origin, safe_inverse(ray.direction), -shape.half_size, shape.half_size);
    return shape.kind == SHAPE_CONE ? cone_span(ray, shape.radius, shape.height) : box;
}

vec2 primitive_span(Shape shape, Ray ray) {
    return is_round(shape.kind) ? capsule_span(ray, shape.radius, half_trunk(shape)) : angular_span(shape, ray);
}

// Whether a point or a spot light has its centre in a primitive, which is then its lantern and does not shade it.
bool holds_lamp(Shape shape, BrasaLamp lamp) {
    return lamp.radius > 0 && shape.kind != SHAPE_MESH && shape_distance(shape, to_local(shape, lamp.position), 0) < 0;
}

const BrasaLamp NO_LAMP = BrasaLamp(vec3(0), 0, vec3(0), 0, vec3(0), 0);

// ---- Trees and triangles ----

uint first_item(TreeNode node) {
    return node.items >> LEAF_COUNT_BITS;
}
uint item_count(TreeNode node) {
    return node.items & ((1u << LEAF_COUNT_BITS) - 1);
}

bool crosses_box(vec3 origin, vec3 inverse_direction, vec3 low, vec3 high, float furthest) {
    vec2 span = box_span(origin, inverse_direction, low, high);
    return max(span.x, 0) <= min(1.000001 * span.y, furthest);
}

float distance_to_box(vec3 point, vec3 low, vec3 high) {
    return distance(point, clamp(point, low, high));
}

// Closes the cracks that rounding leaves between neighbours.
const float TRIANGLE_OVERLAP = 1e-4;

// Where a ray meets a triangle's plane: the weights of the second and third corners, and the distance.
vec3 meet_plane(Ray ray, mat3 corners) {
    vec3 first = corners[1] - corners[0], second = corners[2] - corners[0], offset = ray.origin - corners[0];
    vec3 normal = cross(first, second), swept = cross(offset, ray.direction);
    float approach = -dot(ray.direction, normal);
    return approach == 0 ? vec3(-1) : vec3(dot(second, swept), -dot(first, swept), dot(offset, normal)) / approach;
}

bool pierces(vec3 met, float overlap, float furthest) {
    return min(min(met.x, met.y), 1 - met.x - met.y) > -overlap && met.z > 0 && met.z < furthest;
}

float distance_to_triangle(vec3 point, mat3 corners) {
    vec3 normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
    float to_edge = FAR;
    bool over_face = true;
    [[unroll]] for (int i = 0; i < 3; ++i) {
        vec3 edge = corners[(i + 1) % 3] - corners[i], offset = point - corners[i];
        over_face = over_face && dot(cross(edge, offset), normal) > 0;
        to_edge = min(to_edge, distance(offset, edge * clamp(dot(offset, edge) / max(dot(edge, edge), 1e-30), 0, 1)));
    }
    return over_face ? abs(dot(point - corners[0], normalize(normal))) : to_edge;
}

#endif
