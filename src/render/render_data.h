// The renderer's buffers and push constants, for C++ and GLSL.
#ifndef BRASA_RENDER_DATA_H
#define BRASA_RENDER_DATA_H

#include "grid/grid_data.h"

#define SLOT_VIEW 16
#define SLOT_LOOKS 17
#define SLOT_BLACK_BODY 18

#define MAX_SUNS 16
#define MAX_FIRE_LIGHTS 8192

// The black-body table starts at 0 K.
#define BLACK_BODY_ENTRIES 512
#define BLACK_BODY_KELVIN_STEP 25

// What an octant of a brick holds, or borders on.
#define HOLDS_LIGHT 1u
#define HOLDS_SMOKE 2u

SHARED_BEGIN

// A pixel at (x, y), each from -1 to 1, has its ray start at origin + x * right + y * up when orthographic, and point
// along forward + x * right + y * up when not.
struct Lens {
    vec3 origin;
    uint orthographic;
    vec3 forward;
    uint width;
    vec3 right;
    uint height;
    vec3 up;
    uint frame;
};
SHARED_SIZE(Lens, 64)

struct Sun {
    vec4 toward;
    vec4 light;
};

struct View {
    Lens lens;
    vec3 ambient_light;
    uint sun_count;
    Sun suns[MAX_SUNS];
};

struct Look {
    vec3 albedo;
    float extinction;
    float brightness;
    float flame_edge;
    float smoke_glow;
    float ambient_temperature;
};
SHARED_SIZE(Look, 32)

// The glowing gas of one brick, as a ball of light.
struct FireLight {
    vec3 position;
    float radius;
    vec3 intensity;
    uint region;
};
SHARED_SIZE(FireLight, 32)

struct OctantSurvey {
    vec3 power;
    uint contents;
    vec3 moment;  // the power's sum times its place, in voxels from the brick's corner
    float spare;
};
SHARED_SIZE(OctantSurvey, 32)

struct RenderArgs {
    uint region;
    uint is_first;  // nothing is in the target yet
    uint has_depth;
    float ray_step;
};

SHARED_END
#endif
