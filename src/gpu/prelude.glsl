// The first include of every kernel.
#ifndef BRASA_GPU_PRELUDE_GLSL
#define BRASA_GPU_PRELUDE_GLSL
#extension GL_EXT_control_flow_attributes : require

#include "gpu/shared.h"

#define BUFFER(slot) layout(std430, binding = slot)
#define SAMPLED(index) layout(binding = SLOT_SAMPLED + index) uniform
#define FIELD_OUT(index) layout(binding = SLOT_IMAGE + index, rgba16f) uniform restrict writeonly image3D

// A short loop with a long body is written with `do`, since lavapipe runs the body of a `for` once more, masked.

const float PI = 3.14159265;

float largest(vec3 v) {
    return max(v.x, max(v.y, v.z));
}
float smallest(vec3 v) {
    return min(v.x, min(v.y, v.z));
}
float sum(vec3 v) {
    return v.x + v.y + v.z;
}
ivec3 unit(int axis) {
    return ivec3(axis == 0, axis == 1, axis == 2);
}
bool within(ivec3 v, ivec3 low, ivec3 end) {
    return all(greaterThanEqual(v, low)) && all(lessThan(v, end));
}
bool overlap(vec3 low_a, vec3 high_a, vec3 low_b, vec3 high_b) {
    return all(lessThanEqual(low_a, high_b)) && all(lessThanEqual(low_b, high_a));
}

// The place of `index` in a cube of `side`, x fastest.
ivec3 unflatten(uint index, uint side) {
    return ivec3(index % side, index / side % side, index / (side * side));
}
int flatten(ivec3 v, int side) {
    return v.x + side * (v.y + side * v.z);
}

// Four of the corners of a cube from -1 to 1. Their mean is 0, and so are the products of their axes.
vec3 tetrahedron_corner(int i) {
    return 2 * vec3(i & 1, i >> 1, (i ^ i >> 1) & 1) - 1;
}

uint scramble(uint x) {
    x = (x ^ (x >> 16)) * 0x85ebca6bu;
    x = (x ^ (x >> 13)) * 0xc2b2ae35u;
    return x ^ (x >> 16);
}

uint hash(ivec3 v, uint seed) {
    return scramble(uint(v.x) * 0x8da6b343u + uint(v.y) * 0xd8163841u + uint(v.z) * 0xcb1ab31fu + seed);
}

float unit_random(uint bits) {
    return float(bits >> 8) / 16777216.0;
}

// Devices round stores to half floats in different ways, so kernels drop the 13 spare bits themselves.
vec4 drop_spare_bits(vec4 value, uvec4 nudge) {
    return uintBitsToFloat((floatBitsToUint(clamp(value, -6e4, 6e4)) + nudge) & 0xffffe000u);
}

vec4 nearest_half(vec4 value) {
    return drop_spare_bits(value, uvec4(0x1000u));
}

// For a blend of halves, which cannot be too large.
vec3 nearest_half_in_range(vec3 value) {
    return uintBitsToFloat((floatBitsToUint(value) + 0x1000u) & 0xffffe000u);
}

// Right on average, so that increments under half a unit in the last place still add up.
vec4 dithered_half(vec4 value, uint random) {
    return drop_spare_bits(value, (uvec4(random) >> uvec4(0, 6, 12, 19)) & 0x1fffu);
}

#endif
