#version 450
// Makes the proposal conjugate to the old direction, and finds the best step along it. One workgroup for each region.
#include "grid/pressure_search.glsl"
#include "grid/group_sum.glsl"

void main() {
    uint region = args.first_region + gl_WorkGroupID.x;
    vec4 own = vec4(0);
    for (uint i = gl_LocalInvocationIndex; i < live_header.count; i += LAYER) {
        if (live[i].w >> 16 == region) own += totals[MAX_REGIONS + i];
    }
    vec4 total = group_sum(own);
    if (gl_LocalInvocationIndex != 0) return;
    float old_energy = args.cycle > 0 ? totals[region].z : 0;
    float share = old_energy > 1e-20 ? -total.z / old_energy : 0;
    float energy = total.x + share * total.z;
    // A sealed pocket whose walls squeeze it has no solution, and would ask for an endless step.
    float step = energy > 1e-20 ? clamp((total.y + share * total.w) / energy, -8, 8) : 0;
    totals[region].xyz = vec3(step, share, energy);
}
