#version 450
// Lists the bricks that emitters touch, so that emitting costs nothing elsewhere. One workgroup.
#include "fluid/emitters.glsl"

layout(local_size_x_id = CONSTANT_WIDE_GROUP) in;

shared uint count;

uint touched_slices(Shape shape, Brick brick) {
    uint slices = 0;
    [[unroll]] for (int i = 0; i < 12; ++i) {
        bvec3 along = bvec3(unit(i / 4));
        vec3 low = mix(vec3(-1), vec3(i % 4 * SLICE), along), high = mix(vec3(BRICK_SIDE + 1), low + SLICE, along);
        slices |= uint(touches(shape, brick, low, high)) << i;
    }
    return slices;
}

void main() {
    if (gl_LocalInvocationIndex == 0) count = 0;
    barrier();
    for (uint i = gl_LocalInvocationIndex; i < live_header.count; i += gl_WorkGroupSize.x) {
        Brick brick = live_brick(i);
        uint slices = 0;
        for (uint index = 0; index < args.emitter_count + args.special_count; ++index) {
            if (touches(emitters[index].shape, brick, vec3(-1), vec3(BRICK_SIDE + 1)))
                slices |= touched_slices(emitters[index].shape, brick);
        }
        if (slices != 0) touched[atomicAdd(count, 1)] = i | slices << 16;
    }
    barrier();
    if (gl_LocalInvocationIndex != 0) return;
    touched_groups[0] = uvec4(8, count, 1, 0);
    touched_groups[1] = uvec4(8 * FINE * FINE * FINE, count, 1, 0);
}
