// Each voxel's byte of open faces, and the faces that solids close.
#ifndef BRASA_GRID_CELLS_GLSL
#define BRASA_GRID_CELLS_GLSL

#include "grid/bricks.glsl"

const uint ALL_FACES = 63;
const uint FLUID = 64;      // pressure is solved here
const uint UNSORTED = 128;  // outside the box, or in a new brick: shut, yet no solid

#ifdef WRITES_CELLS
#define CELL_ACCESS restrict
#else
#define CELL_ACCESS restrict readonly
#endif

// A column of 16 bytes along z for each x and y of a brick.
BUFFER(SLOT_CELLS) CELL_ACCESS buffer Cells {
    uvec4 columns[];
};

// Four words a voxel, valid in bricks whose `solid_at` is this step. The first three are its low faces: 0 if open,
// else CLOSED and the solid's speed through the face as a half float. The last is 0 unless a solid swept over the
// voxel.
#ifdef WRITES_SOLIDS
BUFFER(SLOT_SOLIDS) restrict coherent buffer Solids {
    uint solids[];
};
#else
BUFFER(SLOT_SOLIDS) restrict readonly buffer Solids {
    uint solids[];
};
#endif
const uint CLOSED = 0x10000;
const int SWEPT = 3;

uint face_bit(int axis, bool high) {
    return 1u << (2 * axis + int(high));
}
ivec3 face_direction(int face) {
    return unit(face / 2) * (face % 2 * 2 - 1);
}
bool is_open(uint cell, int axis, bool high) {
    return (cell & face_bit(axis, high)) != 0;
}

uvec4 column_at(uint slot, ivec2 place) {
    return columns[slot * 256 + place.y * BRICK_SIDE + place.x];
}

uint cell_in(uvec4 column, int z) {
    uvec2 half_column = z < 8 ? column.xy : column.zw;
    return bitfieldExtract((z & 4) == 0 ? half_column.x : half_column.y, (z & 3) * 8, 8);
}

uint cell_at(uint slot, ivec3 voxel) {
    return bitfieldExtract(columns[slot * 256 + voxel.y * BRICK_SIDE + voxel.x][voxel.z >> 2], (voxel.z & 3) * 8, 8);
}

uint solid_index(uint slot, ivec3 voxel, int word) {
    return (slot * 4 + word) * BRICK_VOXELS + flatten(voxel, BRICK_SIDE);
}

// `voxel` may lie in a neighbour.
uint solid_word(Brick brick, ivec3 voxel, int word) {
    int slot = SOLIDS ? neighbour(brick.slot, voxel >> 4) : -1;
    if (slot < 0 || states[slot].solid_at != grid.step) return 0;
    return solids[solid_index(slot, voxel & (BRICK_SIDE - 1), word)];
}

// Of a voxel in the box, as the walls and solids now stand.
uint open_faces(Brick brick, ivec3 voxel, bool solids_near) {
    uint cell = ALL_FACES;
    for (int axis = 0; axis < 3; ++axis) {
        if (voxel[axis] == brick.low[axis]) cell &= ~(brick.walls & face_bit(axis, false));
        if (voxel[axis] == brick.end[axis] - 1) cell &= ~(brick.walls & face_bit(axis, true));
        if (!solids_near) continue;
        if (solid_word(brick, voxel, axis) != 0) cell &= ~face_bit(axis, false);
        if (solid_word(brick, voxel + unit(axis), axis) != 0) cell &= ~face_bit(axis, true);
    }
    return cell;
}

// The velocity through a voxel's closed low face: a solid's, or a wall's 0.
float closed_face_velocity(Brick brick, ivec3 voxel, int axis) {
    return unpackHalf2x16(solid_word(brick, voxel, axis)).x;
}

// A sweep names the voxel that was on the same side of the solid a step ago. Later sweeps compare greater.
uint pack_sweep(ivec3 offset, float time) {
    uvec3 bytes = uvec3(clamp(offset, -127, 127) + 128);
    return uint(clamp(time, 0, 1) * 255) << 24 | bytes.z << 16 | bytes.y << 8 | bytes.x;
}

ivec3 sweep_offset(uint sweep) {
    return ivec3(uvec3(sweep) >> uvec3(0, 8, 16) & 255u) - 128;
}

#endif
