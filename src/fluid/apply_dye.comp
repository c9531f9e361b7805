#version 450
// Mixes in the dye of one mesh or shader emitter, by the changes that it asks for.
#include "fluid/emit_dye.glsl"

SAMPLED(1) sampler3D changes;

void main() {
    Brick brick = touched_brick();
    ivec3 voxel = block_corner(COARSE) + ivec3(gl_LocalInvocationID);
    // Changes were written only to the blocks of fine voxels that it touches.
    vec3 block = vec3(FINE * voxel & ~7);
    if (gases[brick.region].dye == DYE_NONE || !in_box(brick, COARSE, voxel) ||
        !touches(emitters[args.chosen].shape, brick, block / FINE, (block + 8) / FINE))
        return;

    Mixture given = NOTHING;
    float kept = 0;
    [[dont_unroll]] for (uint i = 0; i < FINE * FINE * FINE; ++i) {
        ivec3 fine = FINE * voxel + unflatten(i, FINE);
        vec4 change = load_own(changes, brick, FINE, fine), gas = load_own(scalars, brick, FINE, fine);
        change = mix(vec4(0), change, is_finite(change));
        // A mesh says in w how much of the result is its own. A shader's own is what it adds.
        float own = max(change.w, dye_weight(brick.region, max(change, 0)));
        add(given, emitters[args.chosen].dye, own);
        kept += max(dye_weight(brick.region, max(gas + change, 0)) - own, 0);
    }
    mix_in(brick, voxel, given, kept);
}
