#version 450
// The viscous pull on the velocity as it stands, and a first guess of no change.
#include "liquid/viscosity.glsl"

SAMPLED(3) sampler3D contents;
FIELD_OUT(0) pulls;  // w has a bit for each face that can change
FIELD_OUT(1) guess;  // w is how full the voxel is

void main() {
    ivec3 voxel = begin_voxel();
    if (!in_liquid_box(voxel)) return;
    Stress stress = stress_at(voxel, fetch(field, voxel).xyz, true);
    vec3 is_free = vec3(on_side(cell_of(voxel), false)) * vec3(greaterThan(stress.stiffness, vec3(0)));
    STORE(pulls, voxel, nearest_half(vec4(stress.pull * is_free, dot(is_free, vec3(1, 2, 4)))));
    STORE(guess, voxel, nearest_half(vec4(0, 0, 0, min(fetch(contents, voxel).x, 1))));
}
