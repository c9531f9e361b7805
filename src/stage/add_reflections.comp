#version 450
// Adds the reflections to the surfaces. On a rough one each pixel has sent its ray another way, so neighbours on the
// same surface pool theirs.
#include "stage/setting.glsl"

layout(binding = SLOT_IMAGE, rgba16f) uniform restrict image2D surfaces;
layout(binding = SLOT_IMAGE + 1, r32f) uniform restrict readonly image2D depth;
layout(binding = SLOT_IMAGE + 2, rgba16f) uniform restrict readonly image2D reflections;
layout(binding = SLOT_IMAGE + 3, rgba16f) uniform restrict readonly image2D guide;

void main() {
    ivec2 pixel;
    if (!find_pixel(pixel)) return;
    vec4 own = imageLoad(reflections, pixel), mirror = imageLoad(guide, pixel);
    if (own.a == 0) return;
    float gone = imageLoad(depth, pixel).x;
    int radius = int(2 * mirror.w + 0.3), side = 2 * radius + 1;
    vec4 total = 1e-3 * vec4(own.rgb, 1);
    for (int i = 0; i < side * side; ++i) {
        ivec2 step = ivec2(i % side, i / side) - radius, other = clamp(pixel + step, ivec2(0), imageSize(depth) - 1);
        vec4 light = imageLoad(reflections, other), beside = imageLoad(guide, other);
        vec3 turn = beside.xyz - mirror.xyz;
        float deeper = (imageLoad(depth, other).x - gone) / max(gone, 1e-9);
        float unlike =
            0.5 * dot(step, step) / max(square(mirror.w), 1e-6) + 60 * dot(turn, turn) + 400 * square(deeper);
        total += light.a > 0 ? exp(-unlike) * vec4(light.rgb, 1) : vec4(0);
    }
    imageStore(surfaces, pixel, nearest_half(imageLoad(surfaces, pixel) + vec4(own.a * total.rgb / total.a, 0)));
}
