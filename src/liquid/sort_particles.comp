#version 450
// Puts each moved particle in its voxel's range.
#include "liquid/sorting.glsl"

layout(local_size_x = PARTICLE_GROUP) in;

void main() {
    if (gl_GlobalInvocationID.x >= counts.moved) return;
    Particle particle = moved[gl_GlobalInvocationID.x];
    if (particle.rank == NOBODY || (BRICKS && !settle_at(particle.place))) return;
    sorted[ranges[voxel_index(voxel_holding(particle.place))].x + particle.rank] = particle;
}
