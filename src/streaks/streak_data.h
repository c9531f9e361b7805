// The buffers of the particles' renderer, for C++ and GLSL.
#ifndef BRASA_STREAK_DATA_H
#define BRASA_STREAK_DATA_H

#include "particles/particle_data.h"
#include "render/render_data.h"

// Four sums for each pixel of a band of rows: red, green, blue and cover. They are zeros between draws.
#define SLOT_STREAK_SUMS 0

// Sums are integers, so that the order of the adding does not matter. This many count as 1.
#define STREAK_LIGHT_UNIT 4096.0
#define STREAK_COVER_UNIT 16384.0

// A sum with this bit is too large to hold.
#define STREAK_OVERFLOW 0x80000000u

// Workgroups are dispatched in rows, since a dispatch is at most 65535 wide.
#define STREAK_GROUP 64
#define STREAK_ROW 1024

SHARED_BEGIN

// How one system is drawn.
struct StreakLook {
    vec4 to_world[3];  // the rows of an affine map
    Fog fog;
    vec4 ramp[8];  // a colour, and its kelvin
    vec3 colour;
    float brightness;
    float scale;
    float opacity;
    float seconds;
    uint ramp_count;
    uint slot_count;
    uint spare[3];
};
SHARED_SIZE(StreakLook, 256)

SHARED_END
#endif
