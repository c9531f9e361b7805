#version 450
// Closes each face whose two voxel centres a solid separates. That seals a wall of any thinness, and never asks what
// is inside a mesh, so open meshes work. Also marks the voxels that a moving solid swept over.
#define PASS_ARGS SolidArgs
#define WRITES_SOLIDS
#include "grid/cells.glsl"
#include "grid/touches.glsl"
#include "grid/triangles.glsl"

layout(local_size_x = TRIANGLE_RUN) in;

BUFFER(0) restrict readonly buffer Colliders {
    Shape colliders[];
};

shared uint touching[32];
shared bool found_solid;

// In voxels.
const float GRAZE = 0.02;
const float HALF_DIAGONAL = 0.87;

// A voxel whose source is here is left empty.
const vec3 OUT_OF_REACH = vec3(1000);

Brick brick;
float voxel_size;

void close_face(ivec3 voxel, int axis, float speed) {
    // The box's own faces stay as its walls have them.
    if (!within(voxel, max(brick.low + unit(axis), 0), min(brick.end, BRICK_SIDE))) return;
    atomicMax(solids[solid_index(brick.slot, voxel, axis)], CLOSED | packHalf2x16(vec2(clamp(speed, -6e4, 6e4), 0)));
    found_solid = true;
}

void mark_swept(ivec3 voxel, vec3 source, float time) {
    atomicMax(solids[solid_index(brick.slot, voxel, SWEPT)], pack_sweep(ivec3(floor(source)) - voxel, time));
    found_solid = true;
}

// The share of the way from `from` to `to` at which it first meets the shape; over 1 if it does not.
float first_contact(Shape shape, vec3 from, vec3 to) {
    float span = max(distance(from, to), 1e-12), gone = 0;
    for (int i = 0; i < 64 && gone <= span; ++i) {
        float away = shape_distance(shape, mix(from, to, gone / span), 0);
        if (away <= GRAZE * voxel_size) break;
        gone += away;
    }
    return gone / span;
}

void add_primitive(Shape shape, ivec3 voxel) {
    vec3 world = world_position(brick, voxel + 0.5), local = to_local(shape, world);
    float away = shape_distance(shape, local, 0);
    for (int axis = 0; axis < 3 && away < 1.1 * voxel_size; ++axis) {
        vec3 step = voxel_size * vec3(unit(axis));
        vec3 below = to_local(shape, world - step);
        // Tracing may step past the far end, so that is tried by itself.
        if (shape_distance(shape, below, 0) > GRAZE * voxel_size && first_contact(shape, local, below) > 1) continue;
        close_face(voxel, axis, displacement(shape, world - 0.5 * step)[axis] / grid.dt);
    }
    if (shape.travel == 0 || away > shape.travel + voxel_size) return;
    if (away <= GRAZE * voxel_size) {
        mark_swept(voxel, OUT_OF_REACH, 1);
        return;
    }
    vec3 old_local = to_old_local(shape, world);
    float ago = first_contact(shape, local, old_local);
    if (ago > 1 && shape_distance(shape, old_local, 0) > GRAZE * voxel_size) return;
    vec3 clear = local + HALF_DIAGONAL * voxel_size * shape_normal(shape, local, 0.5 * GRAZE * voxel_size);
    mark_swept(voxel, voxel + 0.5 + (from_old_local(shape, clear) - world) / voxel_size, 1 - ago);
}

float cross2(vec2 a, vec2 b) {
    return a.x * b.y - a.y * b.x;
}

// Meets the triangle with the lines through voxel centres along one axis.
void cut_lines(mat3 triangle, mat3 moved, int axis) {
    int u = (axis + 1) % 3, v = (axis + 2) % 3;
    mat3 rows = transpose(triangle);
    vec2 a = vec2(rows[u][0], rows[v][0]), b = vec2(rows[u][1], rows[v][1]), c = vec2(rows[u][2], rows[v][2]);
    float area = cross2(b - a, c - a);
    if (abs(area) < 1e-9) return;
    // Neighbouring triangles overlap by a hair, so that no line slips between them.
    const float HAIR = 2e-3;
    vec3 slack = HAIR * vec3(distance(b, c), distance(c, a), distance(a, b));
    ivec2 first = ivec2(ceil(clamp(min(a, min(b, c)) - 0.5 - HAIR, 0, BRICK_SIDE)));
    ivec2 last = ivec2(floor(clamp(max(a, max(b, c)) - 0.5 + HAIR, -1, BRICK_SIDE - 1)));
    for (int j = first.y; j <= last.y; ++j) {
        for (int i = first.x; i <= last.x; ++i) {
            vec2 line = vec2(i, j) + 0.5;
            vec3 areas = sign(area) * vec3(cross2(c - b, line - b), cross2(a - c, line - c), cross2(b - a, line - a));
            if (any(lessThan(areas, -slack)) || largest(areas) <= 0) continue;
            vec3 weights = max(areas, 0) / sum(max(areas, 0));
            float depth = clamp(dot(rows[axis], weights), -2, BRICK_SIDE + 2);
            float speed = (moved * weights)[axis] * voxel_size / grid.dt;
            ivec3 foot = i * unit(u) + j * unit(v);
            // A surface through a centre closes both sides: the other axes may place that voxel on either.
            close_face(foot + int(floor(depth + 0.5 - GRAZE)) * unit(axis), axis, speed);
            close_face(foot + int(floor(depth + 0.5 + GRAZE)) * unit(axis), axis, speed);
        }
    }
}

