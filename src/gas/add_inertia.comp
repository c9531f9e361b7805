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

// Of the gas that is now at a voxel's low face, and goes `path` in a step, a step ago. A new brick has none.
float old_acceleration(Brick brick, ivec3 voxel, int axis, vec3 path) {
    Site site = locate(brick, COARSE, vec3(voxel + brick.shift) + 0.5 - path);
    if (site.inside <= 0 || (!BRICKS && is_new(brick))) return 0;
    return sample_at(accelerations, site)[axis] * site.inside * regions[brick.region].pressure_scale;
}

// Smagorinsky's eddy viscosity, across the face's own axis. Without it that energy gathers in stripes a voxel wide,
// which comb the smoke. `own` is the centred velocity at `face`. Its two fetches take the other diagonal in the next
// step.
float eddy_friction(Brick brick, vec3 face, int axis, vec4 own) {
    const float SMAGORINSKY = 0.2;
    float turn = (regions[brick.region].random & 1) != 0 ? 1 : -1;
    vec3 aside = 0.5 * (vec3(unit((axis + 1) % 3)) + turn * vec3(unit((axis + 2) % 3)));
    float around = 0.5 * (sample_own(centred, brick, COARSE, face + aside) +
                          sample_own(centred, brick, COARSE, face - aside))[axis];
    return min(4 * SMAGORINSKY * SMAGORINSKY * own.w * gases[brick.region].voxels_per_speed, 0.5) *
           (around - own[axis]);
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
        uint wall_bits = brick.near_solids ? uint(imageLoad(predicted, texel).w) : 0;
        vec3 gain, friction;
        [[unroll]] for (int axis = 0; axis < 3; ++axis) {
            vec3 face = voxel + 0.5 - 0.5 * vec3(unit(axis));
            vec4 gas = sample_own(scalars, brick, FINE, face * FINE), own = sample_own(centred, brick, COARSE, face);
            float swelling = max(1 + gases[region].expansivity * gas.x, 0.5);
            float lightness = 1 - (1 + gases[region].smoke_mass * gas.z) / swelling;
            // Gas that is lighter still gets more lift, by as much as keeps a ball of it rising rightly.
            gain[axis] = (gases[region].lift[axis] * gas.x + gases[region].sink[axis] * gas.z) / swelling *
                         sqrt(max((1 - MOST_LIGHTNESS) * swelling, 1));
            if (lightness != 0 && !axes_in(wall_bits, PATH_BLOCKED)[axis]) {
                gain[axis] += clamp(lightness, -MOST_LIGHTNESS, MOST_LIGHTNESS) *
                              old_acceleration(brick, voxel, axis, travel(brick, own.xyz));
            }
            friction[axis] = axes_in(wall_bits, BESIDE_THIN_WALL)[axis] ? 0 : eddy_friction(brick, face, axis, own);
        }
        vec4 flow = imageLoad(velocity, texel) + vec4(gain + friction, 0);
        flow = dithered_half(flow, voxel_random(brick, COARSE, voxel, 4));
        STORE_VOXEL(velocity, brick, COARSE, voxel, flow, flow);
        imageStore(predicted, texel, nearest_half(vec4(gain, 0)));
    }
}
