#version 450
// One level of the bloom: a tent filter over another level, blended with what this one holds.
#include "gpu/prelude.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(push_constant) uniform Push {
    float kept;
};
SAMPLED(0) sampler2D source;
layout(binding = SLOT_IMAGE, rgba16f) uniform restrict image2D level;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(level);
    if (any(greaterThanEqual(pixel, size))) return;
    vec2 centre = (pixel + 0.5) / vec2(size), spread = 1 / vec2(textureSize(source, 0));
    vec4 blurred = vec4(0);
    [[unroll]] for (int i = 0; i < 9; ++i) {
        vec2 offset = vec2(i % 3, i / 3) - 1, weight = 0.5 - 0.25 * abs(offset);
        blurred += weight.x * weight.y * textureLod(source, centre + offset * spread, 0);
    }
    imageStore(level, pixel, nearest_half(kept > 0 ? mix(blurred, imageLoad(level, pixel), kept) : blurred));
}
