#version 450
// Counts the particles that there would be if the emitters added theirs.
#include "liquid/sorting.glsl"

layout(local_size_x = 256) in;

shared uint total;

void main() {
    Brick brick = group_brick();
    ivec3 voxel = thread_voxel(brick);
    if (gl_LocalInvocationIndex == 0) total = 0;
    barrier();
    uint own = in_liquid_box(voxel) ? arrivals[voxel_index(voxel)].x + bitCount(sites_to_fill(brick, voxel)) : 0;
    if (own > 0) atomicAdd(total, own);
    barrier();
    if (gl_LocalInvocationIndex == 0 && total > 0) atomicAdd(counts.wanted, total);
}
