#version 450
// Lists the bricks that emitters touch, so that emitting costs nothing elsewhere. One workgroup.
#include "gas/emitters.glsl"

layout(local_size_x_id = CONSTANT_WIDE_GROUP) in;

shared uint count;

void main() {
    if (gl_LocalInvocationIndex == 0) count = 0;
    barrier();
    for (uint i = gl_LocalInvocationIndex; i < live_header.count; i += gl_WorkGroupSize.x) {
        Brick brick = live_brick(i);
        bool any_touches = false;
        for (uint index = 0; index < args.emitter_count + args.special_count; ++index) {
            any_touches = touches(emitters[index].shape, brick, vec3(-1), vec3(BRICK_SIDE + 1)) || any_touches;
        }
        if (any_touches) touched[atomicAdd(count, 1)] = i;
    }
    barrier();
    if (gl_LocalInvocationIndex != 0) return;
    touched_groups[0] = uvec4(8, count, 1, 0);
    touched_groups[1] = uvec4(8 * FINE * FINE * FINE, count, 1, 0);
}
