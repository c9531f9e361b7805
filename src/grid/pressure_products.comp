#version 450
// A brick's share of the inner products that choose the next step.
#include "grid/pressure_search.glsl"
#include "grid/group_sum.glsl"

void main() {
    if (is_dry()) {
        if (gl_LocalInvocationIndex == 0) totals[MAX_REGIONS + gl_WorkGroupID.y] = vec4(0);
        return;
    }
    uint slot = live[gl_WorkGroupID.y].w & 0xffff;
    uvec4 cells = column_at(slot, ivec2(gl_LocalInvocationID.xy));
    Column column = find_column(slot, ivec2(gl_LocalInvocationID.xy));
    vec4 own = vec4(0);
    [[unroll]] for (int z = 0; z < BRICK_SIDE; ++z) {
        int index = column.own + z * LAYER;
        float response = response_to_proposal(column, z, cell_in(cells, z)), old_response = old_direction(index).y;
        own += vec4(response * vec3(response, residuals[index], old_response), old_response * residuals[index]);
    }
    vec4 total = group_sum(own);
    if (gl_LocalInvocationIndex == 0) totals[MAX_REGIONS + gl_WorkGroupID.y] = total;
}
