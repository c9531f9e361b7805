#version 450
// One colour of a red-black sweep on a coarse level. With VARIANT, that colour is instead interpolated from the
// level below; the sweep that follows fills in the other.
#include "grid/pressure.glsl"

layout(local_size_x = 256) in;

BUFFER(2) restrict readonly buffer CoarseResiduals { float coarse_residuals[]; };
BUFFER(3) restrict buffer Corrections { float corrections[]; };
BUFFER(4) restrict readonly buffer Conductances { uvec2 conductances[]; };

vec3 values_beside(uint level, uint slot, ivec3 cell, ivec3 direction) {
    vec3 values;
    [[unroll]] for (int axis = 0; axis < 3; ++axis) {
        int index = near_coarse_index(level, slot, cell + unit(axis) * direction);
        values[axis] = VALUE_OR_ZERO(corrections, index, 0);
    }
    return values;
}

// Linear along each axis, and flat toward a closed face.
float interpolate(uint slot, ivec3 cell) {
    uint parent = coarse_index(args.level + 1, slot, cell >> 1);
    uvec2 bytes = conductances[parent];
    vec3 reach = mix(unpack_conductances(bytes.x), unpack_conductances(bytes.y), bvec3(cell & 1));
    vec3 beside = values_beside(args.level + 1, slot, cell >> 1, 2 * (cell & 1) - 1);
    return corrections[parent] + 0.25 * dot(min(reach, 2), beside - corrections[parent]);
}

void main() {
    int bits = 4 - int(args.level);
    uint number = 2 * gl_GlobalInvocationID.x, live_index = number >> 3 * bits;
    if (live_index >= live_header.count) return;
    uint slot = live[live_index].w & 0xffff;
    ivec3 cell = ivec3(uvec3(number) >> uvec3(0, bits, 2 * bits)) & ((1 << bits) - 1);
    cell.x += (cell.y + cell.z + int(args.colour)) & 1;
    uint index = coarse_index(args.level, slot, cell);
    uvec2 bytes = conductances[index];
    if (VARIANT) {
        corrections[index] = bytes == uvec2(0) ? 0 : interpolate(slot, cell);
        return;
    }
    float solution = coarse_solution(args.level, bytes, coarse_residuals[index], values_beside(args.level, slot, cell, ivec3(-1)),
                                     values_beside(args.level, slot, cell, ivec3(1)));
    corrections[index] = args.relaxation == 1 ? solution : mix(corrections[index], solution, args.relaxation);
}
