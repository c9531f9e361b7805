#version 450
// A rough picture of how strongly each pixel shows, from which the real one is framed.
#include "export/flipbook/capture.glsl"

#include "brasa/trace.glsl"

void main() {
    if (!is_in_picture()) return;
    Ray ray = own_ray();
    vec4 seen = brasa_trace(ray.origin, ray.direction, FAR, pixel_jitter(own_pixel(), 0));
    vec3 normal;
    if (LIQUIDS && brasa_trace_liquid(ray.origin, ray.direction, FAR, normal) < FAR) seen.a = 1;
    numbers[pixel_index()] = max(seen.a, args.gain * largest(seen.rgb));
}
