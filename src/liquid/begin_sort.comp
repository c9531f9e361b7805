#version 450
// Starts the count of sorted particles anew. One thread.
#include "liquid/sorting.glsl"

layout(local_size_x = 1) in;

void main() {
    counts.moved_groups = uvec4(counts.groups.x, 1, 1, 0);
    counts.moved = counts.sorted;
    counts.groups = uvec4(0, 1, 1, 0);
    counts.sorted = counts.wanted = 0;
}
