#version 450
// The scalars take turns between two images. A gas that starts to rest gets the same tiles in both, borders included.
#include "grid/voxels.glsl"

layout(local_size_x = 256) in;

SAMPLED(0) sampler3D scalars;
FIELD_OUT(0) copy;

const uint GROUPS = 8;  // for each brick. HLSL has no gl_NumWorkGroups

void main() {
    Brick brick = group_brick();
    if (regions[brick.region].rest != STARTS_RESTING) return;
    uint side = BRICK_SIDE * FINE + 2;
    for (uint i = gl_GlobalInvocationID.x; i < side * side * side; i += 256 * GROUPS) {
        ivec3 texel = first_texel(brick, FINE) + unflatten(i, side) - 1;
        imageStore(copy, texel, texelFetch(scalars, texel, 0));
    }
}
