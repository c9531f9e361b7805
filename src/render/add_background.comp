#version 450
// Puts the background behind the gas in the target, as hot air bends it. Inside the march, this would cost it
// registers.
#include "render/pixels.glsl"

SAMPLED(1) sampler2D background;

// Filtered by hand, since the image may be larger than the picture, or of a format that cannot be filtered. Whatever
// stands before `nearest` is not behind the hot air, and is left out.
vec4 background_at(vec2 place, Ray ray, float nearest, vec4 otherwise) {
    vec4 total = 1e-4 * otherwise;
    float weights = 1e-4;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        ivec2 corner = ivec2(i & 1, i >> 1), source = clamp(ivec2(floor(place)) + corner, ivec2(0), last_pixel());
        vec2 shares = mix(1 - fract(place), fract(place), bvec2(corner));
        float weight = distance_at(source, ray) < nearest ? 0 : shares.x * shares.y;
        total += weight * texelFetch(background, in_image(source), 0);
        weights += weight;
    }
    return total / weights;
}

vec4 behind(ivec2 pixel, Ray ray, float furthest) {
    vec4 straight = texelFetch(background, in_image(pixel), 0);
    vec4 haze = brasa_heat_haze(ray.origin, ray.direction, args.has_haze != 0 ? furthest : 0);
    if (haze.w == 0) return straight;
    // With nothing behind, the background is taken to be as far again as the hot air, times this.
    const float SKY = 8;
    float away = min(furthest, SKY * haze.w);
    vec3 end = ray.origin + away * ray.direction;
    vec2 shift = pixel_place(args.lens, end + haze.xyz * (away - haze.w)) - pixel_place(args.lens, end);
    return background_at(vec2(pixel) + shift, ray, haze.w, straight);
}

void main() {
    ivec2 pixel;
    if (!find_texel(pixel)) return;
    vec4 gas = imageLoad(target, in_image(pixel));
    if (gas.a == 1) return;
    Ray ray = ray_through(vec2(pixel) + 0.5);
    imageStore(target, in_image(pixel), nearest_half(gas + (1 - gas.a) * behind(pixel, ray, distance_at(pixel, ray))));
}
