#version 450
// From particles to the grid: velocity on each voxel's low faces, and at its centre density, level and foam.
#include "liquid/sorting.glsl"

layout(local_size_x = 256) in;

BUFFER(5) restrict readonly buffer Pressure {
    float pressure[];
};
SAMPLED(0) sampler3D last_velocity;
SAMPLED(1) sampler3D last_surface;  // z: the voxel had let go of its wall
FIELD_OUT(0) gathered;
FIELD_OUT(1) contents;  // density, level, whether it lets go of its wall, foam

// Fixed point: a voxel's worth of particles at their fastest still fits, eight times over.
const float WEIGHT_UNIT = 65536;

// A level that makes a voxel air for the pressure solve, with the surface at its very centre.
const float JUST_OUTSIDE = 1e-3;

// Density runs from 0 to 1 across a flat surface as the integral of the tent that gathers it. This is the inverse, in
// voxels.
float level_of(float density) {
    return density > 0.5 ? sqrt(2 * max(1 - density, 0)) - 1 : 1 - sqrt(2 * density);
}

// Walls can only push. Liquid that one would have to pull is let go, for as long as it is moving away.
bool lets_go(Brick brick, ivec3 voxel, uint faces) {
    if (faces == ALL_FACES || is_new(brick)) return false;
    if (fetch(last_surface, voxel).z == 0) {
        return pressure[brick.slot * BRICK_VOXELS + flatten(voxel - brick.first, BRICK_SIDE)] <
               -0.05 * length(args.fall) - 1e-4;
    }
    float outflow = 0;
    for (int face = 0; face < 6; ++face) {
        int axis = face / 2;
        if ((faces >> face & 1) != 0)
            outflow += (face % 2 * 2 - 1) * fetch(last_velocity, voxel + face % 2 * unit(axis))[axis];
    }
    return outflow > 0;
}

void main() {
    Brick brick = group_brick();
    ivec3 voxel = thread_voxel(brick);
    if (!in_liquid_box(voxel)) return;
    uint faces = current_faces(brick, voxel);
    bvec3 low_open = notEqual(uvec3(faces) & uvec3(1, 4, 16), uvec3(0)),
          high_open = notEqual(uvec3(faces) & uvec3(2, 8, 32), uvec3(0));
    // Nothing comes through a closed face, and what lies on our side of one is all ours.
    ivec3 first = max(voxel - ivec3(low_open), 0), last = min(voxel + ivec3(high_open), box_size() - 1);
    vec3 lowest = mix(vec3(0), vec3(-2), low_open), highest = mix(vec3(0), vec3(2), high_open),
         centre = vec3(voxel) + 0.5;
    ivec3 span = last - first + 1;
    ivec4 weights = ivec4(0), sums = ivec4(0);
    for (int i = 0; i < span.x * span.y * span.z; ++i) {
        uvec2 range = ranges[voxel_index(first + ivec3(i % span.x, i / span.x % span.y, i / (span.x * span.y)))];
        for (uint k = range.x; k < range.x + range.y; ++k) {
            vec3 offset = sorted[k].place - centre;
            vec3 at_centre = max(1 - abs(clamp(offset, lowest, highest)), 0), at_face = max(1 - abs(offset + 0.5), 0);
            vec4 weight =
                WEIGHT_UNIT * vec4(at_face * at_centre.yzx * at_centre.zxy, at_centre.x * at_centre.y * at_centre.z);
            weight = floor(weight + 0.5);
            weights += ivec4(weight);
            sums += ivec4(
                round(weight * vec4(clamp(sorted[k].velocity, -FASTEST_PARTICLE, FASTEST_PARTICLE), sorted[k].foam)));
        }
    }
    // A face that particles barely reach would get a velocity of mostly rounding.
    bvec3 reached = greaterThan(weights.xyz, ivec3(64));
    vec4 means = vec4(sums) / vec4(max(weights, 1));
    imageStore(gathered, voxel,
               nearest_half(vec4(mix(vec3(0), means.xyz, reached), dot(vec3(reached), vec3(1, 2, 4)))));

    float density = weights.w / (WEIGHT_UNIT * PARTICLES_PER_VOXEL), level = level_of(density);
    bool let_go = level < 0 && lets_go(brick, voxel, faces);
    // As in a gas, the last voxels toward an open high face are held at the air's pressure.
    bool at_open_end = any(bvec3(uvec3(equal(voxel, box_size() - 1)) & uvec3(not(high_walls(brick)))));
    if (let_go || at_open_end) level = max(level, JUST_OUTSIDE);
    imageStore(contents, voxel, nearest_half(vec4(density, level, let_go, means.w)));
}
