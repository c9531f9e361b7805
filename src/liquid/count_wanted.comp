#version 450
// Counts the particles that there would be if the emitters added theirs.
#include "liquid/seeding.glsl"

layout(local_size_x = 256) in;

shared uint total, added_in_row[8 + 1];  // with a spare word, as in SET_WORDS

void main() {
    ivec3 voxel = begin_voxel();
    if (gl_LocalInvocationIndex == 0) total = 0;
    if (gl_LocalInvocationIndex < 8) added_in_row[gl_LocalInvocationIndex] = 0;
    barrier();
    uint added = bitCount(sites_to_fill(voxel)),
         own = in_liquid_box(voxel) ? arrivals[voxel_index(voxel)].x + added : 0;
    if (added > 0) atomicAdd(added_in_row[voxel.y & 7], added);
    if (own > 0) atomicAdd(total, own);
    barrier();
    if (gl_LocalInvocationIndex == 0 && total > 0) atomicAdd(counts.wanted, total);
    bool leads_row = (voxel.x & 7) == 0 && (voxel.z & 3) == 0;
    if (leads_row && added_in_row[voxel.y & 7] > 0)
        atomicAdd(added_in_layer[layer_of(voxel)], added_in_row[voxel.y & 7]);
}
