#version 450
// Moves the pressure with a dense box, so that it stays a good first guess.
#include "grid/pressure.glsl"

layout(local_size_x = BRICK_SIDE, local_size_y = BRICK_SIDE) in;

BUFFER(0) restrict readonly buffer Pressure {
    float pressure[];
};
BUFFER(1) restrict writeonly buffer Shifted {
    float shifted[];
};

void main() {
    Brick brick = group_brick();
    ivec3 voxel = ivec3(gl_LocalInvocationID.xy, gl_WorkGroupID.x);
    ivec3 source = brick.first + voxel + brick.shift;
    int slot = find_brick(brick.region, source);
    shifted[fine_index(brick.slot, voxel)] = slot < 0 ? 0 : pressure[fine_index(slot, source & (BRICK_SIDE - 1))];
}
