#version 450
// Describes each touched brick to a user's shader, in the terms of emitter.glsl, which know nothing of our storage.
#include "fluid/emitters.glsl"

layout(local_size_x = 64) in;

struct Job {
    ivec4 velocity_texel;  // w: whether the emitter touches the brick
    ivec4 scalar_texel;    // w: the detail
    vec4 corner;           // w: the voxel size
    ivec4 low, end;
};

BUFFER(0) restrict writeonly buffer Jobs {
    Job jobs[];
};

void main() {
    if (gl_GlobalInvocationID.x >= touched_groups[0].y) return;
    Brick brick = touched_brick(gl_GlobalInvocationID.x);
    bool wanted = touches(emitters[args.chosen].shape, brick, vec3(-1), vec3(BRICK_SIDE + 1));
    jobs[gl_GlobalInvocationID.x] =
        Job(ivec4(first_texel(brick, COARSE), wanted), ivec4(first_texel(brick, FINE), FINE),
            vec4(world_position(brick, vec3(0)), regions[brick.region].voxel_size), ivec4(brick.low, 0),
            ivec4(brick.end, 0));
}
