#version 450
// The finest level in one pass: interpolates the correction into shared memory, and sweeps the brick there while its
// border stands still. Adds the result to the pressure; with VARIANT, just writes it, for conjugate gradients.
#include "grid/pressure.glsl"

layout(local_size_x = BRICK_SIDE, local_size_y = BRICK_SIDE) in;

BUFFER(0) restrict buffer Result { float result[]; };
BUFFER(1) restrict readonly buffer Residuals { float residuals[]; };
BUFFER(3) restrict readonly buffer Corrections { float corrections[]; };

const int SIDE = BRICK_SIDE + 2, PARENT_SIDE = BRICK_SIDE / 2 + 2;
const ivec3 STRIDE = ivec3(1, SIDE, SIDE * SIDE), PARENT_STRIDE = ivec3(1, PARENT_SIDE, PARENT_SIDE * PARENT_SIDE);
shared float values[SIDE * SIDE * SIDE];
shared float parents[PARENT_SIDE * PARENT_SIDE * PARENT_SIDE];

void interpolate(ivec3 voxel, uint cell) {
    int parent = flatten((voxel >> 1) + 1, PARENT_SIDE);
    ivec3 toward = (2 * (voxel & 1) - 1) * PARENT_STRIDE;
    vec3 beside = vec3(parents[parent + toward.x], parents[parent + toward.y], parents[parent + toward.z]);
    bvec3 open = mix(low_faces(cell), high_faces(cell), bvec3(voxel & 1));
    float value = parents[parent] + 0.25 * sum(mix(vec3(0), beside - parents[parent], open));
    values[flatten(voxel + 1, SIDE)] = (cell & FLUID) != 0 ? value : 0;
}

void relax(int index, uint cell, float residual) {
    vec3 low = vec3(values[index - STRIDE.x], values[index - STRIDE.y], values[index - STRIDE.z]);
    vec3 high = vec3(values[index + STRIDE.x], values[index + STRIDE.y], values[index + STRIDE.z]);
    float solution = (residual + sum(low + high)) * (1 / (6 + GIVE));
    if (cell != (FLUID | ALL_FACES)) {
        float around = sum(mix(vec3(0), low, low_faces(cell)) + mix(vec3(0), high, high_faces(cell)));
        solution = (cell & FLUID) != 0 ? (residual + around) / (bitCount(cell & ALL_FACES) + GIVE) : 0;
    }
    values[index] = mix(values[index], solution, SMOOTHING);
}

void main() {
    uint slot = live[gl_WorkGroupID.y].w & 0xffff;
    ivec2 place = ivec2(gl_LocalInvocationID.xy);
    uvec4 cells = column_at(slot, place);
    uint first = fine_index(slot, ivec3(place, 0));
    float residual[BRICK_SIDE];
    [[unroll]] for (int z = 0; z < BRICK_SIDE; ++z) residual[z] = residuals[first + z * LAYER];

    [[unroll]] for (uint pass = 0; pass < 4; ++pass) {
        uint i = pass * LAYER + gl_LocalInvocationIndex;
        if (i >= parents.length()) break;
        int index = near_coarse_index(1, slot, unflatten(i, PARENT_SIDE) - 1);
        parents[i] = VALUE_OR_ZERO(corrections, index, 0);
    }
    ivec3 border[6];
    uint border_cell[6];
    [[unroll]] for (int face = 0; face < 6; ++face) {
        int depth = face % 2 == 0 ? -1 : BRICK_SIDE;
        border[face] = face < 2 ? ivec3(depth, place.yx) : face < 4 ? ivec3(place.y, depth, place.x) : ivec3(place, depth);
        int home = neighbour(slot, unit(face / 2) * (face % 2 * 2 - 1));
        border_cell[face] = home < 0 ? 0 : cell_at(home, border[face] & (BRICK_SIDE - 1));
    }
    barrier();
    [[unroll]] for (int z = 0; z < BRICK_SIDE; ++z) interpolate(ivec3(place, z), cell_in(cells, z));
    [[unroll]] for (int face = 0; face < 6; ++face) interpolate(border[face], border_cell[face]);

    int foot = flatten(ivec3(place + 1, 1), SIDE);
    for (uint half_sweep = 0; half_sweep < 2 * args.sweeps; ++half_sweep) {
        barrier();
        int odd = (place.x + place.y + int(half_sweep)) & 1;
        [[unroll]] for (int z = 0; z < BRICK_SIDE; z += 2) {
            uint cell = bitfieldExtract(cells[z / 4], (z % 4 + odd) * 8, 8);
            relax(foot + (z + odd) * STRIDE.z, cell, odd != 0 ? residual[z + 1] : residual[z]);
        }
    }
    // A thread wrote all of its own column, so no barrier is needed.
    [[unroll]] for (int z = 0; z < BRICK_SIDE; ++z) {
        float correction = values[foot + z * STRIDE.z];
        result[first + z * LAYER] = VARIANT ? correction : args.keep * result[first + z * LAYER] + correction;
    }
}
