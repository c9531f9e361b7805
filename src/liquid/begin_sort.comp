#version 450
// Starts the count of sorted particles anew. One workgroup.
#include "liquid/seeding.glsl"

layout(local_size_x = 64) in;

void main() {
    for (uint y = gl_LocalInvocationIndex; y < layer_count(); y += gl_WorkGroupSize.x) added_in_layer[y] = 0;
    if (gl_LocalInvocationIndex != 0) return;
    counts.moved_groups = uvec4(counts.groups.x, 1, 1, 0);
    counts.moved = counts.sorted;
    counts.groups = uvec4(0, 1, 1, 0);
    counts.sorted = counts.wanted = 0;
}
