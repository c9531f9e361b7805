#version 450
// Lists the live bricks whose regions take part in this step, in the same order. One workgroup.
#include "grid/bricks.glsl"

layout(local_size_x_id = CONSTANT_WIDE_GROUP) in;

#include "grid/prefix_sum.glsl"

BUFFER(0) restrict writeonly buffer Awake {
    LiveHeader awake_header;
    ivec4 awake[];
};

bool is_awake(uint index) {
    return regions[live[index].w >> 16].rest == AWAKE;
}

void main() {
    uint thread = gl_LocalInvocationIndex, share = (live_header.count + gl_WorkGroupSize.x - 1) / gl_WorkGroupSize.x;
    uint first = thread * share, end = min(first + share, live_header.count), own = 0, count;
    for (uint i = first; i < end; ++i) own += uint(is_awake(i));
    uint place = sum_before(own, count);
    for (uint i = first; i < end; ++i) {
        if (is_awake(i)) awake[place++] = live[i];
    }
    if (thread < GROUP_POWERS) awake_header.groups[thread] = uvec4(1 << thread, count, 1, 0);
    if (thread == 0) awake_header.count = count;
}
