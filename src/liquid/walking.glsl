// How a particle of the liquid or of its white water samples the grid and moves through it.
#include "liquid/sorting.glsl"

SAMPLED(0) sampler3D velocity;
SAMPLED(2) sampler3D contents;

// In voxels: the gap that a particle keeps from a closed face, and the most that it moves in a substep.
const float GAP = 0.02, LONGEST_MOVE = 12;

// The space around a particle that thin walls leave it. Faces beyond that belong to the liquid on their other side.
vec3 lowest = vec3(-1e9), highest = vec3(1e9);

void keep_from_thin_walls(vec3 place) {
    uint thin = thin_walls(voxel_holding(place));
    lowest = mix(lowest, floor(place) + 0.5, on_side(thin, false));
    highest = mix(highest, floor(place) + 0.5, on_side(thin, true));
}

vec3 staggered(sampler3D field, vec3 place) {
    vec3 flow;
    [[unroll]] for (int axis = 0; axis < 3; ++axis) {
        vec3 room = 0.5 * vec3(unit(axis));
        flow[axis] = filtered(field, (SOLIDS ? clamp(place, lowest - room, highest + room) : place) + room)[axis];
    }
    return flow;
}

// The box keeps no high faces. This is how much of a sample comes from the faces that it does keep.
vec3 clear_of_high_walls(vec3 place) {
    if (BRICKS) return vec3(1);
    bool held = (cell_of(voxel_holding(place)) & FLUID) != 0;
    return mix(vec3(1), clamp(vec3(box_end()) - place, 0, 1), bvec3(uvec3(high_walls(home)) * uint(held)));
}

// From voxel to voxel, stopping along each axis at a closed face, so that no wall is too thin. It also waits where
// there is no brick yet, so nothing is lost.
void walk(inout vec3 place, inout vec3 own_velocity, vec3 path) {
    path = largest(abs(path)) < 1e9 ? path * min(1, LONGEST_MOVE / max(largest(abs(path)), 1e-9)) : vec3(0);
    ivec3 voxel = voxel_holding(place), way = 2 * ivec3(greaterThan(path, vec3(0))) - 1;
    vec3 pace = 1 / max(abs(path), 1e-9), crossing = abs(vec3(voxel + max(way, 0)) - place) * pace;
    vec3 end = place + path;
    crossing = mix(crossing, vec3(2), equal(path, vec3(0)));
    while (smallest(crossing) < 1) {
        int axis = crossing.x == smallest(crossing) ? 0 : crossing.y <= crossing.z ? 1 : 2;
        bvec3 along = bvec3(unit(axis));
        bool open = is_open(cell_of(voxel), axis, way[axis] > 0);
        if (!open) {
            Brick brick = brick_holding(nearest_in_box(voxel));
            float solid = closed_face_velocity(brick, voxel - brick.first + max(way, 0) * unit(axis), axis);
            own_velocity = mix(own_velocity, vec3(way) * min(vec3(way) * own_velocity, vec3(way) * solid), along);
        }
        open = open && (!BRICKS || has_voxel(voxel + way * unit(axis)));
        if (!open) end = mix(end, vec3(voxel) + 0.5 + vec3(way) * (0.5 - GAP), along);
        voxel += int(open) * way * unit(axis);
        crossing = mix(crossing, open ? crossing + pace : vec3(2), along);
    }
    // Far from the origin, floats are too coarse for the usual margin.
    vec3 margin = clamp(2.5e-7 * abs(end), 1e-3, 0.5);
    place = clamp(end, vec3(voxel) + margin, vec3(voxel) + (1 - margin));
}
