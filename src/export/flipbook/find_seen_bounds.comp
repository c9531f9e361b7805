#version 450
// Hands the host the box around all that there is to see.
#include "export/flipbook/capture_data.h"
#include "gpu/prelude.glsl"

#define BRASA_TRACE_BINDING SLOT_SCENE
#define BRASA_TRACE_IMAGE_BINDING (SLOT_SAMPLED + SAMPLED_FIELDS)
#include "brasa/trace.glsl"

layout(local_size_x = 1) in;

BUFFER(SLOT_NUMBERS) restrict writeonly buffer Bounds {
    SeenBounds bounds;
};

void main() {
    vec3 low, high;
    float voxel_size;
    bool found = brasa_trace_bounds(low, high, voxel_size);
    bounds = SeenBounds(low, uint(!found), high, 0);
}
