#version 450
// The mean normal and depth of what a pixel shows, times how much it shows. It also picks one distance along the ray,
// each with the chance of its share, at which add_velocity.comp looks.
#include "export/flipbook/capture.glsl"

#include "brasa/trace.glsl"

layout(constant_id = CAPTURE_NORMALS) const bool NORMALS = true;
layout(constant_id = CAPTURE_STOPS) const bool STOPS = false;  // at the distance that `numbers` holds

const float MOST_STEPS = 512;

// Tone mapping treats light as an optical depth does, so a flame hides the flame behind it.
float presence_at(vec3 point) {
    vec4 met = brasa_trace_point(point);
    return met.a + args.gain * largest(met.rgb);
}

vec3 to_view(vec3 direction) {
    return vec3(dot(direction, normalize(args.lens.right)), dot(direction, normalize(args.lens.up)),
                -dot(direction, args.lens.forward));
}

// Shorter where the gas is even, so that such places face the eye. A solid's density stops dead at its surface, which
// would pull the slope toward the axes, so there it is taken again from further in.
vec3 normal_at(vec3 point, float reach, float presence, bool is_solid) {
    vec3 normal = vec3(0);
    for (int look = 0; look < (is_solid ? 2 : 1); ++look) {
        vec3 slope = vec3(0), centre = point - reach * normal;
        for (int i = 0; i < 6; ++i) {
            vec3 way = vec3(unit(i / 2)) * float(i % 2 * 2 - 1);
            slope -= way * presence_at(centre + reach * way);
        }
        // A thin sheet has no further in.
        if (look == 0 || dot(slope, normal) > 0.8 * length(slope))
            normal = slope / (length(slope) + 0.05 * presence + 1e-20);
    }
    return normal;
}

vec4 total = vec4(0);
float picked = 0, chance;

void add(Ray ray, float gone, vec3 normal, float weight) {
    total += weight * vec4(to_view(normal).xy, gone * dot(ray.direction, args.lens.forward) - args.plane, 1);
    // Reservoir sampling, which stretches one random number anew after each choice.
    float share = weight / max(total.w, 1e-30);
    bool taken = chance < share;
    picked = taken ? gone : picked;
    chance = min(taken ? chance / share : (chance - share) / max(1 - share, 1e-6), 0.99999);
}

void main() {
    if (!is_in_picture()) return;
    Ray ray = own_ray();
    float jitter = pixel_jitter(own_pixel(), 0), voxel_size;
    chance = unit_random(hash(ivec3(own_pixel(), 0), 0));
    vec3 low, high, wet_normal;
    vec2 span = vec2(0);
    if (brasa_trace_bounds(low, high, voxel_size))
        span = max(box_span(ray.origin, safe_inverse(ray.direction), low, high), 0);
    float furthest = STOPS ? numbers[pixel_index()] : FAR;
    float to_liquid = LIQUIDS ? brasa_trace_liquid(ray.origin, ray.direction, furthest, wet_normal) : furthest;
    span.y = min(span.y, to_liquid);

    float steps = span.x < span.y ? min(ceil((span.y - span.x) / ((NORMALS ? 0.75 : 2) * voxel_size)), MOST_STEPS) : 0;
    float metres = (span.y - span.x) / max(steps, 1), passed = 1;
    // On a fine grid, the slope between neighbours shows only wisps, and not the billows that they lie on.
    float reach = clamp(0.015 * largest(high - low), 1.5 * voxel_size, 6 * voxel_size);
    for (float i = 0; i < steps && passed > 0.004; ++i) {
        float gone = span.x + (i + jitter) * metres;
        vec3 point = ray.origin + gone * ray.direction;
        float presence = presence_at(point), weight = passed * (1 - exp(-presence * metres));
        bool is_solid = presence * voxel_size > 7;
        passed -= weight;
        if (weight > 1e-6)
            add(ray, gone,
                NORMALS ? normal_at(point, is_solid ? 1.5 * voxel_size : reach, presence, is_solid) : vec3(0), weight);
    }
    if (to_liquid < furthest) add(ray, to_liquid, wet_normal, passed);
    store_layer(total);
    numbers[pixel_index()] = total.w > 0 ? picked : -1;
}
