#version 450
// Clears the gas out of a liquid. Water cools it and makes steam, lava warms it, and oil feeds the flames over it.
#include "gas/liquid_contact.glsl"
#include "fluid/empty_blocks.glsl"
#include "fluid/feeding.glsl"

SAMPLED(2) sampler3D old_scalars;
layout(binding = SLOT_IMAGE, rgba16f) uniform restrict image3D field;

// The gas over a liquid is a layer this many velocity voxels thick.
const float LAYER = 1.5;

// Flames light the oil this many metres from them.
const float FLAME_REACH = 0.02;

// How much of a flame the last step left near a voxel.
float flame_near(Brick brick, ivec3 voxel) {
    float reach = FINE * clamp(FLAME_REACH / regions[brick.region].voxel_size, 1, 8), heat = 0;
    for (int i = 0; i < 4; ++i) {
        Site site = locate(brick, FINE, voxel + 0.5 + reach * 0.577 * tetrahedron_corner(i));
        heat = max(heat, site.inside * sample_at(old_scalars, site).x);
    }
    return smoothstep(0.8, 1.2, heat / max(gases[brick.region].ignition, 0.01));
}

void main() {
    Brick brick = group_brick();
    ivec3 corner = block_corner(FINE);
    if (!may_meet(brick, FINE, corner)) return;
    gather_neighbours(brick);
    barrier();
    float seconds = grid.dt * regions[brick.region].stretch, layer = LAYER * regions[brick.region].voxel_size;
    vec4 most = vec4(0);
    for (int z = 0; z < 8; z += 4) {
        ivec3 voxel = corner + ivec3(gl_LocalInvocationID) + z * unit(2);
        if (!in_box(brick, FINE, voxel)) continue;
        vec3 world = world_position(brick, (voxel + 0.5) / FINE);
        vec4 liquid = liquid_at(world), below = liquid_at(world + layer * args.down);
        if (liquid == vec4(0) && below == vec4(0)) continue;

        vec4 old = imageLoad(field, first_texel(brick, FINE) + voxel), gas = old;
        float steam = quench(gas, liquid, seconds), over = smoothstep(0.3, 0.6, below.z);
        gas.z += steam;
        gas.x = max(gas.x, mix(below.x, gas.x, exp(-WARMING * over * seconds)));
        if (args.fuel_rate > 0 && over > 0 && gases[brick.region].burn > 0) {
            float share = over * flame_near(brick, voxel);
            if (share > 0) gas = fed(brick.region, gas, world, share, args.fuel_rate / layer, seconds);
        }
        gas *= 1 - share_inside(liquid);
        if (gas == old) continue;
        gas.w = gas.y * ignited(brick.region, gas);
        gas = dithered_half(gas, voxel_random(brick, FINE, voxel, 12));
        note_filled(brick);
        most = max(most, abs(gas));
        STORE_VOXEL(field, brick, FINE, voxel, gas, vec4(0));
    }
    if (BRICKS && most != vec4(0)) note_peak(brick, corner, peak_of(brick.region, most));
}
