// Which bricks exist, and where. A dense box is covered with bricks too, so that one kernel serves both storages.
// Define PASS_ARGS first to get `args`, and WRITES_BRICKS in a kernel that changes the layout.
#ifndef BRASA_GRID_BRICKS_GLSL
#define BRASA_GRID_BRICKS_GLSL

#include "gpu/prelude.glsl"
#include "grid/grid_data.h"

layout(constant_id = CONSTANT_BRICKS) const bool BRICKS = false;
layout(constant_id = CONSTANT_DETAIL) const int DETAIL = 1;
layout(constant_id = CONSTANT_SOLIDS) const bool SOLIDS = false;
layout(constant_id = CONSTANT_LIQUID) const bool LIQUID = false;

#define POOL (LIQUID ? LIQUID_POOL : DETAIL)

layout(push_constant) uniform Push {
    GridArgs grid;
#ifdef PASS_ARGS
    layout(offset = PASS_ARGS_OFFSET) PASS_ARGS args;
#endif
};

#ifdef WRITES_BRICKS
#define LAYOUT_ACCESS restrict
#else
#define LAYOUT_ACCESS restrict readonly
#endif

BUFFER(SLOT_REGIONS) restrict readonly buffer Regions {
    Region regions[];
};
// In slot order. Each is a first voxel, and slot | region << 16.
BUFFER(SLOT_LIVE) LAYOUT_ACCESS buffer Live {
    LiveHeader live_header;
    ivec4 live[];
};
// By slot: the first voxel, and the region or NOBODY.
BUFFER(SLOT_OWNERS) LAYOUT_ACCESS buffer Owners {
    ivec4 owners[];
};
// 27 slots for each slot; -1 where there is none.
BUFFER(SLOT_NEIGHBOURS) LAYOUT_ACCESS buffer Neighbours {
    int neighbours[];
};
// Open addressing from an owner to slot + 1.
BUFFER(SLOT_TABLE) LAYOUT_ACCESS buffer Table {
    uint table[];
};
BUFFER(SLOT_STATES) restrict buffer States {
    BrickState states[];
};

struct Brick {
    ivec3 first;
    uint slot;
    uint region;
    uint walls;
    ivec3 low, end;  // the region's box, in voxels from `first`
    ivec3 shift;
    bool near_solids;  // whether a solid is, or a step ago was, in this brick or one beside it
};

Brick brick_at(ivec3 first, uint slot, uint region) {
    return Brick(first, slot, region, regions[region].walls, regions[region].box_min - first,
                 regions[region].box_end - first, regions[region].shift,
                 SOLIDS && grid.step - states[slot].near_solid_at <= 1);
}

Brick live_brick(uint index) {
    ivec4 entry = live[index];
    // A dense box's are known at once, so that the loads which need them do not wait for this one.
    return brick_at(entry.xyz, BRICKS ? entry.w & 0xffff : index, BRICKS ? entry.w >> 16 : grid.region);
}

// Workgroups are dispatched as (part of a brick, live brick).
Brick group_brick() {
    return live_brick(gl_WorkGroupID.y);
}

int neighbour(uint slot, ivec3 direction) {
    return neighbours[slot * 27 + flatten(direction + 1, 3)];
}

uint owner_hash(ivec4 owner) {
    return hash(owner.xyz >> 4, uint(owner.w));
}

int slot_in_box(ivec3 voxel) {
    ivec3 tile = voxel >> 4;
    return within(tile, ivec3(0), grid.tiles) ? tile.x + grid.tiles.x * (tile.y + grid.tiles.y * tile.z) : -1;
}

// The slot of the brick that holds a voxel, or -1.
int find_brick(uint region, ivec3 voxel) {
    if (!BRICKS) return slot_in_box(voxel);
    ivec4 owner = ivec4(voxel & ~(BRICK_SIDE - 1), region);
    // The result is carried round the loop rather than returned from inside it. lavapipe 22 forgets what a thread
    // loaded in its last turn once other threads take another.
    uint probe = owner_hash(owner);
    int slot = int(table[probe & grid.table_mask]) - 1;
    while (slot >= 0 && owners[slot] != owner) slot = int(table[++probe & grid.table_mask]) - 1;
    return slot;
}

// The atlas is a power of two wide and high.
ivec3 atlas_tile(uint slot) {
    int rows = int(slot) >> findLSB(grid.tiles.x);
    return ivec3(slot & (grid.tiles.x - 1), rows & (grid.tiles.y - 1), rows >> findLSB(grid.tiles.y));
}

ivec3 first_texel(uint slot, int scale) {
    return atlas_tile(slot) * (BRICK_SIDE * scale + 2) + ATLAS_INSET;
}

bvec3 low_walls(Brick brick) {
    return notEqual(uvec3(brick.walls) & uvec3(1, 4, 16), uvec3(0));
}
bvec3 high_walls(Brick brick) {
    return notEqual(uvec3(brick.walls) & uvec3(2, 8, 32), uvec3(0));
}

// `point` is in velocity voxels from the brick's corner.
vec3 world_position(Brick brick, vec3 point) {
    return regions[brick.region].origin + (vec3(brick.first) + point) * regions[brick.region].voxel_size;
}

// Region::rescale, in the step that it tells of; else 0.
int rescaling(uint region) {
    return regions[region].pool == POOL && regions[region].born_at == grid.step ? regions[region].rescale : 0;
}

// A place in voxels that are half as wide if `change` is 1, and twice as wide if it is -1.
ivec3 rescaled(ivec3 voxel, int change) {
    return change > 0 ? 2 * voxel : voxel >> 1;
}

bool is_new(Brick brick) {
    return states[brick.slot].born_at == grid.step;
}

#endif
