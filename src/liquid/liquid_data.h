// The liquid solver's buffers and push constants, for C++ and GLSL.
#ifndef BRASA_LIQUID_DATA_H
#define BRASA_LIQUID_DATA_H

#include "grid/grid_data.h"

#define PARTICLES_PER_VOXEL 8
#define PARTICLE_GROUP 256
#define FASTEST_PARTICLE 200.0F  // m/s

SHARED_BEGIN

struct Particle {
    vec3 place;  // in voxels from the box's corner
    uint rank;   // among its voxel's particles, in no fixed order; NOBODY once it is gone
    vec3 velocity;
    float foam;
};
SHARED_SIZE(Particle, 32)

struct ParticleCounts {
    uvec4 groups;        // for the sorted particles
    uvec4 moved_groups;  // for those that were, before this sort
    uint sorted, moved;
    uint wanted;  // if every emitter had its way
    uint starved_substeps;
};
SHARED_SIZE(ParticleCounts, 48)

struct LiquidArgs {
    vec3 fall;  // velocity gained in the substep
    uint region;
    float share_calmed;  // of a particle's own motion, in the substep
    float tension;       // the velocity that a curvature of one over a voxel gives
    float diffusion;     // viscosity times the substep, in square voxels
    float foaming;
    uint particle_capacity;
    uint emits;
    uint is_first;  // the step's first substep, which takes what happens once in a step
    uint force_count;
    uint collider_count;
    uint has_spray;
    float clock;  // seconds at the end of the substep, within a minute
};
SHARED_SIZE(LiquidArgs, 60)

SHARED_END
#endif
