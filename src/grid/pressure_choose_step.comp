#version 450
// Makes the proposal's response orthogonal to the old direction's, and finds the step that leaves the least residual.
// One workgroup for each region.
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
    float old_norm = args.cycle > 0 ? totals[region].z : 0;
    float share = old_norm > 1e-20 ? -total.z / old_norm : 0;
    float norm = total.x + share * total.z;
    // Once the residual is down to rounding, the ratio is noise.
    float step = norm > 1e-20 ? clamp((total.y + share * total.w) / norm, -8, 8) : 0;
    totals[region].xyz = vec3(step, share, norm);
}
