#version 450
// Adds buoyancy to the velocity, and what the gas gains by being lighter to push than the air. It leaves both in place
// of the prediction, for keep_acceleration.comp.
#include "gas/inertia.glsl"
#include "gas/wall_bits.glsl"

SAMPLED(0) sampler3D accelerations;
SAMPLED(1) sampler3D centred;
SAMPLED(2) sampler3D scalars;
layout(binding = SLOT_IMAGE, rgba16f) uniform restrict image3D velocity;
layout(binding = SLOT_IMAGE + 1, rgba16f) uniform restrict image3D predicted;

// Of 1 - d. Taking the last step's acceleration gives the flow energy, and beyond this that is more than the step
// loses.
const float MOST_LIGHTNESS = 0.6;

// Of the gas that is now at a voxel's low face, a step ago. A new brick has none.
float old_acceleration(Brick brick, ivec3 voxel, int axis) {
    vec3 path = travel(brick, sample_own(centred, brick, COARSE, voxel + 0.5 - 0.5 * vec3(unit(axis))).xyz);
    Site site = locate(brick, COARSE, vec3(voxel + brick.shift) + 0.5 - path);
    if (site.inside <= 0 || (!BRICKS && is_new(brick))) return 0;
    return sample_at(accelerations, site)[axis] * site.inside * regions[brick.region].pressure_scale;
}

void main() {
    Brick brick = group_brick();
    if (is_idle(brick)) return;
    gather_neighbours(brick);
    if (BRICKS && gl_LocalInvocationIndex < 27) {
        int slot = neighbours[brick.slot * 27 + gl_LocalInvocationIndex];
        if (slot >= 0 && states[slot].born_at == grid.step) sampled_origins[gl_LocalInvocationIndex].w = 0;
    }
    if (BRICKS) barrier();

    uint region = brick.region;
    for (int i = 0; i < RUN; ++i) {
        ivec3 voxel = run_voxel(i), texel = first_texel(brick, COARSE) + voxel;
        if (!BRICKS && !in_box(brick, COARSE, voxel)) continue;
        bvec3 blocked = axes_in(brick.near_solids ? uint(imageLoad(predicted, texel).w) : 0, PATH_BLOCKED);
        vec3 gain;
        [[unroll]] for (int axis = 0; axis < 3; ++axis) {
            vec4 gas = sample_own(scalars, brick, FINE, (voxel + 0.5 - 0.5 * vec3(unit(axis))) * FINE);
            float swelling = max(1 + gases[region].expansivity * gas.x, 0.5);
            float lightness = 1 - (1 + gases[region].smoke_mass * gas.z) / swelling;
            // Gas that is lighter still gets more lift, by as much as keeps a ball of it rising rightly.
            gain[axis] = (gases[region].lift[axis] * gas.x + gases[region].sink[axis] * gas.z) / swelling *
                         sqrt(max((1 - MOST_LIGHTNESS) * swelling, 1));
            if (lightness != 0 && !blocked[axis])
                gain[axis] += clamp(lightness, -MOST_LIGHTNESS, MOST_LIGHTNESS) * old_acceleration(brick, voxel, axis);
        }
        vec4 flow = imageLoad(velocity, texel) + vec4(gain, 0);
        flow = dithered_half(flow, voxel_random(brick, COARSE, voxel, 4));
        STORE_VOXEL(velocity, brick, COARSE, voxel, flow, flow);
        imageStore(predicted, texel, nearest_half(vec4(gain, 0)));
    }
}
