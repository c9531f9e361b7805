#version 450
// Before a gas's bricks are laid out again with other voxels, notes the slots' owners and copies a field's tiles
// aside. A workgroup takes one slot.
#define PASS_ARGS int  // the field's voxels along a velocity voxel
#include "grid/voxels.glsl"

layout(local_size_x = 256) in;

BUFFER(0) restrict writeonly buffer Former {
    ivec4 former[];
};
SAMPLED(0) sampler3D field;
FIELD_OUT(0) stash;

void main() {
    uint slot = gl_WorkGroupID.x;
    ivec4 owner = owners[slot];
    if (gl_LocalInvocationIndex == 0) former[slot] = owner;
    if (owner.w == NOBODY || rescaling(owner.w) == 0) return;
    Brick brick = brick_at(owner.xyz, slot, owner.w);
    uint side = BRICK_SIDE * args + 2;
    for (uint i = gl_LocalInvocationIndex; i < side * side * side; i += 256) {
        ivec3 texel = first_texel(brick, args) + unflatten(i, side) - 1;
        imageStore(stash, texel, texelFetch(field, texel, 0));
    }
}
