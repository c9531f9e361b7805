#version 450
// Fills the tiles of a gas that has just got other voxels, borders included, from those that were put aside.
#define PASS_ARGS ivec2  // the field's voxels along a velocity voxel, and whether it is the velocity
#include "grid/voxels.glsl"

layout(local_size_x = 256) in;

BUFFER(0) restrict readonly buffer Former {
    ivec4 former[];
};
SAMPLED(0) sampler3D stash;
FIELD_OUT(0) field;

// The slots of the 4^3 former bricks that this one and its border may lie in, or -1.
shared int sources[64];

// `point` is in the field's former voxels, from the first of the sources.
vec4 sample_former(vec3 point, vec4 air) {
    int side = BRICK_SIDE * args.x;
    ivec3 place = clamp(ivec3(point) / side, 0, 3);
    int slot = sources[flatten(place, 4)];
    vec3 texel = vec3(atlas_tile(max(slot, 0)) * (side + 2) + ATLAS_INSET - place * side) + point;
    return slot < 0 ? air : textureLod(stash, texel * texel_size(args.x), 0);
}

void main() {
    Brick brick = group_brick();
    int change = rescaling(brick.region);
    if (change == 0) return;
    uint thread = gl_LocalInvocationIndex;
    ivec3 corner = rescaled(brick.first, change), first = (corner & ~(BRICK_SIDE - 1)) - BRICK_SIDE;
    if (thread < 64) sources[thread] = -1;
    barrier();
    for (uint i = thread; i < grid.capacity; i += 256) {
        ivec3 place = (former[i].xyz - first) >> 4;
        if (former[i].w == brick.region && within(place, ivec3(0), ivec3(4))) sources[flatten(place, 4)] = int(i);
    }
    barrier();

    float ratio = change > 0 ? 2 : 0.5;
    vec3 start = vec3((corner - first) * args.x);
    vec3 low = start + ratio * args.x * vec3(brick.low) + 0.5, high = start + ratio * args.x * vec3(brick.end) - 0.5;
    vec4 air = args.y != 0 ? vec4(regions[brick.region].ambient_velocity, 0) : vec4(0);
    uint side = BRICK_SIDE * args.x + 2;
    for (uint i = thread; i < side * side * side; i += 256) {
        ivec3 voxel = unflatten(i, side) - 1;
        vec3 point = start + ratio * (vec3(voxel) + 0.5);
        vec4 value = sample_former(clamp(point, low, high), air);
        // Each part of the velocity lies on a face, so a coarse one is the mean of four fine ones.
        for (int axis = 0; axis < 3 * args.y; ++axis) {
            vec3 face = point - 0.5 * (ratio - 1) * vec3(equal(ivec3(axis), ivec3(0, 1, 2)));
            value = mix(value, sample_former(clamp(face, low, high), air), equal(ivec4(axis), ivec4(0, 1, 2, 3)));
        }
        imageStore(field, first_texel(brick, args.x) + voxel, nearest_half(value));
    }
}
