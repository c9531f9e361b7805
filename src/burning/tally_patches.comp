#version 450
// Sums a surface's areas for the host. One workgroup.
#include "burning/patches.glsl"

layout(local_size_x = PATCH_GROUP) in;

BUFFER(SLOT_TALLY) restrict writeonly buffer Tallies {
    Tally tally;
};

shared uint burnt, burning, wet;

void main() {
    if (gl_LocalInvocationIndex == 0) burnt = burning = wet = 0;
    barrier();
    uvec3 own = uvec3(0);
    for (uint i = gl_LocalInvocationIndex; i < lattice.patch_count; i += PATCH_GROUP)
        own += uvec3(patches[i].area * vec3(fires[i].burnt, fires[i].flame > 0, fires[i].wet > 0));
    atomicAdd(burnt, own.x);
    atomicAdd(burning, own.y);
    atomicAdd(wet, own.z);
    barrier();
    if (gl_LocalInvocationIndex == 0) tally = Tally(burnt, burning, wet, 0);
}
