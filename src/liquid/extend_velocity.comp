#version 450
// Carries the projected velocity, and its change, one voxel out from the liquid, where its outermost particles sample.
// Further out, drops keep what gravity and the forces gave them. Near solids, it also sums the step's pressure.
#define PASS_ARGS uint
#include "liquid/liquid.glsl"

// A thick liquid's faces in the air keep the velocity that its viscosity gave them, which holds a thread's turning.
// Only the pressure's share is carried out to them.
layout(constant_id = CONSTANT_SWITCH) const bool IS_THICK = false;

layout(local_size_x = 256) in;

BUFFER(0) restrict readonly buffer Pressure {
    float pressure[];
};
BUFFER(1) restrict buffer Impulses {
    float impulses[];
};
SAMPLED(0) sampler3D gathered;
SAMPLED(1) sampler3D free_surface;
SAMPLED(2) sampler3D accelerated;
SAMPLED(3) sampler3D projected;
FIELD_OUT(0) velocity;
FIELD_OUT(1) change;

// Whether the pressure solve has settled each low face.
bvec3 settled(ivec3 voxel) {
    return reached_faces(in_liquid_box(voxel) ? fetch(free_surface, voxel) : vec4(0));
}

void main() {
    ivec3 voxel = begin_voxel();
    if (!in_liquid_box(voxel)) return;
    if (home.near_solids && args != IGNORES_PRESSURE) {
        uint index = home.slot * BRICK_VOXELS + flatten(voxel - home.first, BRICK_SIDE);
        impulses[index] = pressure[index] + (args == STARTS_IMPULSES ? 0 : impulses[index]);
    }
    vec4 before = fetch(gathered, voxel);
    bvec3 own = settled(voxel);
    if (IS_THICK) own = bvec3(uvec3(own) | uvec3(not(on_side(cell_of(voxel), false))));
    vec3 flow =
        mix(mix(vec3(0), fetch(accelerated, voxel).xyz, reached_faces(before)), fetch(projected, voxel).xyz, own);
    vec3 gained = flow - before.xyz, flows = vec3(0), gains = vec3(0), weights = vec3(0);
    bool extends = before.w > 0 && !all(own);
    uint thin = extends ? thin_walls(voxel) : 0;
    for (uint i = 0; i < (extends ? 27 : 0); ++i) {
        ivec3 way = unflatten(i, 3) - 1;
        if (SOLIDS && !within(way, ivec3(on_side(thin, false)) - 1, 2 - ivec3(on_side(thin, true)))) continue;
        vec3 weight = vec3(settled(voxel + way)) * exp2(-3 * dot(vec3(way), vec3(way))),
             other = fetch(projected, voxel + way).xyz;
        flows += weight * other;
        gains += weight * (other - (IS_THICK ? fetch(accelerated, voxel + way) : fetch(gathered, voxel + way)).xyz);
        weights += weight;
    }
    bvec3 extended = greaterThan(weights * vec3(not(own)), vec3(0));
    flows /= weights;
    gains /= weights;
    if (IS_THICK) {
        flows = mix(flows, flow + gains, reached_faces(before));
        gains = mix(gains, gained + gains, reached_faces(before));
    }
    STORE(velocity, voxel, rounded(vec4(mix(flow, flows, extended), 0), voxel, 3));
    STORE(change, voxel, rounded(vec4(mix(gained, gains, extended), 0), voxel, 4));
}
