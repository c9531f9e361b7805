#version 450
// Puts out the patches whose gas has been reset or destroyed.
#define FIRES_ACCESS
#include "burning/patches.glsl"

layout(local_size_x = PATCH_GROUP) in;

layout(push_constant) uniform Push {
    uvec4 gone[2];  // a bit for each gas
};

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= lattice.patch_count) return;
    uint gas = fires[index].gas;
    if ((gone[gas >> 7][gas >> 5 & 3u] >> (gas & 31u) & 1u) != 0)
        fires[index].heat = fires[index].flame = fires[index].exposure = 0;
}
