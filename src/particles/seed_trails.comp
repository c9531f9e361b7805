#version 450
// Moves the allocator's seeds to points along the way that each trailing particle is about to go.
#include "gpu/prelude.glsl"
#include "particles/particle_data.h"

layout(local_size_x = SPARK_GROUP) in;

layout(push_constant) uniform Push {
    TrailSeedArgs args;
};
BUFFER(SLOT_SPARKS) restrict readonly buffer Particles {
    Spark particles[];
};
BUFFER(SLOT_TRAIL_SEEDS) restrict writeonly buffer Seeds {
    Seed seeds[];
};

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= args.seed_count) return;
    Spark particle = particles[index / args.seeds_each * args.stride];
    float seconds = args.dt * (index % args.seeds_each + 0.5) / args.seeds_each;
    vec3 voxel = (particle.position + seconds * particle.velocity - args.origin) / args.voxel_size;
    // A seed is 2^3 bricks. Beyond every box, it asks for nothing.
    bool is_wanted = particle.age < particle.life && largest(abs(voxel)) < NO_BOX;
    seeds[args.first_seed + index].low =
        is_wanted ? ivec3(floor(voxel / BRICK_SIDE - 0.5)) : ivec3(NO_BOX / BRICK_SIDE);
}
