// The grid's buffers and push constants, for C++ and GLSL.
#ifndef BRASA_GRID_DATA_H
#define BRASA_GRID_DATA_H

#include "gpu/shared.h"

#define SLOT_REGIONS 8
#define SLOT_LIVE 9
#define SLOT_OWNERS 10
#define SLOT_NEIGHBOURS 11
#define SLOT_TABLE 12
#define SLOT_CELLS 13
#define SLOT_STATES 14
#define SLOT_SOLIDS 15
#define SAMPLED_NOISE 7

// Specialization constants.
#define CONSTANT_BRICKS 0
#define CONSTANT_DETAIL 1
#define CONSTANT_MINMAX 2
#define CONSTANT_SOLIDS 3
#define CONSTANT_WIDE_GROUP 4
#define CONSTANT_SWITCH 5  // a kernel's own, which it names
#define CONSTANT_LIQUID 6
#define CONSTANT_LAYERS 7
#define CONSTANT_RICH CONSTANT_LAYERS  // no kernel has both

#define BRICK_SIDE 16
#define BRICK_VOXELS 4096
// Where the first brick's voxels start in an atlas. Memory is written in 2 x 2 texels, so even is much faster.
#define ATLAS_INSET 2
#define MAX_REGIONS 256
#define NOBODY 0xffffffffu
#define NO_BOX (1 << 27)  // how far the box of an unbounded region reaches

// Region::pool of a liquid with no box, which has a pool to itself.
#define LIQUID_POOL 8

// A region that is paused, or that waits while another warms up, rests: its bricks stay exactly as they are.
#define AWAKE 0
#define STARTS_RESTING 1
#define RESTS 2

// A brick's cells on the four coarse multigrid levels: 8^3, 4^3, 2^3 and 1.
#define COARSE_CELLS 585
// The first of them has its finished corrections apart, since neighbours still read the unfinished ones.
#define FINISHED_CELLS 512

// The most bricks whose coarsest cells fit in shared memory.
#define SHARED_SLOTS 8192

// A noise feature is 4 texels wide, and the texture repeats.
#define NOISE_SIDE 64
#define NOISE_FEATURES 16

// Indirect dispatches of 2^k workgroups for each live brick.
#define GROUP_POWERS 10

#define PASS_ARGS_OFFSET 64

#define SHAPE_SPHERE 0
#define SHAPE_BOX 1
#define SHAPE_PLANE 2
#define SHAPE_CONE 3
#define SHAPE_CAPSULE 4
#define SHAPE_MESH 5
#define SHAPE_SHADER 6
#define SHAPE_EVERYWHERE 7

// Triangles are culled in runs of this many.
#define TRIANGLE_RUN 256

SHARED_BEGIN

struct GridArgs {
    vec3 velocity_texel;  // 1 / the image's size
    uint step;            // the grid's own, from far enough above 0 that a stamp of 0 is long ago
    vec3 scalar_texel;
    uint capacity;
    ivec3 tiles;  // bricks along a dense box, or tiles along the atlas
    uint table_mask;
    float dt;
    uint region;  // of a dense box, or of a liquid
};
SHARED_SIZE(GridArgs, 56)

// One effect's part of a grid. Voxels are those of the velocity lattice.
struct Region {
    ivec3 box_min;
    uint walls;
    ivec3 box_end;
    uint born_at;  // older bricks under its index were a former owner's
    vec3 origin;   // of voxel 0, in the world
    float voxel_size;
    vec3 ambient_velocity;
    uint random;  // new in every step
    ivec3 shift;  // how far a dense box moved in this step
    uint moved_at;
    ivec3 offset;    // how far it has moved in all
    float faintest;  // gas under this keeps no brick
    int pool;        // the detail of its pool, or LIQUID_POOL; 0 if it is dense
    uint rest;
    float pressure_scale;  // from its last step's length to this one's
    float priority;        // multiplies its bricks' needs
    uint also_meets;       // shapes with this region act on it too: NOBODY, or its own if it lives in its own space
    float stretch;         // its step is this many times as long as the grid's
    int rescale;           // at `born_at`, its voxels became twice as wide (1) or half as wide (-1)
    int coarseness;        // its voxels' size over its def's
};
SHARED_SIZE(Region, 128)

struct LiveHeader {
    uvec4 groups[GROUP_POWERS];
    uint count;
    uint spare[3];
};
SHARED_SIZE(LiveHeader, 176)

// A brick's flags.
#define BRICK_FAST 1u      // its gas moves so far in a step that it needs all its neighbours
#define BRICK_RELINKED 2u  // its neighbours or its pool changed while it rested

// The `_at` fields hold the number of a step.
struct BrickState {
    uint peaks[8];  // float bits: under `faintest` if an octant is empty, and else that plus how visible it is
    uint flags;
    uint born_at;
    uint wanted_at;
    uint relinked_at;
    uint solid_at;
    uint near_solid_at;
    uint need;  // the strongest request for it; 0 if none
    uint kept;
};
SHARED_SIZE(BrickState, 64)

// A region's bricks, counted on the device.
struct Census {
    ivec3 low;  // voxels
    uint live;
    ivec3 end;
    uint dropped;
};
SHARED_SIZE(Census, 32)

// A box of bricks that is needed whatever they hold.
struct Seed {
    ivec3 low;
    uint region;
    ivec3 size;
    uint first_request;
    float visibility;  // of the gas that is about to be there
    uint spare[3];
};
SHARED_SIZE(Seed, 48)

// A brick that is asked for and does not exist.
struct Newcomer {
    ivec3 first;
    uint region;
    uint claim;
    uint spare[3];
};
SHARED_SIZE(Newcomer, 32)

struct AllocateArgs {
    uint seed_count;
    uint seed_requests;
    uint claim_mask;
    uint linger;  // steps that a brick outlives its last request
};

// A shape at the end of a step and at its start. Rotations are quaternions.
struct Shape {
    vec3 low;     // bounds all that it touches in the step
    uint region;  // or NOBODY for all
    vec3 high;
    uint kind;
    vec3 position;
    float radius;
    vec3 old_position;
    float height;
    vec4 rotation;
    vec4 old_rotation;
    vec3 half_size;
    float travel;    // the most that any of its points moves
    vec3 old_scale;  // of a primitive collider: its size at the start over its size now, along its own axes
    float spare;
    // Of a mesh: where its placed triangles are.
    uint first_run;
    uint run_count;
    uint mesh_slot;  // only so that another mesh compares as another shape
    uint mesh_generation;
};
SHARED_SIZE(Shape, 144)

struct PlaceMeshArgs {
    uint shape;
    uint vertex_count;
    uint triangle_count;
    float scale;
    float old_scale;
    float blend;  // between the mesh's two sets of vertices
    float old_blend;
};

struct SolidArgs {
    uint collider_count;
    uint changed;
};

struct PressureArgs {
    float keep;  // the share of the last step's pressure in this one's first guess
    uint sweeps;
    float relaxation;
    uint first_region;
    uint cycle;
    uint balanced;
    uint colliders_changed;
};

SHARED_END
#endif
