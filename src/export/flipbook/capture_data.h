// The flipbook kernels' buffers and push constants, for C++ and GLSL.
#ifndef BRASA_FLIPBOOK_CAPTURE_DATA_H
#define BRASA_FLIPBOOK_CAPTURE_DATA_H

#include "render/render_data.h"

// One layer of a picture, as halves, row by row; and a float for each pixel.
#define SLOT_LAYER 0
#define SLOT_NUMBERS 1
#define SLOT_GAS_MAP 2

// Specialization constants.
#define CAPTURE_LIQUIDS 0
#define CAPTURE_NORMALS 1
#define CAPTURE_STOPS 2

SHARED_BEGIN

struct SeenBounds {
    vec3 low;
    uint is_empty;
    vec3 high;
    uint spare;
};
SHARED_SIZE(SeenBounds, 32)

struct CaptureArgs {
    Lens lens;      // its `frame` counts the pictures that the layer holds already
    vec4 box_turn;  // and `box_move`: from the gas's lattice to the world
    vec3 drift;     // the camera's, in m/s
    float gain;     // on light
    vec3 box_move;
    float plane;    // how far along the view depth is 0
    float seconds;  // of a frame
    uint gas;
    uint first_row, end_row;
};
SHARED_SIZE(CaptureArgs, 128)

SHARED_END
#endif
