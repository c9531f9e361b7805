#version 450
// Puts the background behind the gas in the target, as hot air bends it. Inside the march, this would cost it
// registers.
#define PIXEL_GROUP 16
#include "render/blocks.glsl"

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

// In an adaptive march, haze is traced only at every fourth pixel.
const int HAZE_STRIDE = 4, HAZE_SIDE = PIXEL_GROUP / HAZE_STRIDE + 1;
shared vec4 hazes[HAZE_SIDE * HAZE_SIDE];

vec4 blended_haze(ivec2 place) {
    vec2 share = vec2(place % HAZE_STRIDE) / HAZE_STRIDE;
    vec3 bend = vec3(0);
    vec2 centre = vec2(0);
    [[unroll]] for (int i = 0; i < 4; ++i) {
        ivec2 way = ivec2(i & 1, i >> 1), corner = place / HAZE_STRIDE + way;
        vec2 weights = mix(1 - share, share, bvec2(way));
        vec4 haze = hazes[corner.y * HAZE_SIDE + corner.x];
        bend += weights.x * weights.y * haze.xyz;
        centre += weights.x * weights.y * length(haze.xyz) * vec2(haze.w, 1);
    }
    return vec4(bend, centre.x / max(centre.y, 1e-30));
}

vec4 behind(ivec2 pixel, vec4 haze) {
    vec4 straight = texelFetch(background, in_image(pixel), 0);
    if (haze.w == 0) return straight;
    Ray ray = ray_through(vec2(pixel) + 0.5);
    // With nothing behind, the background is taken to be as far again as the hot air, times this.
    const float SKY = 8;
    float away = min(distance_at(pixel, ray), SKY * haze.w);
    if (away <= haze.w) return straight;
    vec3 end = ray.origin + away * ray.direction;
    vec2 shift = pixel_place(args.lens, end + haze.xyz * (away - haze.w)) - pixel_place(args.lens, end);
    return background_at(vec2(pixel) + shift, ray, haze.w, straight);
}

void main() {
    int thread = int(gl_LocalInvocationIndex);
    ivec2 place = place_in_block(thread), pixel = first_in_block() + place;
    bool has_haze = choose_seen_media(false) && args.has_haze != 0, is_coarse = args.shortcuts != 0;
    vec4 gas = is_drawn(pixel) ? imageLoad(target, in_image(pixel)) : vec4(1), haze = vec4(0);
    if (has_haze && (is_coarse ? thread < hazes.length() : gas.a < 1)) {
        ivec2 corner = first_in_block() + HAZE_STRIDE * ivec2(thread % HAZE_SIDE, thread / HAZE_SIDE);
        ivec2 traced = is_coarse ? min(corner, last_pixel()) : pixel;
        Ray ray = ray_through(vec2(traced) + 0.5);
        haze = brasa_heat_haze(ray.origin, ray.direction, distance_at(traced, ray));
        if (is_coarse) hazes[thread] = haze;
    }
    barrier();
    if (gas.a == 1) return;
    if (has_haze && is_coarse) haze = blended_haze(place);
    imageStore(target, in_image(pixel), nearest_half(gas + (1 - gas.a) * behind(pixel, haze)));
}
