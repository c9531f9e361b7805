#version 450
// The finest level in one pass: starts each voxel at its parent's correction, and sweeps the brick in registers and
// shared memory. Adds the result to the pressure; with PROPOSES, just writes it, for conjugate residuals.
//
// The sweeps take in one layer of the neighbours' voxels. Without that overlap, two bricks would swap their errors
// across a face instead of removing them, and the warm start would make those grow.
#include "grid/pressure.glsl"

layout(constant_id = CONSTANT_SWITCH) const bool PROPOSES = false;

const int SIDE = BRICK_SIDE + 2, AREA = SIDE * SIDE, PAIRS = SIDE / 2;

// One thread for each column. A column is 9 pairs of voxels, and a pair has one of each colour.
layout(local_size_x = AREA) in;

BUFFER(0) restrict buffer Result {
    float result[];
};
BUFFER(1) restrict readonly buffer Residuals {
    float residuals[];
};
BUFFER(3) restrict readonly buffer Corrections {
    float corrections[];
};

// By colour, pair and column. The extra column is 0, and stands for all that lie beyond the tile.
const int PLANE = AREA + 1;
shared float values[2 * PAIRS * PLANE];

struct Colour {
    float value[PAIRS];
    float residual[PAIRS];
    float diagonal[PAIRS];  // beyond what its open faces give
    uvec3 cells;            // a byte each
};

ivec4 beside;  // the columns at -x, +x, -y and +y
bool regular;  // all fluid, with all faces open

// `upper` says which voxel of each pair has this colour.
void sweep(inout Colour own, Colour other, int colour, bool upper) {
    barrier();
    [[unroll]] for (int k = 0; k < PAIRS; ++k) {
        int plane = ((1 - colour) * PAIRS + k) * PLANE;
        float below = upper ? other.value[k] : k > 0 ? other.value[max(k - 1, 0)] : 0;
        float above = !upper ? other.value[k] : k < PAIRS - 1 ? other.value[min(k + 1, PAIRS - 1)] : 0;
        vec3 low = vec3(values[plane + beside[0]], values[plane + beside[2]], below);
        vec3 high = vec3(values[plane + beside[1]], values[plane + beside[3]], above);
        float solution = (own.residual[k] + sum(low + high)) * (1 / (6 + REGULARIZER));
        [[dont_flatten]] if (!regular) {
            uint cell = own.cells[k / 4] >> k % 4 * 8;
            float around = sum(mix(vec3(0), low, low_faces(cell)) + mix(vec3(0), high, high_faces(cell)));
            solution = (cell & FLUID) != 0 ? (own.residual[k] + around) /
                                                 (bitCount(cell & ALL_FACES) + (LIQUID ? own.diagonal[k] : REGULARIZER))
                                           : 0;
        }
        own.value[k] = mix(own.value[k], solution, args.relaxation);
    }
    [[unroll]] for (int k = 0; k < PAIRS; ++k)
        values[(colour * PAIRS + k) * PLANE + gl_LocalInvocationIndex] = own.value[k];
}

void main() {
    uint slot = live[gl_WorkGroupID.y].w & 0xffff;
    int thread = int(gl_LocalInvocationIndex);
    if (is_dry()) {
        // Its neighbours read it as air.
        for (int i = thread; i < (args.cycle == 0 ? BRICK_VOXELS : 0); i += AREA) result[slot * BRICK_VOXELS + i] = 0;
        return;
    }
    ivec2 place = ivec2(thread % SIDE, thread / SIDE) - 1, home_place = place & (BRICK_SIDE - 1);
    bvec4 on_rim = equal(place.xxyy, ivec4(-1, BRICK_SIDE, -1, BRICK_SIDE));
    beside = mix(thread + ivec4(-1, 1, -SIDE, SIDE), ivec4(AREA), on_rim);
    uint rim_faces = uint(on_rim[0]) | uint(on_rim[1]) << 1 | uint(on_rim[2]) << 2 | uint(on_rim[3]) << 3;

    // The column runs through three bricks. A missing one is read as our own, with cells that are not fluid.
    int homes[3];
    uvec4 home_cells[3];
    [[unroll]] for (int i = 0; i < 3; ++i) {
        int home = neighbour(slot, ivec3(place >> 4, i - 1));
        homes[i] = home < 0 ? int(slot) : home;
        home_cells[i] = home < 0 ? uvec4(0) : column_at(home, home_place);
    }

    bool red_is_upper = ((place.x + place.y) & 1) != 0;
    Colour red, black;
    red.cells = black.cells = uvec3(0);
    regular = true;
    [[unroll]] for (int k = 0; k < PAIRS; ++k) {
        vec2 value, residual, diagonal;
        uvec2 cell;
        [[unroll]] for (int i = 0; i < 2; ++i) {
            int z = 2 * k + i - 1, home = 1 + (z >> 4);
            ivec3 voxel = ivec3(home_place, z & (BRICK_SIDE - 1));
            cell[i] = cell_in(home_cells[home], voxel.z);
            float parent = corrections[finished_index(homes[home], voxel >> 1)];
            value[i] = (cell[i] & FLUID) != 0 ? parent : 0;
            // A voxel beyond the tile has the same parent as the one before it, and stays at that value.
            uint outer_faces = rim_faces | (z < 0 ? face_bit(2, false) : z == BRICK_SIDE ? face_bit(2, true) : 0);
            residual[i] = residuals[fine_index(homes[home], voxel)] + bitCount(cell[i] & outer_faces) * value[i];
            diagonal[i] = REGULARIZER + surface_diagonal(place, z);
            regular = regular && cell[i] == (FLUID | ALL_FACES) && (!LIQUID || diagonal[i] == REGULARIZER);
        }
        if (red_is_upper) {
            value = value.yx;
            residual = residual.yx;
            cell = cell.yx;
            diagonal = diagonal.yx;
        }
        red.value[k] = value.x;
        red.residual[k] = residual.x;
        red.cells[k / 4] |= cell.x << k % 4 * 8;
        red.diagonal[k] = diagonal.x;
        black.diagonal[k] = diagonal.y;
        black.value[k] = value.y;
        black.residual[k] = residual.y;
        black.cells[k / 4] |= cell.y << k % 4 * 8;
        values[(PAIRS + k) * PLANE + thread] = value.y;
    }
    if (thread < 2 * PAIRS) values[thread * PLANE + AREA] = 0;

    for (uint i = 0; i < args.sweeps; ++i) {
        sweep(red, black, 0, red_is_upper);
        sweep(black, red, 1, !red_is_upper);
    }

    if (any(on_rim)) return;
    uint first = fine_index(slot, ivec3(place, 0));
    float old[BRICK_SIDE], keep = kept_share(live[gl_WorkGroupID.y].w >> 16);
    [[unroll]] for (int z = 0; z < BRICK_SIDE; ++z)
        old[z] = PROPOSES ? 0 : result[first + z * LAYER];
    [[unroll]] for (int z = 0; z < BRICK_SIDE; ++z) {
        float correction = red_is_upper == (z % 2 == 0) ? red.value[(z + 1) / 2] : black.value[(z + 1) / 2];
        result[first + z * LAYER] = keep * old[z] + correction;
    }
}
