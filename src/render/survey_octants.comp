#version 450
// Finds which octants a ray may skip, and how much light each gives off. One workgroup for each.
#include "render/medium.glsl"

layout(local_size_x = 256) in;

#include "grid/group_sum.glsl"

// Optical depths and light across an octant under these do not show.
const float FAINTEST_DEPTH = 2e-4, FAINTEST_LIGHT = 1e-5;

void main() {
    Brick brick = group_brick();
    gather_neighbours(brick);
    barrier();
    Look look = looks[brick.region];
    float voxel_size = regions[brick.region].voxel_size;
    ivec3 corner = 8 * FINE * unflatten(gl_WorkGroupID.x, 2);

    // Each sample is the mean of 2^3 voxels. They reach a velocity voxel past the octant, as filtering does.
    const int SIDE = 5 * FINE;
    vec4 power = vec4(0), moment = vec4(0);
    for (uint i = gl_LocalInvocationIndex; i < SIDE * SIDE * SIDE; i += 256) {
        ivec3 place = 2 * unflatten(i, SIDE) + 1 - FINE;
        Site site = locate(brick, FINE, vec3(corner + place));
        vec4 gas = sample_at(scalars, site) * site.inside;
        if (gas == vec4(0)) continue;
        power.w += float(64 * gas.z * look.extinction * voxel_size > FAINTEST_DEPTH);
        moment.w += float(8 * gas.w > 0.3 * look.flame_edge);
        // At detail 1 the samples lie on the octant's faces too, and are shared with the next.
        vec3 share = clamp(0.5 * vec3(min(place, 8 * FINE - place) + 1), 0, 1);
        vec3 light = emission(look, gas);
        moment.w += float(64 * light.r * voxel_size > FAINTEST_LIGHT);
        if (in_box(brick, FINE, corner + place)) light *= share.x * share.y * share.z; else light = vec3(0);
        power.rgb += light;
        moment.xyz += sum(light) * vec3(corner + place) / FINE;
    }
    power = group_sum(power);
    moment = group_sum(moment);
    if (gl_LocalInvocationIndex != 0) return;
    float volume = pow(2 * voxel_size / FINE, 3);
    uint contents = (power.w > 0 ? HOLDS_SMOKE : 0) | (moment.w > 0 ? HOLDS_LIGHT : 0);
    surveys[8 * brick.slot + gl_WorkGroupID.x] = OctantSurvey(power.rgb * volume, contents, moment.xyz * volume, 0);
}
