#version 450
// Makes a new brick dry, borders included. One workgroup for each brick.
#include "liquid/sorting.glsl"

layout(local_size_x = 256) in;

FIELD_OUT(0) gathered;
FIELD_OUT(1) contents;

void main() {
    home = group_brick();
    if (!is_new(home)) return;
    const uint SIDE = BRICK_SIDE + 2;
    for (uint i = gl_LocalInvocationIndex; i < SIDE * SIDE * SIDE; i += 256) {
        ivec3 texel = first_texel(home, COARSE) + unflatten(i, SIDE) - 1;
        imageStore(gathered, texel, vec4(0));
        imageStore(contents, texel, vec4(0, 1, 0, 0));
        if (i < BRICK_VOXELS) arrivals[home.slot * BRICK_VOXELS + i] = uvec2(0);
    }
}
