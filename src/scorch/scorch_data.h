// What the kernel that draws char is told, for C++ and GLSL.
#ifndef BRASA_SCORCH_DATA_H
#define BRASA_SCORCH_DATA_H

#include "burning/burning_data.h"
#include "render/render_data.h"

#define SLOT_SCORCH 0

SHARED_BEGIN

struct Scorch {
    SurfacePose pose;  // to the world
    Fog fog;
    uint first_column;
    uint spare[3];
};
SHARED_SIZE(Scorch, 96)

SHARED_END
#endif
