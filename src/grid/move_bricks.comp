#version 450
// Takes another pool's live bricks into the lowest slots of this one, and has their equations made anew. A workgroup
// takes one brick.
#define WRITES_BRICKS
#define WRITES_CELLS
#include "grid/cells.glsl"

layout(local_size_x = 256) in;

BUFFER(0) restrict readonly buffer TheirLive {
    LiveHeader their_header;
    ivec4 their_live[];
};
BUFFER(1) restrict readonly buffer TheirStates {
    BrickState their_states[];
};
BUFFER(2) restrict readonly buffer TheirCells {
    uvec4 their_columns[];
};
BUFFER(3) restrict readonly buffer TheirPressure {
    float their_pressure[];
};
BUFFER(4) restrict writeonly buffer Pressure {
    float pressure[];
};
BUFFER(5) restrict buffer Censuses {
    Census census[];
};

void main() {
    uint slot = gl_WorkGroupID.x, thread = gl_LocalInvocationIndex;
    if (slot >= their_header.count) return;
    uint from = their_live[slot].w & 0xffff;
    ivec4 owner = ivec4(their_live[slot].xyz, their_live[slot].w >> 16);
    if (slot >= grid.capacity) {
        if (thread == 0) atomicAdd(census[owner.w].dropped, 1);
        return;
    }
    columns[slot * 256 + thread] = their_columns[from * 256 + thread];
    for (uint i = thread; i < BRICK_VOXELS; i += 256)
        pressure[slot * BRICK_VOXELS + i] = their_pressure[from * BRICK_VOXELS + i];
    if (thread != 0) return;

    if (slot == 0) live_header.count = min(their_header.count, grid.capacity);
    live[slot] = ivec4(owner.xyz, slot | owner.w << 16);
    owners[slot] = owner;
    BrickState state = their_states[from];
    state.need = 0;
    state.flags |= BRICK_RELINKED;
    states[slot] = state;
    uint probe = owner_hash(owner);
    while (atomicCompSwap(table[probe & grid.table_mask], 0, slot + 1) != 0) ++probe;
}
