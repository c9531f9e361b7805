#version 450
// One Jacobi sweep of implicit viscosity. Each result is a blend of its inputs, so no viscosity can make it unstable.
// The liquid clings to walls, and slides freely at its surface.
#include "liquid/liquid.glsl"

layout(local_size_x = 256) in;

SAMPLED(0) sampler3D gathered;
SAMPLED(2) sampler3D accelerated;
SAMPLED(3) sampler3D guess;
FIELD_OUT(0) result;

void main() {
    ivec3 voxel = thread_voxel(group_brick());
    if (!in_liquid_box(voxel)) return;
    vec4 flow = fetch(accelerated, voxel);
    uint cell = cell_of(voxel);
    vec3 pull = vec3(0), weight = vec3(0);
    for (int face = 0; face < (fetch(gathered, voxel).w > 0 ? 6 : 0); ++face) {
        ivec3 other = voxel + face_direction(face);
        bvec3 along = bvec3(unit(face / 2));
        if ((cell >> face & 1) == 0) {
            // A wall is half a voxel from the faces beside it, and a whole one from the face that looks at it.
            weight += mix(vec3(2), vec3(1), along);
            continue;
        }
        vec3 reached = vec3(reached_faces(fetch(gathered, other)));
        weight += reached;
        pull += reached *
                mix(vec3(0), fetch(guess, other).xyz, notEqual(uvec3(cell_of(other)) & uvec3(1, 4, 16), uvec3(0)));
    }
    imageStore(result, voxel,
               rounded(vec4((flow.xyz + args.diffusion * pull) / (1 + args.diffusion * weight), flow.w), voxel, 2));
}
