#version 450
// Carries the scalars along the flow, semi-Lagrangian.
#include "gas/scalar_flow.glsl"

SAMPLED(0) sampler3D scalars;
FIELD_OUT(0) predicted;

void main() {
    Brick brick = group_brick();
    if (block_is_idle(brick, FINE, block_corner(FINE))) return;
    gather_neighbours(brick);
    if (BRICKS) barrier();

    vec4 carried[RUN];
    if (brick.near_solids) {
        [[dont_unroll]] for (int i = 0; i < RUN; ++i) {
            ivec3 voxel = run_voxel(i);
            vec4 value = nearest_half(carry_among_walls(scalars, brick, (voxel + 0.5) / FINE, scalar_paths(brick, voxel).behind));
            STORE_VOXEL(predicted, brick, FINE, voxel, value, vec4(0));
        }
        return;
    }
    // All the fetches come before any store, so that they overlap.
    [[unroll]] for (int i = 0; i < RUN; ++i) {
        Site behind = locate(brick, FINE, run_voxel(i) + 0.5 - FINE * scalar_paths(brick, run_voxel(i)).behind);
        carried[i] = nearest_half(sample_at(scalars, behind) * behind.inside);
    }
    [[unroll]] for (int i = 0; i < RUN; ++i) STORE_VOXEL(predicted, brick, FINE, run_voxel(i), carried[i], vec4(0));
}