void sweep_triangle(mat3 before, mat3 after, vec3 low, vec3 high) {
    vec3 old_normal = area_normal(before), normal = area_normal(after);
    if (dot(normal, normal) < 1e-16 || dot(old_normal, old_normal) < 1e-16) return;
    old_normal = normalize(old_normal);
    normal = normalize(normal);
    ivec3 first = ivec3(ceil(clamp(low - 0.6, 0, BRICK_SIDE)));
    ivec3 size = max(ivec3(floor(clamp(high - 0.4, -1, BRICK_SIDE - 1))) - first + 1, 0);
    for (int i = 0; i < size.x * size.y * size.z; ++i) {
        ivec3 voxel = first + ivec3(i % size.x, i / size.x % size.y, i / (size.x * size.y));
        vec3 centre = voxel + 0.5;
        float was = dot(centre - before[0], old_normal), is = dot(centre - after[0], normal);
        if ((was * is > 0 && abs(was) > GRAZE) || was == is) continue;
        float time = clamp(was / (was - is), 0, 1);
        mat3 passing = blend(before, after, time);
        vec3 weights = nearest_weights(passing, centre);
        if (distance(passing * weights, centre) > 0.25) continue;
        mark_swept(voxel, before * weights + old_normal * (is + sign(is) * HALF_DIAGONAL), time);
    }
}

mat3 in_voxels(mat3 triangle, vec3 corner) {
    return (triangle - mat3(corner, corner, corner)) / voxel_size;
}

void add_mesh(Shape shape, vec3 brick_low, vec3 brick_high) {
    vec3 corner = world_position(brick, vec3(0));
    for (uint run = shape.first_run; run < shape.first_run + shape.run_count; ++run) {
        if (gl_LocalInvocationIndex >= runs[run].count) continue;
        if (!overlap(runs[run].low, runs[run].high, brick_low, brick_high)) continue;
        mat3 before = in_voxels(load_triangle(run, gl_LocalInvocationIndex, 0), corner);
        mat3 after = in_voxels(load_triangle(run, gl_LocalInvocationIndex, 1), corner);
        vec3 low = min(low_corner(before), low_corner(after)), high = max(high_corner(before), high_corner(after));
        if (!overlap(low, high, vec3(-1), vec3(BRICK_SIDE))) continue;
        for (int axis = 0; axis < 3; ++axis) cut_lines(after, after - before, axis);
        if (before != after) sweep_triangle(before, after, low, high);
    }
}

void find_solids() {
    uint own = gl_LocalInvocationIndex;
    vec3 low = world_position(brick, vec3(-1)), high = world_position(brick, vec3(BRICK_SIDE));
    FILL_SET(touching, args.collider_count, touches(colliders[index], brick.region, low, high, voxel_size));
    barrier();
    uint any_touches = 0;
    for (uint word = 0; word * 32 < args.collider_count; ++word) any_touches |= touching[word];
    if (any_touches == 0) return;

    for (uint i = own; i < 4 * BRICK_VOXELS; i += TRIANGLE_RUN) solids[solid_index(brick.slot, ivec3(0), 0) + i] = 0;
    memoryBarrierBuffer();
    barrier();
    FOR_EACH_IN_SET(touching, args.collider_count, index) {
        Shape shape = colliders[index];
        if (shape.kind == SHAPE_MESH) {
            add_mesh(shape, low, high);
            continue;
        }
        for (uint i = own; i < BRICK_VOXELS; i += TRIANGLE_RUN) add_primitive(shape, unflatten(i, BRICK_SIDE));
    }
}

void main() {
    brick = group_brick();
    voxel_size = regions[brick.region].voxel_size;
    bool stale = args.changed != 0 || is_new(brick) || regions[brick.region].moved_at == grid.step;
    if (gl_LocalInvocationIndex == 0) found_solid = !stale && states[brick.slot].solid_at == grid.step - 1;
    CLEAR_SET(touching);
    barrier();
    if (stale) find_solids();
    barrier();
    if (!found_solid || gl_LocalInvocationIndex >= 27) return;
    int slot = neighbours[brick.slot * 27 + gl_LocalInvocationIndex];
    if (slot >= 0) states[slot].near_solid_at = grid.step;
    if (gl_LocalInvocationIndex == 0) states[brick.slot].solid_at = grid.step;
}
