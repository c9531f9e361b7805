// What the gas kernels share. Scalars are heat, fuel, smoke and flame.
#ifndef BRASA_FLUID_GLSL
#define BRASA_FLUID_GLSL

#ifndef PASS_ARGS
#define PASS_ARGS SourceArgs
#endif
#include "fluid/fluid_data.h"
#include "grid/noise.glsl"
#include "grid/touches.glsl"
#include "grid/voxels.glsl"

BUFFER(SLOT_GASES) restrict readonly buffer Gases {
    GasStep gases[];
};

vec3 within_reach(vec3 path) {
    return BRICKS || SOLIDS ? path * min(1, REACH / max(largest(abs(path)), 1e-9)) : path;
}

// How far gas moves in the step, in velocity voxels.
vec3 travel(Brick brick, vec3 velocity) {
    return within_reach(velocity * gases[brick.region].voxels_per_speed);
}

// The heat over which fuel goes from not burning to burning fully.
const float IGNITION_WIDTH = 0.1;

float ignited(uint region, vec4 scalars) {
    return gases[region].burn > 0 ? smoothstep(0, IGNITION_WIDTH, scalars.x - gases[region].ignition) : 0;
}

// Fuel burns as if there were this much more of it. It then runs out in a finite time, and flames get tips.
const float FUEL_BIAS = 0.15;

// In this step.
float burnt_fuel(uint region, vec4 scalars) {
    return min(scalars.y, (scalars.y + FUEL_BIAS) * (1 - exp(-gases[region].burn * ignited(region, scalars))));
}

// Fuel counts for the smoke that it will burn to, so burning does not change a voxel's dye.
float fuel_weight(uint region) {
    return max(gases[region].burn > 0 ? gases[region].burn_smoke : 0, 1e-3);
}

float dye_weight(uint region, vec4 scalars) {
    return scalars.z + fuel_weight(region) * scalars.y;
}

// How much there is to see or to simulate. Cold fuel is unseen, so only enough for a flame counts.
float presence(vec4 scalars) {
    return max(max(abs(scalars.x), 0.05 * scalars.y), max(scalars.z, scalars.w));
}

// The corner of the workgroup's block, when blocks of 8^3 voxels tile a brick.
ivec3 block_corner(int scale) {
    return 8 * unflatten(gl_WorkGroupID.x, 2 * scale);
}

// Dense boxes have bricks that stick out of them.
bool block_is_idle(Brick brick, int scale, ivec3 corner) {
    return !BRICKS && any(greaterThanEqual(corner, brick.end * scale));
}

// `low` and `high` are in velocity voxels from the brick's corner.
bool touches(Shape shape, Brick brick, vec3 low, vec3 high) {
    return touches(shape, brick.region, world_position(brick, low), world_position(brick, high),
                   regions[brick.region].voxel_size);
}

// What BrickState::peaks holds for voxels whose largest scalars, without their signs, are `most`.
uint peak_of(uint region, vec4 most) {
    float amount = presence(most), faintest = regions[region].faintest;
    float seen = visibility(most.x * gases[region].glows, most.z * gases[region].smoke_depth);
    // Unseen heat and fuel count for a little, since they may yet burn.
    return floatBitsToUint(amount < faintest ? amount : faintest + seen + 0.01 * min(amount, 1));
}

// Each octant of a brick keeps its peak, which decides what bricks live on.
void note_peak(Brick brick, ivec3 corner, uint peak_bits) {
    int octant = flatten(corner / (8 * FINE), 2);
    if (peak_bits > states[brick.slot].peaks[octant]) atomicMax(states[brick.slot].peaks[octant], peak_bits);
}

#endif
