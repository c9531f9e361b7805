// The exact march: a ray for each pixel, in even steps.
#include "render/march_options.glsl"

#include "render/pixels.glsl"

#include "render/finish_pixel.glsl"

void main() {
    ivec2 pixel;
    if (!find_texel(pixel)) return;
    Ray ray = ray_through(vec2(pixel) + 0.5);
    float reach = distance_at(pixel, ray);
    vec4 gas;
    bool is_wet = see_liquid(pixel, ray, reach, gas);
    if (!is_wet) gas = brasa_trace(ray.origin, ray.direction, reach, pixel_jitter(uvec2(pixel), args.lens.frame));
    finish_pixel(pixel, ray, reach, is_wet, gas);
}
