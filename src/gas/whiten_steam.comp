#version 450
// Dyes the steam that wet_gas.comp is about to make.
#include "gas/liquid_contact.glsl"
#include "fluid/dye.glsl"

SAMPLED(2) sampler3D scalars;
layout(binding = SLOT_IMAGE, rgba16f) uniform restrict image3D dye;

const vec4 STEAM = vec4(0.93, 0.94, 0.96, 1);

void main() {
    Brick brick = group_brick();
    ivec3 corner = block_corner(COARSE);
    if (gases[brick.region].dye == DYE_NONE || !may_meet(brick, COARSE, corner)) return;
    for (int z = 0; z < 8; z += 4) {
        ivec3 voxel = corner + ivec3(gl_LocalInvocationID) + z * unit(2), texel = first_texel(brick, COARSE) + voxel;
        if (!in_box(brick, COARSE, voxel)) continue;
        vec4 gas = sample_own(scalars, brick, FINE, FINE * (voxel + 0.5));
        float steam =
            quench(gas, liquid_at(world_position(brick, voxel + 0.5)), grid.dt * regions[brick.region].stretch);
        if (steam <= 0) continue;
        Mixture mixture = NOTHING;
        add(mixture, STEAM, steam);
        add(mixture, imageLoad(dye, texel), dye_weight(brick.region, gas));
        imageStore(dye, texel, nearest_half(dye_of(mixture)));
    }
}
