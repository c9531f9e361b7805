#version 450
// Marches each pixel's ray, or enlarges a march at half resolution, and lays the gas over what is behind it.
#include "render/lens.glsl"

layout(constant_id = CONSTANT_CUBIC) const bool CUBIC = false;
layout(constant_id = CONSTANT_MANY) const bool MANY = false;
layout(constant_id = CONSTANT_ENLARGES) const bool ENLARGES = false;
#define BRASA_TRACE_CUBIC CUBIC
#define BRASA_TRACE_MANY MANY
#include "render/traced.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(push_constant) uniform Push { MarchArgs args; };
SAMPLED(0) sampler2D scene_depth;
SAMPLED(1) sampler2D background;
SAMPLED(2) sampler2D half_colour;
layout(binding = SLOT_IMAGE, rgba16f) uniform image2D target;
layout(binding = SLOT_IMAGE + 1, r32f) uniform restrict writeonly image2D reactive;

const float FAR = 1e20;

// A half-resolution ray serves a pixel whose distance is within this share of its own.
const float SIMILAR_DEPTH = 0.03;

ivec2 last_pixel() { return ivec2(args.lens.width, args.lens.height) - 1; }

Ray ray_through(vec2 place) { return pixel_ray(args.lens, place + vec2(args.offset_x, args.offset_y)); }

float distance_at(ivec2 pixel, Ray ray) {
    if (args.depth == DEPTH_NONE) return FAR;
    float held = texelFetch(scene_depth, pixel, 0).x;
    if (args.depth == DEPTH_BUFFER) {
        held = args.depth_base + args.depth_slope * held;
        if (args.lens.orthographic == 0) held = 1 / max(held * dot(ray.direction, args.lens.forward), 1 / FAR);
    }
    return held < FAR ? held : FAR;
}

// Returns false if none of the four rays around the pixel ended near where its own does.
bool enlarge(ivec2 pixel, Ray ray, float furthest, out vec4 gas) {
    vec2 place = 0.5 * vec2(pixel) - 0.25;
    float total = 0;
    gas = vec4(0);
    [[unroll]] for (int i = 0; i < 4; ++i) {
        ivec2 corner = ivec2(i & 1, i >> 1), source = clamp(ivec2(floor(place)) + corner, ivec2(0), last_pixel() / 2);
        vec2 shares = mix(1 - fract(place), fract(place), bvec2(corner));
        float apart = abs(distance_at(2 * source, ray) - furthest) / max(furthest, 1e-9);
        float weight = shares.x * shares.y * max(1 - apart / SIMILAR_DEPTH, 0);
        gas += weight * texelFetch(half_colour, source, 0);
        total += weight;
    }
    gas /= max(total, 1e-9);
    return total > 0.01;
}

// Filtered by hand, since the image may be larger than the picture, or of a format that cannot be filtered. Whatever stands
// before `nearest` is not behind the hot air, and is left out.
vec4 background_at(vec2 place, Ray ray, float nearest, vec4 otherwise) {
    vec4 total = 1e-4 * otherwise;
    float weights = 1e-4;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        ivec2 corner = ivec2(i & 1, i >> 1), source = clamp(ivec2(floor(place)) + corner, ivec2(0), last_pixel());
        vec2 shares = mix(1 - fract(place), fract(place), bvec2(corner));
        float weight = distance_at(source, ray) < nearest ? 0 : shares.x * shares.y;
        total += weight * texelFetch(background, source, 0);
        weights += weight;
    }
    return total / weights;
}

vec4 behind(ivec2 pixel, Ray ray, float furthest) {
    if (args.behind == BEHIND_TARGET) return imageLoad(target, pixel);
    vec4 straight = texelFetch(background, pixel, 0);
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
    ivec2 own = ivec2(gl_GlobalInvocationID.xy), pixel = own * int(args.pixel_size);
    if (any(greaterThan(pixel, last_pixel()))) return;
    Ray ray = ray_through(vec2(pixel) + 0.5 * args.pixel_size);
    float furthest = distance_at(pixel, ray);
    vec4 gas;
    if (!ENLARGES || !enlarge(pixel, ray, furthest, gas)) {
        gas = brasa_trace(ray.origin, ray.direction, furthest, pixel_jitter(uvec2(own), args.lens.frame));
    }
    if (args.has_reactive != 0) imageStore(reactive, own, vec4(min(max(gas.a, largest(gas.rgb)), 1)));
    if (args.behind != BEHIND_NOTHING && gas.a < 1) gas += (1 - gas.a) * behind(pixel, ray, furthest);
    imageStore(target, own, nearest_half(gas));
}
