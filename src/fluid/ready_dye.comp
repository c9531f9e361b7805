#version 450
// Empties the dye of a new brick, and gives a gas whose dye starts its own colour. A dense box that moved takes its
// shifted dye.
#include "fluid/fluid.glsl"
#include "fluid/dye.glsl"

layout(local_size_x = 256) in;

SAMPLED(0) sampler3D shifted;
FIELD_OUT(0) dye;

void main() {
    Brick brick = group_brick();
    bool starts = gases[brick.region].dye == DYE_STARTS;
    if (gases[brick.region].dye == DYE_NONE || (BRICKS && !starts && !is_new(brick))) return;
    for (uint i = gl_LocalInvocationIndex; i < BRICK_VOXELS; i += 256) {
        ivec3 voxel = unflatten(i, BRICK_SIDE);
        if (!BRICKS && !in_box(brick, COARSE, voxel)) continue;
        vec4 value = starts ? vec4(0) : NO_DYE;
        if (!BRICKS && !starts && in_box(brick, COARSE, voxel + brick.shift))
            value = load_own(shifted, brick, COARSE, voxel);
        imageStore(dye, first_texel(brick, COARSE) + voxel, value);
    }
}
