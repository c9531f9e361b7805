// Grain also knocks chips off a shape, so that a sphere passes for a stone and a capsule for a sawn log. Each chip is a
// plane, which keeps the shape convex, and inside its collider.

const uint CHIPS = 18;

uint chip_count(Shape shape, Finish finish) {
    return PATTERNS && finish.grain > 0 && (is_round(shape.kind) || shape.kind == SHAPE_BOX) ? CHIPS : 0;
}

// A stubbier capsule is a stone.
bool is_log(Shape shape) {
    return shape.kind == SHAPE_CAPSULE && shape.height > 2.5 * shape.radius;
}

float thickness_of(Shape shape) {
    return shape.kind == SHAPE_BOX ? smallest(shape.half_size) : shape.radius;
}

// Its outward normal, and its distance from the shape's origin.
vec4 chip(Shape shape, Finish finish, uint index) {
    vec3 random = split_random(hash(ivec3(index), scramble(finish.seed)));
    float y = 1 - 2 * (index + random.x) / CHIPS, depth = 0.07 + 0.3 * random.z * random.z;
    vec3 normal = vec3(sqrt(1 - y * y) * heading(0.381966 * index + 0.15 * random.y), y).xzy;
    if (is_log(shape)) {
        // Two saw its ends off, and the rest hew its sides.
        bool saws = index == 0 || index == CHIPS - 1;
        float lean = 0.25 * (random.x - 0.5) * shape.radius / (shape.radius + 0.5 * shape.height);
        normal = normalize(saws ? normal * vec3(0.5, 1, 0.5) : vec3(normalize(normal.xz), lean).xzy);
        depth = saws ? 0.8 : 0.6 * depth;
    }
    float outermost =
        shape.kind == SHAPE_BOX ? dot(abs(normal), shape.half_size) : shape.radius + abs(normal.y) * half_trunk(shape);
    return vec4(normal, outermost - finish.grain * depth * thickness_of(shape) * (shape.kind == SHAPE_BOX ? 1.5 : 1));
}

// `span` is where the ray is inside the whole shape.
float hit_chipped(Shape shape, Finish finish, Ray ray, vec2 span) {
    for (uint i = 0, count = chip_count(shape, finish); PATTERNS && i < count && span.x <= span.y; ++i) {
        vec4 plane = chip(shape, finish, i);
        float leaving = dot(plane.xyz, ray.direction);
        float crossing = (plane.w - dot(plane.xyz, ray.origin)) / (leaving == 0 ? 1e-12 : leaving);
        span = leaving < 0 ? vec2(max(span.x, crossing), span.y) : vec2(span.x, min(span.y, crossing));
    }
    return first_crossing(span);
}

// Both come in as the whole shape's normal. `worn` goes smoothly over the edges.
void chipped_normals(Shape shape, Finish finish, vec3 point, inout vec3 face, inout vec3 worn) {
    float edge = max(0.05 * finish.grain * thickness_of(shape), 1e-12),
          outermost = min(shape_distance(shape, point, 0), 0);
    worn *= exp(max(outermost / edge, -20));
    for (uint i = 0, count = chip_count(shape, finish); i < count; ++i) {
        vec4 plane = chip(shape, finish, i);
        float outside = dot(plane.xyz, point) - plane.w;
        worn += plane.xyz * exp(min(outside / edge, 0));
        face = outside > outermost ? plane.xyz : face;
        outermost = max(outermost, outside);
    }
    worn = normalize(worn);
}

// A round shape of about the size that the chips leave, for its shadow.
Shape shrunk_by_chips(Shape shape, float grain) {
    shape.height -= is_log(shape) ? grain * shape.radius : 0;
    shape.radius *= 1 - 0.12 * grain;
    return shape;
}
