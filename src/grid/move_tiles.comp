#version 450
// Copies a field's tiles, with their borders, from a smaller atlas to the same slots of this one.
// A workgroup takes one tile.
#define PASS_ARGS ivec3  // the tiles along the smaller atlas
#include "grid/bricks.glsl"

layout(constant_id = CONSTANT_SWITCH) const bool ON_SCALARS = false;

layout(local_size_x = 256) in;

SAMPLED(0) sampler3D smaller;
FIELD_OUT(0) field;

void main() {
    int slot = int(gl_WorkGroupID.x), side = BRICK_SIDE * (ON_SCALARS ? DETAIL : 1) + 2;
    if (owners[slot].w == NOBODY) return;
    ivec3 from = ivec3(slot % args.x, slot / args.x % args.y, slot / (args.x * args.y)) * side + ATLAS_INSET - 1;
    ivec3 to = atlas_tile(slot) * side + ATLAS_INSET - 1;
    for (uint i = gl_LocalInvocationIndex; i < side * side * side; i += 256) {
        imageStore(field, to + unflatten(i, side), texelFetch(smaller, from + unflatten(i, side), 0));
    }
}
