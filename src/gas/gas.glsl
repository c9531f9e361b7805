// What the gas kernels share. Scalars are heat, fuel, smoke and flame.
#ifndef BRASA_GAS_GLSL
#define BRASA_GAS_GLSL

#define PASS_ARGS SourceArgs
#include "gas/gas_data.h"
#include "grid/noise.glsl"
#include "grid/voxels.glsl"

BUFFER(SLOT_GASES) restrict readonly buffer Gases { GasStep gases[]; };

// How far gas moves in the step, in velocity voxels.
vec3 travel(Brick brick, vec3 velocity) {
    vec3 voxels = velocity * gases[brick.region].voxels_per_speed;
    return BRICKS || SOLIDS ? voxels * min(1, REACH / max(largest(abs(voxels)), 1e-9)) : voxels;
}

// How much there is to see or to simulate.
float presence(vec4 scalars) { return max(largest(scalars.yzw), abs(scalars.x)); }

// The corner of the workgroup's block, when blocks of 8^3 voxels tile a brick.
ivec3 block_corner(int scale) { return 8 * unflatten(gl_WorkGroupID.x, 2 * scale); }

// Dense boxes have bricks that stick out of them.
bool block_is_idle(Brick brick, int scale, ivec3 corner) {
    return !BRICKS && any(greaterThanEqual(corner, brick.end * scale));
}

// Each octant of a brick keeps its peak presence, which decides what bricks live on.
void note_peak(Brick brick, ivec3 corner, uint peak_bits) {
    if (peak_bits != 0) atomicMax(states[brick.slot].peaks[flatten(corner / (8 * FINE), 2)], peak_bits);
}

#endif
