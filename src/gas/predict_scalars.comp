#version 450
// Carries the scalars along the flow, semi-Lagrangian.
#include "gas/scalar_flow.glsl"

SAMPLED(0) sampler3D scalars;
FIELD_OUT(0) predicted;

vec3 path_behind(Brick brick, ivec3 voxel, vec4 trail) {
    return TRAILS_HOLD_EDDIES ? trail.xyz : trail.xyz + trail.w * eddy_at(brick, voxel + 0.5, trail.xyz);
}

void main() {
    Brick brick = group_brick();
    if (block_is_idle(brick, FINE, block_corner(FINE))) return;
    gather_neighbours(brick);
    // Like fetches come together, so that they overlap.
    vec3 behind[RUN], reach = vec3(0);
    [[unroll]] for (int i = 0; i < RUN; ++i) {
        behind[i] = path_behind(brick, run_voxel(i), coarse_at(trails, brick, run_voxel(i)));
        reach = max(reach, abs(behind[i]));
    }
    if (brick.near_solids && block_meets_solids(brick, reach)) {
        [[dont_unroll]] for (int i = 0; i < RUN; ++i) {
            ivec3 voxel = run_voxel(i);
            vec3 path = within_reach(path_behind(brick, voxel, coarse_among_walls(trails, brick, voxel)));
            vec4 value = nearest_half(carry_among_walls(scalars, brick, (voxel + 0.5) / FINE, path));
            STORE_VOXEL(predicted, brick, FINE, voxel, value, vec4(0));
            if (value != vec4(0)) note_filled(brick);
        }
        return;
    }
    bool is_clear = steps_empty(brick) > 1, filled = false;
    vec4 carried[RUN];
    if (BRICKS) barrier();
    [[unroll]] for (int i = 0; i < RUN; ++i)
        carried[i] = predict_scalars(scalars, brick, run_voxel(i), behind[i]);
    [[unroll]] for (int i = 0; i < RUN; ++i)
        filled = filled || carried[i] != vec4(0);
    if (is_clear && !filled) return;
    [[unroll]] for (int i = 0; i < RUN; ++i)
        STORE_VOXEL(predicted, brick, FINE, run_voxel(i), carried[i], vec4(0));
    if (filled) note_filled(brick);
}
