// For the kernels that mix emitters' dye into a block of 8^3 velocity voxels, before the scalars change.
#include "fluid/emitters.glsl"
#include "fluid/dye.glsl"

layout(local_size_x = 8, local_size_y = 8, local_size_z = 8) in;

SAMPLED(0) sampler3D scalars;
layout(binding = SLOT_IMAGE, rgba16f) uniform restrict image3D dye;

// `kept` is the weight of what stays of the gas that was there.
void mix_in(Brick brick, ivec3 voxel, Mixture given, float kept) {
    if (given.weight <= 0) return;
    ivec3 texel = first_texel(brick, COARSE) + voxel;
    add(given, imageLoad(dye, texel), kept);
    imageStore(dye, texel, nearest_half(dye_of(given)));
}
