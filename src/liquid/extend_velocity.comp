#version 450
// Carries the projected velocity, and its change, one voxel out from the liquid, where its outermost particles sample.
// Further out, drops keep what gravity and the forces gave them. Near solids, it also sums the step's pressure.
#include "liquid/liquid.glsl"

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

bool is_wet(ivec3 voxel) {
    return in_liquid_box(voxel) && fetch(free_surface, voxel).x < 0;
}

// Whether the pressure solve has settled each low face.
bvec3 settled(ivec3 voxel) {
    if (is_wet(voxel)) return bvec3(true);
    return in_liquid_box(voxel) ? bvec3(is_wet(voxel - unit(0)), is_wet(voxel - unit(1)), is_wet(voxel - unit(2)))
                                : bvec3(false);
}

void main() {
    Brick brick = group_brick();
    ivec3 voxel = thread_voxel(brick);
    if (!in_liquid_box(voxel)) return;
    if (brick.near_solids) {
        uint index = brick.slot * BRICK_VOXELS + flatten(voxel - brick.first, BRICK_SIDE);
        impulses[index] = pressure[index] + (args.is_first != 0 ? 0 : impulses[index]);
    }
    vec4 before = fetch(gathered, voxel);
    bvec3 own = settled(voxel);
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
        gains += weight * (other - fetch(gathered, voxel + way).xyz);
        weights += weight;
    }
    bvec3 extended = greaterThan(weights * vec3(not(own)), vec3(0));
    imageStore(velocity, voxel, rounded(vec4(mix(flow, flows / weights, extended), 0), voxel, 3));
    imageStore(change, voxel, rounded(vec4(mix(gained, gains / weights, extended), 0), voxel, 4));
}
