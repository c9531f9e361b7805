#version 450
// The picture of no gas. The host gives us a view, and transfer commands take only images.
#include "gpu/prelude.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(push_constant) uniform Push { uvec2 size; };
layout(binding = SLOT_IMAGE, rgba16f) uniform restrict writeonly image2D target;

void main() {
    if (all(lessThan(gl_GlobalInvocationID.xy, size))) imageStore(target, ivec2(gl_GlobalInvocationID.xy), vec4(0));
}
