// The buffers and push constants of colliders that burn, for C++ and GLSL.
#ifndef BRASA_BURNING_DATA_H
#define BRASA_BURNING_DATA_H

#include "grid/grid_data.h"

// Slot 0 is a gas's map.
#define SLOT_PATCHES 2
#define SLOT_LATTICE 3
#define SLOT_PATCH_FIRES 4
#define SLOT_TALLY 5

#define PATCH_GROUP 256

// A surface's patches have this much area in all.
#define WHOLE_SURFACE 1e9F

SHARED_BEGIN

// A piece of a collider's surface, in the collider's own axes and at the size that it had when it was cut up.
struct Patch {
    vec3 position;
    uint area;
    vec3 normal;
    uint spare;
};
SHARED_SIZE(Patch, 32)

// Cubic cells around the collider. The index of the patch that is nearest to each follows this.
struct Lattice {
    vec3 low;
    float cell;
    ivec3 size;
    uint patch_count;
};
SHARED_SIZE(Lattice, 32)

// Zeros are cold, dry and whole.
struct PatchFire {
    float heat;   // kelvin above ambient
    float burnt;  // the share of its fuel
    float flame;  // the share of the full flow of fuel that it gives
    float wet;
    float exposure;  // to a flame beside it, from 0 to 1
    // The gas that heated it. Only that one cools it, keeps its time and gets its fuel.
    uint gas;
};
SHARED_SIZE(PatchFire, 24)

// Areas.
struct Tally {
    uint burnt, burning, wet, spare;
};

// From the patches' space to the gas's.
struct SurfacePose {
    vec4 rotation;
    vec3 position;
    uint region;  // of the gas that it meets, or NOBODY for all in the world
    vec3 scale;
    float fuel_rate;
};
SHARED_SIZE(SurfacePose, 48)

struct HeatArgs {
    SurfacePose pose;
    vec3 velocity;
    float dt;
    float fuel;
    float ignition;  // kelvin above ambient
    float heating_time;
    float blow_out_speed;
};

SHARED_END
#endif
