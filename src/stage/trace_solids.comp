#version 450
// How far each pixel's ray goes before it meets the floor or a prop.
#include "stage/setting.glsl"

layout(binding = SLOT_IMAGE, r32f) uniform restrict writeonly image2D depth;

void main() {
    ivec2 pixel;
    if (!find_pixel(pixel)) return;
    Ray ray = sample_ray(pixel);
    float nearest = hit_floor(ray);
    for (uint i = 0; i < setting.prop_count; ++i) nearest = min(nearest, hit_prop(i, ray));
    imageStore(depth, pixel, vec4(nearest));
}
