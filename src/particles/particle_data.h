// The particles' buffers and push constants, for C++ and GLSL.
#ifndef BRASA_PARTICLE_DATA_H
#define BRASA_PARTICLE_DATA_H

#include "grid/grid_data.h"

// Slot 0 is a gas's map, and slot 1 the meshes' triangles.
#define SLOT_PARTICLE_COLLIDERS 2
#define SLOT_SPARKS 3
#define SLOT_PARTICLE_STEP 4
#define SLOT_FLAMES 5
#define SLOT_TRAIL_SEEDS 6

#define SPARK_GROUP 256

// Of one system. A larger one has a trail behind every so many of its particles.
#define MOST_TRAILS 256

// A brick's flame is surveyed in cells of 4^3 velocity voxels.
#define FLAME_CELLS 64

SHARED_BEGIN

// brasa_particle, of any kind; a Particle is a liquid's.
// Between its birth and its first flight, `age` is minus the time from the step's start to the birth.
struct Spark {
    vec3 position;
    float age;
    vec3 velocity;
    float life;
    float temperature;
    float size;
    uint id;
    float flight;
};
SHARED_SIZE(Spark, 48)

// Those born in one step: first a burst, then a stream. Times count from the step's start.
struct Births {
    uint count;
    uint burst;
    uint first_slot;
    uint first_id;
    float burst_at;
    float stream_at;
    float interval;
    uint ring_size;
};
SHARED_SIZE(Births, 32)

// A system's parameters, worked out for one step.
struct ParticleStep {
    Shape shape;
    Births births;
    vec3 velocity;  // in the shape's own axes
    float outward_speed;
    vec3 gravity;  // times their weight
    float dt;
    vec3 shift;  // how far the origin has moved everything since the last step
    uint slot_count;
    vec3 box_low;
    uint walls;
    vec3 box_high;
    uint gas;  // or NOBODY
    float life, life_variation, size, size_variation;
    float random_speed, speed_variation, inherit_velocity, temperature;
    float drag, flutter, bounce, scatter;
    float cooling, ambient_temperature;
    uint collider_count;
    uint also_meets;  // as in Region
    uint seed;
    uint spare[3];
};
SHARED_SIZE(ParticleStep, 336)

// The bricks that burn, as a linked list for each gas. A link is an index + 1, and 0 ends a list.
struct FlameHeader {
    uint count;
    uint spare[3];
    uint firsts[MAX_REGIONS];
};
SHARED_SIZE(FlameHeader, 1040)

struct FlameBrick {
    vec3 corner;
    float total;
    uint key;  // from its place, since the list's order differs from run to run
    uint next;
    uint spare[2];
    float cells[FLAME_CELLS];
};
SHARED_SIZE(FlameBrick, 288)

struct SurveyArgs {
    uvec4 wanted[2];  // a bit for each gas
};

struct TrailArgs {
    vec3 amounts;  // heat for each kelvin above ambient, fuel and smoke
    float radius;
    uint region;
    uint count;
    uint stride;  // slots from one trailing particle to the next
    float ambient_temperature;
};

struct TrailSeedArgs {
    vec3 origin;  // of the gas's voxel 0
    float voxel_size;
    uint first_seed;
    uint seed_count;
    uint seeds_each;
    uint stride;
    float dt;
};

SHARED_END
#endif
