#version 450
// Gas cannot grow in a sealed box, only squeeze the rest. Finds the mean residual of such a region, to be taken off.
// One workgroup for each region.
#include "grid/pressure.glsl"

layout(local_size_x = 256) in;

#include "grid/group_sum.glsl"

void main() {
    uint region = args.first_region + gl_WorkGroupID.x;
    vec4 own = vec4(0);
    for (uint i = gl_LocalInvocationIndex; i < live_header.count; i += 256) {
        Brick brick = live_brick(i);
        if (brick.region != region) continue;
        own += vec4(totals[MAX_REGIONS + i].xy, 1, 0);
    }
    vec4 total = group_sum(own);
    vec3 bricks = vec3(((regions[region].box_end - 1) >> 4) - (regions[region].box_min >> 4) + 1);
    bool sealed = regions[region].walls == ALL_FACES && total.z == bricks.x * bricks.y * bricks.z;
    if (gl_LocalInvocationIndex == 0) totals[region].w = sealed ? total.x / max(total.y, 1) : 0;
}
