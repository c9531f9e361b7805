#version 450
// Averages a picture into a layer.
#include "export/flipbook/capture.glsl"

SAMPLED(0) sampler2D picture;

void main() {
    if (!is_in_picture()) return;
    vec4 seen = texelFetch(picture, ivec2(own_pixel()), 0) * vec4(vec3(args.gain), 1);
    store_layer(args.lens.frame == 0 ? seen : mix(load_layer(), seen, 1.0 / (args.lens.frame + 1)));
}
