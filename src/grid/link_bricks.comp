#version 450
// Finds each live brick's neighbours.
#define WRITES_BRICKS
#include "grid/bricks.glsl"

layout(local_size_x = 256) in;

void main() {
    uint index = gl_GlobalInvocationID.x / 27, direction = gl_GlobalInvocationID.x % 27;
    if (index >= live_header.count) return;
    Brick brick = live_brick(index);
    int slot = find_brick(brick.region, brick.first + BRICK_SIDE * (unflatten(direction, 3) - 1));
    if (neighbours[brick.slot * 27 + direction] == slot) return;
    neighbours[brick.slot * 27 + direction] = slot;
    states[brick.slot].relinked_at = grid.step;
    if (regions[brick.region].rest != AWAKE) atomicOr(states[brick.slot].flags, BRICK_RELINKED);
}
