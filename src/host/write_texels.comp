#version 450
// Replaces one channel of a box of texels.
#include "gpu/prelude.glsl"

layout(local_size_x = 8, local_size_y = 4, local_size_z = 2) in;

layout(push_constant) uniform Push {
    ivec3 first;
    int channel;
    ivec3 size;
};
BUFFER(SLOT_BUFFER) readonly buffer Values {
    vec2 values[];  // a new value, and the share of the old one that is added to it
};
layout(binding = SLOT_IMAGE, rgba16f) uniform restrict image3D field;

void main() {
    ivec3 own = ivec3(gl_GlobalInvocationID);
    if (any(greaterThanEqual(own, size))) return;
    vec2 value = values[(own.z * size.y + own.y) * size.x + own.x];
    vec4 texel = imageLoad(field, first + own);
    texel[channel] = value.x + value.y * texel[channel];
    imageStore(field, first + own, nearest_half(texel));
}
