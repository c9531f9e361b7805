#version 450
// Averages one sample into the picture.
#include "stage/setting.glsl"

SAMPLED(0) sampler2D drawn;
layout(binding = SLOT_IMAGE, rgba16f) uniform restrict image2D picture;

void main() {
    ivec2 pixel;
    if (!find_pixel(pixel)) return;
    vec4 colour = texelFetch(drawn, pixel, 0) * vec4(vec3(setting.exposure), 1);
    if (args.index > 0) colour = mix(imageLoad(picture, pixel), colour, 1 / (args.index + 1.0));
    imageStore(picture, pixel, nearest_half(colour));
}
