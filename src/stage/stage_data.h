// The stage's buffers and push constants, for C++ and GLSL.
#ifndef BRASA_STAGE_DATA_H
#define BRASA_STAGE_DATA_H

#include "render/render_data.h"

#define MAX_PROPS 1024

SHARED_BEGIN

struct StageProp {
    Shape shape;
    vec4 colour;
};

struct Setting {
    Lens lens;
    vec3 floor_colour;
    uint has_floor;
    vec3 floor_centre;
    float floor_radius;  // it fades into the background by here
    vec3 background;
    float background_alpha;
    uint prop_count;
    float exposure;  // a factor
    float bloom;
    uint spare;
};

struct SampleArgs {
    float subpixel_x, subpixel_y;
    float weight;  // of this sample against those before it
};

SHARED_END
#endif
