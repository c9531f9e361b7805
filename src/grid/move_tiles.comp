#version 450
// Copies a field's tiles, with their borders, from another atlas to where move_bricks.comp put their bricks.
// A workgroup takes one tile.
#define PASS_ARGS ivec4  // the tiles along the other atlas, and the field's voxels along a velocity voxel
#include "grid/bricks.glsl"

layout(local_size_x = 256) in;

BUFFER(0) restrict readonly buffer TheirLive {
    LiveHeader their_header;
    ivec4 their_live[];
};
SAMPLED(0) sampler3D theirs;
FIELD_OUT(0) field;

void main() {
    if (gl_WorkGroupID.x >= live_header.count) return;
    int slot = their_live[gl_WorkGroupID.x].w & 0xffff, side = BRICK_SIDE * args.w + 2;
    ivec3 from = ivec3(slot % args.x, slot / args.x % args.y, slot / (args.x * args.y)) * side + ATLAS_INSET - 1;
    ivec3 to = atlas_tile(gl_WorkGroupID.x) * side + ATLAS_INSET - 1;
    for (uint i = gl_LocalInvocationIndex; i < side * side * side; i += 256) {
        imageStore(field, to + unflatten(i, side), texelFetch(theirs, from + unflatten(i, side), 0));
    }
}
