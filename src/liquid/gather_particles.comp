#version 450
// From particles to the grid: velocity on each voxel's low faces, and at its centre density, level and heat.
#include "liquid/sorting.glsl"

layout(constant_id = CONSTANT_SWITCH) const bool IS_HOT = false;

layout(local_size_x = 256) in;

BUFFER(5) restrict readonly buffer Pressure {
    float pressure[];
};
SAMPLED(0) sampler3D last_velocity;
SAMPLED(1) sampler3D last_surface;  // z: the voxel had let go of its wall
FIELD_OUT(0) gathered;
FIELD_OUT(1) contents;  // density, level, whether it lets go of its wall, the share of its heat that is left

// Fixed point: a voxel's worth of particles at their fastest still fits, eight times over.
const float WEIGHT_UNIT = 65536;

// A level that makes a voxel air for the pressure solve, with the surface at its very centre.
const float JUST_OUTSIDE = 1e-3;

// The nearest to it inside. Any nearer and wet_share() would clamp some faces and not others, which stirs a still pool.
const float JUST_INSIDE = -4e-3;

// Density runs from 0 to 1 across a flat surface as the integral of the tent that gathers it. This is the inverse, in
// voxels.
float level_of(float density) {
    return density > 0.5 ? min(sqrt(2 * max(1 - density, 0)) - 1, JUST_INSIDE) : 1 - sqrt(2 * density);
}

// Walls can only push. Liquid that one would have to pull is let go, for as long as it is moving away.
bool lets_go(ivec3 voxel, uint faces) {
    if (faces == ALL_FACES || is_new(home)) return false;
    if (fetch(last_surface, voxel).z == 0) {
        return pressure[home.slot * BRICK_VOXELS + flatten(voxel - home.first, BRICK_SIDE)] <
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

// Threads that share a voxel. They read neighbouring particles, which costs far less than reading scattered ones.
const uint SHARERS = 4;

// Of the workgroup's voxels and those around them.
const ivec3 NEAR = ivec3(10, 10, 6);
shared uvec2 near_ranges[NEAR.x * NEAR.y * NEAR.z];
shared bool has_particles;

shared uint block_faces[256];
shared int totals[8 * 256];  // weights and then sums, for the three faces and the centre

// Adds a share of the particles around one of the workgroup's voxels.
void add_particles(ivec3 corner, uint index, uint sharer) {
    ivec3 place = unflatten(index, 8);
    bvec3 low_open = on_side(block_faces[index], false), high_open = on_side(block_faces[index], true);
    // Nothing comes through a closed face, and what lies on our side of one is all ours.
    vec3 lowest = mix(vec3(0), vec3(-2), low_open), highest = mix(vec3(0), vec3(2), high_open),
         centre = vec3(corner + place) + 0.5;
    ivec3 first = place + 1 - ivec3(low_open), last = place + 1 + ivec3(high_open), near = first;
    ivec4 weights = ivec4(0), sums = ivec4(0);
    do {
        uvec2 range = near_ranges[flatten(near, NEAR.x)];
        for (uint k = range.x + sharer; k < range.x + range.y; k += SHARERS) {
            vec3 offset = sorted[k].place - centre;
            vec3 at_centre = max(1 - abs(clamp(offset, lowest, highest)), 0), at_face = max(1 - abs(offset + 0.5), 0);
            // Adding 2^23 leaves the nearest whole number in the low bits, and is several times faster than converting.
            const float WHOLE = 8388608;
            precise vec4 raised = WHOLE + WEIGHT_UNIT * vec4(at_face * at_centre.yzx * at_centre.zxy,
                                                             at_centre.x * at_centre.y * at_centre.z),
                         weight = raised - WHOLE;
            weights += floatBitsToInt(raised) - floatBitsToInt(WHOLE);
            // The same with a sign, in units of 4.
            precise vec3 momentum = fma(weight.xyz, sorted[k].velocity, vec3(6 * WHOLE));
            sums.xyz += 4 * (floatBitsToInt(momentum) - floatBitsToInt(6 * WHOLE));
            if (IS_HOT) sums.w += int(weight.w * unpackUnorm2x16(sorted[k].warmth).x);
        }
        if (++near.x > last.x) near.xy = ivec2(first.x, near.y + 1);
        if (near.y > last.y) near.yz = ivec2(first.y, near.z + 1);
    } while (near.z <= last.z);
    [[unroll]] for (uint i = 0; i < 4; ++i) {
        atomicAdd(totals[256 * i + index], weights[i]);
        atomicAdd(totals[256 * (i + 4) + index], sums[i]);
    }
}

void main() {
    uint thread = gl_LocalInvocationIndex;
    ivec3 voxel = begin_voxel(), corner = voxel - unflatten(thread, 8);
    uint faces = block_faces[thread] = in_liquid_box(voxel) ? current_faces(voxel) : 0;
    [[unroll]] for (uint i = 0; i < 8; ++i)
        totals[256 * i + thread] = 0;
    if (thread == 0) has_particles = false;
    barrier();
    for (uint i = thread; i < near_ranges.length(); i += 256) {
        ivec3 near = corner + unflatten(i, NEAR.x) - 1;
        near_ranges[i] = has_voxel(near) ? ranges[voxel_index(near)] : uvec2(0);
        if (near_ranges[i].y > 0) has_particles = true;
    }
    barrier();
    uint turn = 0;
    if (has_particles) {
        do {
            add_particles(corner, (256 * turn + thread) / SHARERS, thread % SHARERS);
        } while (++turn < SHARERS);
    }
    barrier();
    if (!in_liquid_box(voxel)) return;

    ivec4 weights, sums;
    [[unroll]] for (uint i = 0; i < 4; ++i) {
        weights[i] = totals[256 * i + thread];
        sums[i] = totals[256 * (i + 4) + thread];
    }
    // A face that particles barely reach would get a velocity of mostly rounding.
    bvec3 reached = greaterThan(weights.xyz, ivec3(64));
    vec4 means = vec4(sums) / vec4(max(weights, 1));
    STORE(gathered, voxel, nearest_half(vec4(mix(vec3(0), means.xyz, reached), dot(vec3(reached), vec3(1, 2, 4)))));

    float density = weights.w / (WEIGHT_UNIT * PARTICLES_PER_VOXEL), level = level_of(density);
    bool let_go = level < 0 && lets_go(voxel, faces);
    // As in a gas, the last voxels toward an open high face are held at the air's pressure.
    bool at_open_end = any(bvec3(uvec3(equal(voxel, box_end() - 1)) & uvec3(not(high_walls(home)))));
    if (let_go || at_open_end) level = max(level, JUST_OUTSIDE);
    STORE(contents, voxel, nearest_half(vec4(density, level, let_go, means.w)));
}
