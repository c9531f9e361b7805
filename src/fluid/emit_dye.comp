#version 450
// Mixes in the dye of the primitive emitters. It visits every fine voxel, so that all their smoke has its colour.
#include "fluid/emit_dye.glsl"

shared uint near_emitters[32];

void main() {
    if (!may_touch_block(COARSE)) return;
    Brick brick = touched_brick();
    dose_scale = regions[brick.region].stretch;
    if (gases[brick.region].dye == DYE_NONE) return;
    ivec3 corner = block_corner(COARSE), voxel = corner + ivec3(gl_LocalInvocationID);
    CLEAR_SET(near_emitters);
    barrier();
    FILL_SET(near_emitters, args.emitter_count, touches(emitters[index].shape, brick, vec3(corner), vec3(corner + 8)));
    barrier();
    if (!in_box(brick, COARSE, voxel)) return;

    Mixture given = NOTHING;
    float kept = 0;
    [[dont_unroll]] for (uint i = 0; i < FINE * FINE * FINE; ++i) {
        ivec3 fine = FINE * voxel + unflatten(i, FINE);
        vec3 world = world_position(brick, (fine + 0.5) / FINE);
        vec4 gas = load_own(scalars, brick, FINE, fine);
        float old_here = dye_weight(brick.region, gas);
        FOR_EACH_IN_SET(near_emitters, args.emitter_count, index) {
            Cover cover = primitive_cover(index, world, regions[brick.region].voxel_size / FINE);
            vec3 motion = displacement(emitters[index].shape, world) / grid.dt;
            // What it would put into clear air is its own. The rest was there before.
            float own = dye_weight(brick.region, emit_scalars(index, cover, world, motion, vec4(0)));
            float before = dye_weight(brick.region, gas);
            gas = emit_scalars(index, cover, world, motion, gas);
            old_here *= clamp((dye_weight(brick.region, gas) - own) / max(before, 1e-20), 0, 1);
            add(given, emitters[index].dye, own);
        }
        kept += old_here;
    }
    mix_in(brick, voxel, given, kept);
}
