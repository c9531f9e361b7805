#version 450
// Adds what the pressure did to what add_inertia.comp gave, for the next step.
#include "gas/inertia.glsl"

SAMPLED(0) sampler3D gains;
SAMPLED(1) sampler3D before;
SAMPLED(2) sampler3D projected;
FIELD_OUT(0) accelerations;

void main() {
    Brick brick = group_brick();
    if (is_idle(brick)) return;
    gather_neighbours(brick);
    if (BRICKS) barrier();
    for (int i = 0; i < RUN; ++i) {
        ivec3 voxel = run_voxel(i);
        vec3 push = load_own(projected, brick, COARSE, voxel).xyz - load_own(before, brick, COARSE, voxel).xyz;
        vec3 total = load_own(gains, brick, COARSE, voxel).xyz + push;
        vec4 value = nearest_half(vec4(total, 0));
        STORE_VOXEL(accelerations, brick, COARSE, voxel, value, vec4(0));
    }
}
