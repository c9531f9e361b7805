#version 450
// Lays a band's sums over the target, and leaves them zeros.
#include "render/pixels.glsl"
#include "streaks/streak_data.h"

BUFFER(SLOT_STREAK_SUMS) restrict buffer Sums {
    uvec4 sums[];
};
layout(binding = SLOT_IMAGE + 1, r32f) uniform restrict image2D reactive;

void main() {
    ivec2 pixel;
    if (!find_texel(pixel)) return;
    uint index = (pixel.y - args.first_row) * args.lens.width + pixel.x;
    uvec4 total = min(sums[index], STREAK_OVERFLOW);
    if (total == uvec4(0)) return;
    sums[index] = uvec4(0);
    vec4 seen = vec4(total) / vec4(vec3(STREAK_LIGHT_UNIT), STREAK_COVER_UNIT);
    // Particles that cover a pixel more than once hide each other.
    seen /= max(seen.a, 1);
    pixel = in_image(pixel);
    imageStore(target, pixel, nearest_half(seen + (1 - seen.a) * imageLoad(target, pixel)));
    if (args.has_reactive == 0) return;
    imageStore(reactive, pixel, vec4(max(imageLoad(reactive, pixel).x, min(max(seen.a, largest(seen.rgb)), 1))));
}
