#ifndef BRASA_RENDER_LENS_GLSL
#define BRASA_RENDER_LENS_GLSL

#include "gpu/prelude.glsl"
#include "render/render_data.h"

struct Ray {
    vec3 origin, direction;
};

// `place` is in pixels from the top left.
Ray pixel_ray(Lens lens, vec2 place) {
    vec2 centred = 2 * place / vec2(lens.width, lens.height) - 1;
    vec3 offset = centred.x * lens.right - centred.y * lens.up;
    if (lens.orthographic != 0) return Ray(lens.origin + offset, lens.forward);
    return Ray(lens.origin, normalize(lens.forward + offset));
}

// The inverse: where a point is seen.
vec2 pixel_place(Lens lens, vec3 point) {
    vec3 offset = point - lens.origin;
    if (lens.orthographic == 0) offset /= max(dot(offset, lens.forward), 1e-9);
    vec2 centred =
        vec2(dot(offset, lens.right) / dot(lens.right, lens.right), -dot(offset, lens.up) / dot(lens.up, lens.up));
    return (centred + 1) / 2 * vec2(lens.width, lens.height);
}

// Where a ray enters and leaves a box.
vec2 box_span(vec3 origin, vec3 inverse_direction, vec3 low, vec3 high) {
    vec3 a = (low - origin) * inverse_direction, b = (high - origin) * inverse_direction;
    return vec2(largest(min(a, b)), smallest(max(a, b)));
}

vec3 safe_inverse(vec3 direction) {
    return 1 / mix(direction, vec3(1e-12), lessThan(abs(direction), vec3(1e-12)));
}

// From 0 to 1, and far apart in neighbouring pixels and frames: Roberts's R2 sequence.
float pixel_jitter(uvec2 pixel, uint frame) {
    return float((pixel.x * 3242174889u + pixel.y * 2447445413u + frame * 2654435769u) >> 8) / 16777216.0;
}

#endif
