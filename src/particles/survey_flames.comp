#version 450
// Lists the bricks that burn, with the flame in each of their cells. A workgroup takes a brick.
#define PASS_ARGS SurveyArgs
#include "particles/particle_data.h"
#include "grid/voxels.glsl"

layout(local_size_x = FLAME_CELLS) in;

SAMPLED(0) sampler3D scalars;
BUFFER(SLOT_FLAMES) restrict buffer Flames {
    FlameHeader flames;
    FlameBrick flame_bricks[];
};

// Less than this is too faint to see, and sheds nothing.
const float FAINTEST_FLAME = 0.02;

shared float cells[FLAME_CELLS];
shared uint link;

void main() {
    Brick brick = group_brick();
    if ((args.wanted[brick.region >> 7][brick.region >> 5 & 3u] >> (brick.region & 31u) & 1u) == 0) return;
    uint cell = gl_LocalInvocationIndex;
    float flame = 0;
    for (uint i = 0; i < 8; ++i) {
        ivec3 corner = 4 * unflatten(cell, 4) + 2 * unflatten(i, 2);
        float here = sample_own(scalars, brick, FINE, vec3(FINE * (corner + 1))).w;
        if (in_box(brick, COARSE, corner)) flame += max(here - FAINTEST_FLAME, 0);
    }
    cells[cell] = flame;
    barrier();
    if (cell == 0) {
        float total = 0;
        for (uint i = 0; i < FLAME_CELLS; ++i) total += cells[i];
        link = 0;
        if (total > 0) {
            uint index = atomicAdd(flames.count, 1);
            link = index + 1;
            flame_bricks[index].corner = world_position(brick, vec3(0));
            flame_bricks[index].total = total;
            flame_bricks[index].key = hash(brick.first, 0);
            flame_bricks[index].next = atomicExchange(flames.firsts[brick.region], index + 1);
        }
    }
    barrier();
    if (link != 0) flame_bricks[link - 1].cells[cell] = flame;
}
