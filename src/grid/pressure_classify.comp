#version 450
// Sorts a brick's voxels into fluid, open air and solid, and derives the coarse levels' conductances. Runs only for
// bricks around which something changed.
#define WRITES_CELLS
#include "grid/pressure.glsl"

layout(local_size_x = BRICK_SIDE, local_size_y = BRICK_SIDE) in;

BUFFER(0) restrict writeonly buffer Pressure {
    float pressure[];
};
BUFFER(4) restrict writeonly buffer Conductances {
    uvec2 conductances[];
};

shared bool has_fluid;
shared uint present;  // a bit for each neighbour
shared uvec4 own_columns[LAYER];
// Six for each coarse cell, in the order of the face bits. Negative where the face leads to open air.
shared float links[COARSE_CELLS * 6];

Brick brick;

bool has_brick(ivec3 voxel) {
    return (present >> flatten((voxel >> 4) + 1, 3) & 1) != 0;
}

// A voxel keeps only its low faces. One whose high face is open and kept nowhere is held at ambient pressure.
bool is_air(ivec3 voxel) {
    if (!within(voxel, brick.low, brick.end) || !has_brick(voxel) || surface_at(brick.first + voxel).x >= 0)
        return true;
    for (int axis = 0; axis < 3; ++axis) {
        bool last = voxel[axis] == brick.end[axis] - 1;
        if (last ? !high_walls(brick)[axis] : !has_brick(voxel + unit(axis))) return true;
    }
    return false;
}

uint classify(ivec3 voxel, bool solids_near) {
    if (!within(voxel, brick.low, brick.end)) return UNSORTED;
    uint cell = open_faces(brick, voxel, solids_near);
    return cell != 0 && !is_air(voxel) ? cell | FLUID : cell;
}

int level_start(int level) {
    return level == 1 ? 0 : level == 2 ? 512 : level == 3 ? 576 : 584;
}

uint own_cell(ivec3 voxel) {
    return cell_in(own_columns[voxel.y * BRICK_SIDE + voxel.x], voxel.z);
}

float link(int level, ivec3 cell, int face) {
    if (level > 0) return links[(level_start(level) + flatten(cell, BRICK_SIDE >> level)) * 6 + face];
    uint wanted = FLUID | 1u << face;
    if ((own_cell(cell) & wanted) != wanted) return 0;
    ivec3 beyond = cell + unit(face / 2) * (face % 2 * 2 - 1);
    return is_air(beyond) ? -1 / wet_share(surface_at(brick.first + cell).x, surface_at(brick.first + beyond).x) : 1;
}

// The mean over the four rows of children that run toward the face. Open air keeps its true distance from the
// coarse centre: placed further out, the cycle would overshoot.
float coarse_link(int level, ivec3 cell, int face) {
    int axis = face / 2;
    float to_fluid = 0, to_air = 0;
    for (int row = 0; row < 4; ++row) {
        ivec3 foot = 2 * cell + (row & 1) * unit((axis + 1) % 3) + (row >> 1) * unit((axis + 2) % 3);
        float outer = link(level - 1, foot + face % 2 * unit(axis), face);
        float inner = link(level - 1, foot + (1 - face % 2) * unit(axis), face);
        if (inner < 0) {
            to_air += 2 / max(-1 / inner - 0.5, 0.26);
        } else if (outer < 0) {
            to_air += 2 / (-1 / outer + 0.5);
        } else {
            to_fluid += outer;
        }
    }
    return (to_air > to_fluid ? -0.25 : 0.25) * (to_air + to_fluid);
}

void coarsen(int level) {
    int side = BRICK_SIDE >> level;
    for (uint i = gl_LocalInvocationIndex; i < side * side * side; i += LAYER) {
        uvec2 bytes = uvec2(0);
        for (int face = 0; face < 6; ++face) {
            float conductance = coarse_link(level, unflatten(i, side), face);
            links[(level_start(level) + i) * 6 + face] = conductance;
            bytes[face % 2] |= min(uint(ceil(abs(conductance) / CONDUCTANCE_UNIT)), 255) << face / 2 * 8;
        }
        conductances[coarse_index(level, brick.slot, unflatten(i, side))] = bytes;
    }
}

void main() {
    brick = group_brick();
    bool solids_near = brick.near_solids, fresh = is_new(brick);
    bool stale =
        LIQUID || fresh || states[brick.slot].relinked_at == grid.step || regions[brick.region].moved_at == grid.step;
    if (!stale && !(solids_near && args.colliders_changed != 0)) return;

    uint own = gl_LocalInvocationIndex;
    if (own == 0) present = 0;
    if (own == 0) has_fluid = false;
    barrier();
    if (own < 27 && neighbours[brick.slot * 27 + own] >= 0) atomicOr(present, 1u << own);
    barrier();

    uvec4 column = uvec4(0);
    for (int z = 0; z < BRICK_SIDE; ++z) {
        ivec3 voxel = ivec3(gl_LocalInvocationID.xy, z);
        uint cell = classify(voxel, solids_near);
        column[z / 4] |= cell << z % 4 * 8;
        if (fresh || (cell & FLUID) == 0) pressure[fine_index(brick.slot, voxel)] = 0;
    }
    columns[brick.slot * LAYER + own] = own_columns[own] = column;
    if (LIQUID) {
        if ((column & FLUID * 0x01010101u) != uvec4(0)) has_fluid = true;
        barrier();
        if (own == 0) totals[dry_index()].x = float(!has_fluid);
        if (!has_fluid) {
            for (uint level = 1; level <= 4; ++level) {
                uint side = BRICK_SIDE >> level, first = coarse_index(level, brick.slot, ivec3(0));
                for (uint i = own; i < side * side * side; i += LAYER) conductances[first + i] = uvec2(0);
            }
            return;
        }
    }
    for (int level = 1; level <= 4; ++level) {
        barrier();
        coarsen(level);
    }
}
