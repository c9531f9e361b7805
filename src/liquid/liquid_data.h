// The liquid solver's buffers and push constants, for C++ and GLSL.
#ifndef BRASA_LIQUID_DATA_H
#define BRASA_LIQUID_DATA_H

#include "grid/grid_data.h"

#define SLOT_FLECKS 7

#define PARTICLES_PER_VOXEL 8
#define PARTICLE_GROUP 256
#define FASTEST_PARTICLE 200.0F  // m/s

// A liquid with no box counts its emitters' particles in this many level layers, which repeat.
#define BOXLESS_LAYERS 1024

// The shear viscosity resists a change of volume too, this many times as much. The free surface then carries the stress
// that it would in a liquid that cannot be squeezed.
#define BULK_VISCOSITY 2.0F

// A fleck's kind, in the low bits of its id.
#define SPRAY 0u
#define FOAM 1u
#define BUBBLE 2u
#define FLECK_KIND 3u

SHARED_BEGIN

struct Particle {
    vec3 place;  // in voxels from the box's corner, or with no box from the origin
    uint rank;   // among its voxel's particles, in no fixed order; NOBODY once it is gone
    vec3 velocity;
    uint warmth;  // of a hot liquid, in 16 bits each: the share of its heat that is left, and how readily it cools
};
SHARED_SIZE(Particle, 32)

// A particle of white water. It has no mass.
struct Fleck {
    vec3 place;
    float spent;  // the share of its life
    vec3 velocity;
    uint id;
};
SHARED_SIZE(Fleck, 32)

// Two lists of flecks follow it, interleaved. Each flight reads one and fills the other.
struct FleckCounts {
    uvec4 groups;
    uint flying;
    uint survivors;  // of the latest flight
    uint born;       // since then; they follow the survivors
    uint side;       // the list that those are in
    uint capacity;
    uint spare[7];
};
SHARED_SIZE(FleckCounts, 64)

struct ParticleCounts {
    uvec4 groups;        // for the sorted particles
    uvec4 moved_groups;  // for those that were, before this sort
    uint sorted, moved;
    uint wanted;  // if every emitter had its way
    uint starved_substeps;
};
SHARED_SIZE(ParticleCounts, 48)

struct LiquidArgs {
    vec3 fall;           // velocity gained in the substep
    float share_calmed;  // of a particle's own motion, in the substep
    float foaming;
    float heat;     // of a new particle, in thousands of kelvin above ambient
    float cooling;  // its rate times the substep
    float soaking;  // the voxels that the ground takes in the substep
    uint particle_capacity;
    uint emits;
    uint is_first;  // the step's first substep, which takes what happens once in a step
    uint collider_count;
    uint has_spray;
    float clock;       // seconds at the end of the substep, within a minute
    float step_reach;  // the whole step over the voxel's size
};
SHARED_SIZE(LiquidArgs, 60)

// Turns are those of a box that moves, in its own axes.
struct AccelerateArgs {
    vec3 fall;
    uint force_count;
    vec3 turn;       // radians in the substep
    float tension;   // the velocity that a curvature of one over a voxel gives
    vec3 spin_gain;  // in the substep, in radians a second
    float friction;
};
SHARED_SIZE(AccelerateArgs, 48)

// What extend_velocity.comp does with the pressure.
#define IGNORES_PRESSURE 0u
#define STARTS_IMPULSES 1u
#define ADDS_IMPULSES 2u

struct ViscosityArgs {
    float diffusion;  // viscosity times the substep, in square voxels
    float stiffest;   // the same once it has cooled
    float gain, momentum;
    uint is_first, is_last;
};

struct ListArgs {
    vec3 origin;
    float voxel_size;
    float mean_life;
    uint capacity;
};

struct FlightArgs {
    vec3 fall;
    float ageing;  // the share of a mean life that the substep takes
    uint capacity;
    uint has_spray;
    uint is_last;
};

SHARED_END
#endif
