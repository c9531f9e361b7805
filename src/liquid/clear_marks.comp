#version 450
// Empties the two fields that the emitters write.
#include "liquid/liquid.glsl"

layout(local_size_x = 256) in;

FIELD_OUT(0) marks;
FIELD_OUT(1) poured;

void main() {
    ivec3 voxel = begin_voxel();
    if (!in_liquid_box(voxel)) return;
    STORE(marks, voxel, vec4(0));
    STORE(poured, voxel, vec4(0));
}
