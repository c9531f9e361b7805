// The gas solver's buffers and push constants, for C++ and GLSL. Heat is in thousands of kelvin above ambient.
#ifndef BRASA_FLUID_DATA_H
#define BRASA_FLUID_DATA_H

#include "grid/grid_data.h"

#define SLOT_FILLED 7
#define SLOT_GASES 16
#define SLOT_EMITTERS 17
#define SLOT_FORCES 18
#define SLOT_TOUCHED 19

// Whether a gas carries dye.
#define DYE_NONE 0
#define DYE_STARTS 1
#define DYE_CARRIED 2

#define FORCE_WIND 0
#define FORCE_TURBULENCE 1
#define FORCE_RADIAL 2
#define FORCE_VORTEX 3
#define FORCE_DRAG 4

SHARED_BEGIN

// A gas's parameters, worked out for one step.
struct GasStep {
    vec3 lift;  // velocity gained by unit heat
    float ignition;
    vec3 sink;   // velocity gained by unit smoke
    float burn;  // burn rate times dt
    vec3 wind_change;
    float burn_heat;
    vec3 turbulence_drift;
    float burn_smoke;
    vec3 detail_drift;
    float growth;  // the divergence that a unit of burnt fuel asks for, in m/s
    float heat_kept;
    float smoke_kept;
    float confinement;
    float turbulence;            // velocity gained
    float turbulence_frequency;  // features in a voxel
    float detail_noise;
    float voxels_per_speed;  // dt / voxel size
    uint maccormack;
    uint dye;
    float smoke_depth;    // the optical depth of half a brick of unit smoke
    float glows;          // 1 if its heat shows, else 0
    float notable_speed;  // slower flow than this needs no substeps, and is not measured
    uint reading;         // where its top speed goes, in SpeedMeter's ring
    float expansivity;    // how much unit heat swells it; 0 if its density is constant
    float smoke_mass;     // of unit smoke, beside the air's
    float radiation;      // its rate times dt
    float insulation;
    float shear_turbulence;  // velocity gained for each squared speed
    float drag;              // the share of its velocity against the wind that it loses
    float mixing;            // the share by which scalars even out, for each voxel that detail noise may move them
    uint spare[2];
    // Of the two layers of noise. A lag is the steps for which the flow has carried one, and a shift picks its noise.
    vec2 eddy_weights;
    vec2 eddy_lags;
    vec2 eddy_shifts;
};
SHARED_SIZE(GasStep, 192)

// How much gas stands out, for a full pool to choose by. Smoke stays under 1, and whatever glows is over 1.
SHARED_FUNCTION float visibility(float heat, float optical_depth) {
    float glow = heat < 0.5F ? 16 * heat * heat * heat * heat : 0.5F + heat;
    float opacity = optical_depth / (1 + optical_depth);
    return glow > opacity ? glow : opacity;
}

struct Emitter {
    Shape shape;
    vec3 amounts;  // heat, fuel and smoke
    float dose;    // its rate times the time that it is on
    vec3 velocity;
    float outward_speed;
    vec3 noise_drift;
    float noise;
    float noise_frequency;
    float softness;
    float inherit_velocity;
    float expansion;
    vec3 liquid_marks;    // 1 in one of: drains, pours, fills once
    float passing_speed;  // of gas through it, when it is still
    vec4 dye;
    float gusts;
    uint spare[3];
};
SHARED_SIZE(Emitter, 256)

struct Force {
    Shape shape;
    vec3 velocity;
    float impulse;  // its strength times the time that it is on
    vec3 noise_drift;
    float noise_frequency;
    float falloff;
    uint type;
    uint spare[2];
};
SHARED_SIZE(Force, 192)

// A liquid, as the gases that it may touch see it.
struct ContactArgs {
    vec4 rotation;  // from the liquid's space to theirs, like the next two
    vec3 position;
    float scale;
    vec3 down;
    uint liquid;
    uint gases;  // their Region::also_meets
    float steam;
    float fuel_rate;
};
SHARED_SIZE(ContactArgs, 60)

struct SourceArgs {
    uint emitter_count;  // of the primitives, which come first
    uint special_count;
    uint force_count;
    uint chosen;  // the one mesh or shader emitter of this dispatch
    uint stream;  // its random numbers, which other effects do not change by pausing
};

SHARED_END
#endif
