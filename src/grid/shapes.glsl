// Distances to primitives, and which of a list of shapes touch a workgroup.
#ifndef BRASA_GRID_SHAPES_GLSL
#define BRASA_GRID_SHAPES_GLSL

#include "gpu/quaternion.glsl"
#include "gpu/prelude.glsl"
#include "gpu/sets.glsl"
#include "grid/grid_data.h"

vec3 to_local(Shape shape, vec3 world) {
    return unrotate(shape.rotation, world - shape.position);
}

// Between the world at the start of the step, and the shape at its present size.
vec3 to_old_local(Shape shape, vec3 world) {
    return unrotate(shape.old_rotation, world - shape.old_position) / shape.old_scale;
}

vec3 from_old_local(Shape shape, vec3 local) {
    return shape.old_position + rotate(shape.old_rotation, local * shape.old_scale);
}

// How far the shape's point that is now at `world` moved in the step.
vec3 displacement(Shape shape, vec3 world) {
    return shape.travel > 0 ? world - from_old_local(shape, to_local(shape, world)) : vec3(0);
}

float distance_to_segment(vec2 p, vec2 a, vec2 b) {
    vec2 along = b - a;
    return distance(p, a + along * clamp(dot(p - a, along) / max(dot(along, along), 1e-20), 0, 1));
}

// Negative inside. No part counts as thinner than twice `thinnest`, so that a lattice cannot miss it.
float shape_distance(Shape shape, vec3 local, float thinnest) {
    float radius = max(shape.radius, 1.5 * thinnest);
    if (shape.kind == SHAPE_SPHERE) return length(local) - radius;
    if (shape.kind == SHAPE_CAPSULE) {
        return length(vec3(local.xz, max(abs(local.y) - 0.5 * shape.height, 0))) - radius;
    }
    if (shape.kind == SHAPE_CONE) {
        vec2 p = vec2(length(local.xz), local.y);
        vec2 rim = vec2(radius, max(shape.height, 2 * thinnest));
        float away = min(distance_to_segment(p, vec2(0), rim), distance_to_segment(p, vec2(0, rim.y), rim));
        return p.y < rim.y && p.x * rim.y < p.y * rim.x ? -away : away;
    }
    if (shape.kind == SHAPE_EVERYWHERE) return -1e9;
    vec3 beyond = abs(local) - max(shape.half_size, thinnest);
    return length(max(beyond, 0)) + min(largest(beyond), 0);
}

vec3 shape_normal(Shape shape, vec3 local, float step) {
    vec3 slope;
    for (int axis = 0; axis < 3; ++axis) {
        vec3 nudge = step * vec3(unit(axis));
        slope[axis] = shape_distance(shape, local + nudge, 0) - shape_distance(shape, local - nudge, 0);
    }
    return slope / max(length(slope), 1e-20);
}

#endif
