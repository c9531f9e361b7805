#version 450
// Writes the white water as a host reads any particles.
#include "gpu/prelude.glsl"
#include "liquid/liquid_data.h"

#include "liquid/flecks.glsl"

layout(local_size_x = PARTICLE_GROUP) in;
layout(push_constant) uniform Push {
    ListArgs args;
};

// Three for each brasa_particle.
BUFFER(0) restrict writeonly buffer Listed {
    uvec4 listed[];
};

// In voxels.
const float FLECK_SIZE = 0.4;

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= args.capacity) return;
    Fleck fleck = flecks[2 * index + white.side];
    float life = args.mean_life * life_of(fleck), age = fleck.spent * life;
    uint kept = index < white.survivors ? ~0u : 0;
    listed[3 * index] = kept & floatBitsToUint(vec4(args.origin + fleck.place * args.voxel_size, age));
    listed[3 * index + 1] = kept & floatBitsToUint(vec4(fleck.velocity, life));
    listed[3 * index + 2] = kept & uvec4(0, floatBitsToUint(FLECK_SIZE * args.voxel_size), fleck.id, 0);
}
