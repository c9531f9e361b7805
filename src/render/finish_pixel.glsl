// From the gas that a pixel's ray meets to what the host's images get. Include it after pixels.glsl.
#include "render/liquid.glsl"

layout(binding = SLOT_IMAGE + 1, r32f) uniform restrict writeonly image2D reactive;

#ifdef FINDS_DEPTH
BUFFER(0) restrict readonly buffer Fogs {
    Fog fog;
};

// The fog's optical depth along a ray, whose density changes exponentially with height.
float fog_depth(Ray ray, float distance) {
    float rise = clamp(fog.falloff * ray.direction.y * distance, -40, 40);
    float at_start = fog.density * exp(min(-fog.falloff * (ray.origin.y - fog.height), 40));
    return at_start * distance * (abs(rise) > 1e-3 ? (1 - exp(-rise)) / rise : 1);
}

void use_depth(ivec2 pixel, Ray ray, inout vec4 gas) {
    float distance = mean_distance(), near = eye_to_near_plane(ray);
    bool is_seen = max(gas.a, largest(gas.rgb)) >= 0.02;
    // What a liquid shows of the host's picture is fogged already.
    float passed = exp(-fog_depth(Ray(ray.origin - near * ray.direction, ray.direction), distance + near));
    gas.rgb = from_picture.rgb + mix(fog.colour * max(gas.a - from_picture.a, 0), gas.rgb - from_picture.rgb, passed);
    if (args.gas_depth == DEPTH_NONE) return;
    imageStore(gas_depth, in_image(pixel), vec4(is_seen ? gas_depth_of(distance, ray) : depth_without_gas(pixel, ray)));
}
#endif

// Returns false if the ray meets no liquid. `reach` is then left as it is.
bool see_liquid(ivec2 pixel, Ray ray, inout float reach, out vec4 seen) {
    uint medium;
    float to_liquid = LIQUIDS ? brasa_find_liquid(ray.origin, ray.direction, reach, medium) : reach;
    if (!LIQUIDS || to_liquid >= reach) return false;
    reach = to_liquid;
    seen = shade_liquid(pixel, ray, medium, to_liquid, pixel_jitter(uvec2(pixel), args.lens.frame));
    depth_sum = vec2(to_liquid, 1);
    return true;
}

void finish_pixel(ivec2 pixel, Ray ray, float reach, bool is_wet, vec4 gas) {
#ifdef FINDS_DEPTH
    use_depth(pixel, ray, gas);
#endif
    if (LIQUIDS) {
        vec4 drops = trace_drops(ray, reach, pixel_widths(ray), false);
        // Drops are not sorted among smoke. They dim with half of what the whole ray meets.
        if (!is_wet) drops *= 1 - 0.5 * gas.a;
        gas = drops + (1 - drops.a) * gas;
    }
    pixel = in_image(pixel);
    if (args.has_reactive != 0) imageStore(reactive, pixel, vec4(min(max(gas.a, largest(gas.rgb)), 1)));
    if (args.behind == BEHIND_TARGET && !is_wet) {
        if (gas == vec4(0)) return;
        gas += (1 - gas.a) * imageLoad(target, pixel);
    }
    imageStore(target, pixel, nearest_half(gas));
}
