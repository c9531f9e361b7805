// The probes' buffers and push constants, for C++ and GLSL.
#ifndef BRASA_WORLD_PROBE_DATA_H
#define BRASA_WORLD_PROBE_DATA_H

#include "grid/grid_data.h"

// A box is measured by this many workgroups, which divide the bricks among them. A point uses the first share alone.
#define PROBE_SHARES 32

SHARED_BEGIN

// The gases that it reads have regions from `first_region` to before `end_region`.
struct ProbeShape {
    vec3 centre;
    uint first_region;
    vec3 half_size;
    uint end_region;
    uint first_collider, end_collider;  // its collider's copies in the latest step's list
    uint spare[2];
};
SHARED_SIZE(ProbeShape, 48)

// From the space of a gas's lattice to a probe's.
struct ProbedSpace {
    vec4 rotation;
    vec3 position;
    float scale;
};
SHARED_SIZE(ProbedSpace, 32)

// Integrals over a box, in cubic metres; at a point, values. Both are summed over gases.
struct ProbeSum {
    vec4 scalars;
    vec4 flow;   // velocity, and 1 where it is simulated
    vec4 peaks;  // of the scalars
    vec4 force, torque;
};
SHARED_SIZE(ProbeSum, 80)

struct ProbeArgs {
    uint point_count;  // points come first
    uint count;
    uint first_result;
    float pressure_unit;  // of a liquid: the pascals in an impulse of 1
    vec3 weight;          // and the newtons on a cubic metre of it
    uint spare;
    vec4 rotation;  // of its box
};

SHARED_END
#endif
