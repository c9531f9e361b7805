// Marches each pixel's ray, or enlarges a march at half resolution. FINDS_DEPTH adds the fog and the gas's depth.
#include "gpu/prelude.glsl"
#include "render/render_data.h"

layout(constant_id = CONSTANT_CUBIC) const bool CUBIC = false;
layout(constant_id = CONSTANT_MANY) const bool MANY = false;
layout(constant_id = CONSTANT_ENLARGES) const bool ENLARGES = false;
layout(constant_id = CONSTANT_LIQUIDS) const bool LIQUIDS = false;
layout(constant_id = CONSTANT_OCCLUDERS) const bool OCCLUDERS = false;
#define BRASA_TRACE_SHARP_SHADOWS OCCLUDERS
#define BRASA_TRACE_CUBIC CUBIC
#define BRASA_TRACE_MANY MANY
#ifdef FINDS_DEPTH
vec2 depth_sum = vec2(0);  // of distances times their weights, and of the weights
#define BRASA_ON_STEP(metres, light, stopped) depth_sum += max(min(largest(light), 1), stopped) * vec2(metres, 1)
#endif
#include "render/pixels.glsl"

#include "render/liquid.glsl"

SAMPLED(2) sampler2D half_colour;
layout(binding = SLOT_IMAGE + 1, r32f) uniform restrict writeonly image2D reactive;

// A half-resolution ray serves a pixel whose distance is within this share of its own.
const float SIMILAR_DEPTH = 0.03;

// Returns false if none of the four rays around the pixel ended near where its own does.
bool enlarge(ivec2 pixel, Ray ray, float furthest, out vec4 gas) {
    vec2 place = 0.5 * vec2(pixel) - 0.25;
    float total = 0;
    gas = vec4(0);
    [[unroll]] for (int i = 0; i < 4; ++i) {
        ivec2 corner = ivec2(i & 1, i >> 1), source = clamp(ivec2(floor(place)) + corner, ivec2(0), last_pixel() / 2);
        vec2 shares = mix(1 - fract(place), fract(place), bvec2(corner));
        float apart = abs(distance_at(2 * source, ray) - furthest) / max(abs(furthest + eye_to_near_plane(ray)), 1e-9);
        float weight = shares.x * shares.y * max(1 - apart / SIMILAR_DEPTH, 0);
        gas += weight * texelFetch(half_colour, source, 0);
        total += weight;
#ifdef FINDS_DEPTH
        // The pixel has the depth that its own half-resolution ray found, which is of no use across an edge.
        if (args.gas_depth != DEPTH_NONE && source == pixel / 2 && apart >= SIMILAR_DEPTH) return false;
#endif
    }
    gas /= max(total, 1e-9);
    return total > 0.01;
}

#ifdef FINDS_DEPTH
BUFFER(0) restrict readonly buffer Fogs {
    Fog fog;
};
layout(binding = SLOT_IMAGE + 2, r32f) uniform restrict writeonly image2D gas_depth;

// The fog's optical depth along a ray, whose density changes exponentially with height.
float fog_depth(Ray ray, float distance) {
    float rise = clamp(fog.falloff * ray.direction.y * distance, -40, 40);
    float at_start = fog.density * exp(min(-fog.falloff * (ray.origin.y - fog.height), 40));
    return at_start * distance * (abs(rise) > 1e-3 ? (1 - exp(-rise)) / rise : 1);
}

// For a ray that has just been marched. One at half resolution gives its depth to four pixels.
void use_depth(ivec2 pixel, Ray ray, inout vec4 gas) {
    float distance = depth_sum.x / max(depth_sum.y, 1e-20), near = eye_to_near_plane(ray);
    bool is_seen = max(gas.a, largest(gas.rgb)) >= 0.02;
    // What a liquid shows of the host's picture is fogged already.
    float passed = exp(-fog_depth(Ray(ray.origin - near * ray.direction, ray.direction), distance + near));
    gas.rgb = from_picture.rgb + mix(fog.colour * max(gas.a - from_picture.a, 0), gas.rgb - from_picture.rgb, passed);
    for (int i = 0; i < (args.gas_depth != DEPTH_NONE ? args.pixel_size * args.pixel_size : 0); ++i) {
        ivec2 covered = min(pixel + ivec2(i & 1, i >> 1), last_pixel());
        if (covered.y < (args.depth_rows & 0xffff) || covered.y >= args.depth_rows >> 16) continue;
        imageStore(gas_depth, in_image(covered),
                   vec4(is_seen ? gas_depth_of(distance, ray) : depth_without_gas(covered, ray)));
    }
}
#endif

void main() {
    ivec2 own;
    if (!find_texel(own)) return;
    ivec2 pixel = own * int(args.pixel_size);
    Ray ray = ray_through(vec2(pixel) + 0.5 * args.pixel_size);
    float furthest = distance_at(pixel, ray);
    vec4 gas;
    uint medium;
    float to_liquid =
        LIQUIDS && args.pixel_size == 1 ? brasa_find_liquid(ray.origin, ray.direction, furthest, medium) : furthest;
    bool wet = LIQUIDS && to_liquid < furthest;
    if (wet) {
        gas = shade_liquid(pixel, ray, medium, to_liquid, pixel_jitter(uvec2(own), args.lens.frame));
#ifdef FINDS_DEPTH
        depth_sum = vec2(to_liquid, 1);
        use_depth(pixel, ray, gas);
#endif
    } else if (!ENLARGES || !enlarge(pixel, ray, furthest, gas)) {
        gas = brasa_trace(ray.origin, ray.direction, furthest, pixel_jitter(uvec2(own), args.lens.frame));
#ifdef FINDS_DEPTH
        use_depth(pixel, ray, gas);
#endif
    }
    if (LIQUIDS && args.pixel_size == 1) {
        bool parallel = args.lens.orthographic != 0;
        vec2 width = parallel ? vec2(1, 0) : vec2(eye_to_near_plane(ray), 1);
        vec4 drops = trace_drops(ray, to_liquid, width * 2 * length(args.lens.up) / args.lens.height);
        // Drops are not sorted among smoke. They dim with half of what the whole ray meets.
        if (!wet) drops *= 1 - 0.5 * gas.a;
        gas = drops + (1 - drops.a) * gas;
    }
    if (args.pixel_size == 1) own = in_image(own);
    if (args.has_reactive != 0) imageStore(reactive, own, vec4(min(max(gas.a, largest(gas.rgb)), 1)));
    if (args.behind == BEHIND_TARGET && !wet) gas += (1 - gas.a) * imageLoad(target, own);
    imageStore(target, own, nearest_half(gas));
}
