#version 450
// After a pool has taken a smaller one's bricks: enters them in its table, and has their equations made anew.
#define WRITES_BRICKS
#include "grid/bricks.glsl"

layout(local_size_x = 256) in;

void main() {
    uint slot = gl_GlobalInvocationID.x;
    if (slot >= grid.capacity || owners[slot].w == NOBODY) return;
    uint probe = owner_hash(owners[slot]);
    while (atomicCompSwap(table[probe & grid.table_mask], 0, slot + 1) != 0) ++probe;
    states[slot].need = 0;
    states[slot].flags |= BRICK_RELINKED;
}
