#version 450
// The motion that the camera alone gives to what is seen of gases and volumes.
#include "render/motion.glsl"

void main() {
    ivec2 pixel;
    vec3 point;
    if (!find_texel(pixel)) return;
    if (find_point(pixel, point)) {
        store_motion(pixel, TRANSFORM(header.to_previous, point), 0);
    } else {
        imageStore(target, in_image(pixel), vec4(0));
    }
}
