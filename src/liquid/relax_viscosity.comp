#version 450
// One Chebyshev iteration toward the change that an implicit step of viscosity makes. Dividing by the sum of a row's
// terms, and not by its diagonal, keeps every mode stable. Too few iterations act as less viscosity.
#include "liquid/viscosity.glsl"

SAMPLED(3) sampler3D pulls;
SAMPLED(6) sampler3D accelerated;
// It holds the guess before `field`, and gets the next; or after the last, the velocity with that change.
layout(binding = SLOT_IMAGE, rgba16f) uniform restrict image3D next;

const float LIGHTEST = 0.02;

void main() {
    ivec3 voxel = begin_voxel();
    if (!in_liquid_box(voxel)) return;
    vec4 start = fetch(pulls, voxel);
    if (start.w == 0 && args.is_first == 0 && args.is_last == 0) return;
    vec4 change = fetch(field, voxel);
    if (start.w != 0) {
        Stress stress = stress_at(voxel, change.xyz, false);
        vec3 mass = max(0.5 * (change.w + stress.low_w), LIGHTEST);
        vec3 before = args.is_first != 0 ? vec3(0) : imageLoad(next, texel_of(voxel)).xyz;
        vec3 jacobi =
            change.xyz + args.gain * (start.xyz + stress.pull - mass * change.xyz) / (mass + stress.stiffness);
        change.xyz = mix(vec3(0), mix(before, jacobi, args.momentum), reached_faces(start));
    }
    if (args.is_last != 0) change = fetch(accelerated, voxel) + vec4(change.xyz, 0);
    ivec3 texel = texel_of(voxel);
    // Only the last result is read through borders.
    if (args.is_last == 0) {
        imageStore(next, texel, nearest_half(change));
    } else {
        STORE(next, voxel, rounded(change, voxel, 2));
    }
}
