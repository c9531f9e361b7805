#version 450
// Starts a step for each brick: forgets its peaks, and fills a new one with open air, borders included.
#define WRITES_CELLS
#include "fluid/fluid.glsl"
#include "grid/cells.glsl"

layout(local_size_x = 256) in;

FIELD_OUT(0) velocity;
FIELD_OUT(1) scalars;

#define FILL_BRICK(image, scale, value)                                                                         \
    for (uint side = BRICK_SIDE * scale + 2 * border, i = thread; i < side * side * side; i += 256) {           \
        ivec3 voxel = unflatten(i, side) - border;                                                              \
        if (BRICKS || in_box(brick, scale, voxel)) imageStore(image, first_texel(brick, scale) + voxel, value); \
    }

void main() {
    Brick brick = group_brick();
    uint thread = gl_LocalInvocationIndex;
    if (thread < 8) states[brick.slot].peaks[thread] = 0;
    if (thread == 0) {
        if ((states[brick.slot].flags & BRICK_RELINKED) != 0) states[brick.slot].relinked_at = grid.step;
        states[brick.slot].flags = 0;
    }
    if (!is_new(brick)) return;

    int border = BRICKS ? 1 : 0;
    vec4 air = nearest_half(vec4(regions[brick.region].ambient_velocity, 0));
    FILL_BRICK(velocity, COARSE, air);
    FILL_BRICK(scalars, FINE, vec4(0));
    columns[brick.slot * 256 + thread] = uvec4(UNSORTED * 0x01010101u);
}
