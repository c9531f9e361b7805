// What the coarse levels' kernels share. A workgroup takes one brick and a rim of its neighbours' cells, and works the
// rim out again for itself, which costs less than waiting for the neighbours between sweeps.
#include "grid/pressure.glsl"

const int THREADS = 256;
layout(local_size_x = THREADS) in;

BUFFER(2) restrict buffer CoarseResiduals {
    float coarse_residuals[];
};
BUFFER(3) restrict buffer Corrections {
    float corrections[];
};
BUFFER(4) restrict readonly buffer Conductances {
    uvec2 conductances[];
};

shared int homes[27];

// Returns the brick's slot. Passes a barrier.
uint find_homes() {
    uint slot = BRICKS ? live[gl_WorkGroupID.y].w & 0xffff : gl_WorkGroupID.y;
    if (gl_LocalInvocationIndex < 27) homes[gl_LocalInvocationIndex] = neighbours[slot * 27 + gl_LocalInvocationIndex];
    barrier();
    return slot;
}

struct Equation {
    uvec2 bytes;  // 0 where there is no fluid, or no brick
    float residual;
    uint index;
};

// `cell` may lie in a neighbour.
Equation equation_at(int level, ivec3 cell) {
    int home = homes[flatten((cell >> (4 - level)) + 1, 3)];
    uint index = coarse_index(level, max(home, 0), cell & ((BRICK_SIDE >> level) - 1));
    uvec2 bytes = conductances[index];
    // A missing brick is read from slot 0. The scratch of that, or of a dry brick, may never have been written.
    float residual = coarse_residuals[index];
    return home < 0 || (LIQUID && bytes == uvec2(0)) ? Equation(uvec2(0), 0, index) : Equation(bytes, residual, index);
}

// The cell of one colour in the `pair`th two along x, in a cube that starts at (-rim, -rim, -rim).
ivec3 coloured_cell(uint pair, int side, int rim, int colour) {
    ivec3 cell = unflatten(2 * pair, side) - rim;
    cell.x += (cell.x + cell.y + cell.z + colour) & 1;
    return cell;
}
