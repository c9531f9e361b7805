#version 450
// A brick's share of the inner products that choose the next step.
#include "grid/pressure_search.glsl"
#include "grid/group_sum.glsl"

void main() {
    uint slot = live[gl_WorkGroupID.y].w & 0xffff;
    uvec4 cells = column_at(slot, ivec2(gl_LocalInvocationID.xy));
    Column column = find_column(slot, ivec2(gl_LocalInvocationID.xy));
    vec4 own = vec4(0);
    [[unroll]] for (int z = 0; z < BRICK_SIDE; ++z) {
        int index = column.own + z * LAYER;
        vec2 old = old_direction(index);
        own.xyz += proposal[index] * vec3(response_to_proposal(column, z, cell_in(cells, z)), residuals[index], old.y);
        own.w += old.x * residuals[index];
    }
    vec4 total = group_sum(own);
    if (gl_LocalInvocationIndex == 0) totals[MAX_REGIONS + gl_WorkGroupID.y] = total;
}
