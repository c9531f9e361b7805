#version 450
// Covers a dense box with bricks, once.
#define WRITES_BRICKS
#include "grid/bricks.glsl"

layout(local_size_x = 64) in;

BUFFER(0) restrict writeonly buffer Censuses {
    Census census[];
};

void main() {
    uint slot = gl_GlobalInvocationID.x, region = grid.region;
    if (slot >= grid.capacity) return;
    ivec3 first = BRICK_SIDE *
                  ivec3(slot % grid.tiles.x, slot / grid.tiles.x % grid.tiles.y, slot / (grid.tiles.x * grid.tiles.y));
    live[slot] = ivec4(first, slot | region << 16);
    owners[slot] = ivec4(first, region);
    states[slot].born_at = grid.step;
    for (uint i = 0; i < 27; ++i) {
        neighbours[slot * 27 + i] = find_brick(region, first + BRICK_SIDE * (unflatten(i, 3) - 1));
    }
    if (slot != 0) return;
    live_header.count = grid.capacity;
    census[region] = Census(ivec3(0), grid.capacity, BRICK_SIDE * grid.tiles, 0);
}
