// Part of trace.glsl: where a ray meets a liquid's surface.
#ifndef BRASA_TRACE_LIQUID_GLSL
#define BRASA_TRACE_LIQUID_GLSL

#include "trace_drop.glsl"
#include "trace_medium.glsl"

float brasa_fresnel(float cosine) {
    return 0.02 + 0.98 * pow(1 - clamp(cosine, 0, 1), 5);
}

vec4 brasa_liquid_fields(uint medium, vec3 voxel, bool smoothly) {
    voxel = clamp(voxel, vec3(BRASA_MEDIUM(medium).low) + 1e-3, vec3(BRASA_MEDIUM(medium).end) - 1e-3);
    ivec3 tile = brasa_tile_of(voxel);
    uint entry = brasa_find_tile(medium, tile);
    vec3 place = voxel - vec3(16 * tile);
    if (entry == 0) return vec4(0);
    return smoothly ? brasa_cubic_fields(medium, tile, entry, place)
                    : textureLod(brasa_fields, brasa_field_place(entry, place), 0);
}

// Over 0.5 inside.
float brasa_fullness(uint medium, vec3 voxel, bool smoothly) {
    return brasa_liquid_fields(medium, voxel, smoothly).w;
}

// The first place within `span` where a ray is not on the side of the surface that it was said to be; else the span's
// end.
float brasa_cross_surface(uint medium, BrasaRay ray, vec2 span, bool inside) {
    float stride = max(0.5 * BRASA_MEDIUM(medium).voxel_size, 1e-6 * span.y), near = span.x, far = span.x;
    bool crossed = false;
    while (far < span.y && !crossed) {
        vec3 voxel = ray.origin + far * ray.direction;
        crossed = (brasa_fullness(medium, voxel, false) > 0.5) != inside;
        if (crossed) break;
        near = far;
        far += stride;
        uint entry = brasa_find_tile(medium, brasa_tile_of(voxel));
        if (!inside && (entry & BRASA_HOLDS_LIQUID) == 0) far = max(far, brasa_cube_exit(ray, voxel, 16));
    }
    for (int i = 0; i < (crossed ? 6 : 0); ++i) {
        float middle = 0.5 * (near + far);
        bool beyond = (brasa_fullness(medium, ray.origin + middle * ray.direction, false) > 0.5) != inside;
        near = beyond ? near : middle;
        far = beyond ? middle : far;
    }
    return min(far, span.y);
}

// Outward. Where the liquid lies against its box, that face is its surface.
vec3 brasa_liquid_normal(uint medium, vec3 point) {
    vec3 voxel = brasa_to_voxels(medium, vec4(point, 1)), slope = vec3(0);
    for (int i = 0; i < 6; ++i) {
        vec3 way = vec3(equal(ivec3(i / 2), ivec3(0, 1, 2))) * float(i % 2 * 2 - 1);
        slope -= way * brasa_fullness(medium, voxel + 0.9 * way, true);
    }
    vec3 face = step(vec3(BRASA_MEDIUM(medium).end) - 0.01, voxel) - step(voxel, vec3(BRASA_MEDIUM(medium).low) + 0.01);
    slope = face != vec3(0) ? face : slope + vec3(0, 1e-6, 0);
    return normalize(slope.x * BRASA_MEDIUM(medium).to_voxels[0].xyz + slope.y * BRASA_MEDIUM(medium).to_voxels[1].xyz +
                     slope.z * BRASA_MEDIUM(medium).to_voxels[2].xyz);
}

// How far a ray goes before it is in a liquid, and in which; `furthest` if it never is.
float brasa_find_liquid(vec3 origin, vec3 direction, float furthest, out uint found) {
    found = 0;
    for (uint medium = 0; medium < BRASA_SETTINGS.medium_count; ++medium) {
        BrasaRay ray = brasa_ray_in(medium, origin, direction);
        vec2 span = brasa_span(medium, ray, BRASA_MEDIUM(medium).cloud < 0 ? 0 : furthest);
        float gone = brasa_cross_surface(medium, ray, span, false);
        found = gone < span.y ? medium : found;
        furthest = gone < span.y ? gone : furthest;
    }
    return furthest;
}

// How much the surface at a point gathers light, at `behind` metres past it. A bulge is a lens.
float brasa_focusing(uint medium, vec3 point, float behind) {
    const float SPACING = 2, REFRACTING = 0.25, SLOPE = 0.35;
    vec3 voxel = brasa_to_voxels(medium, vec4(point, 1)),
         normal = normalize(brasa_to_voxels(medium, vec4(brasa_liquid_normal(medium, point), 0)));
    vec3 u = normalize(cross(normal, abs(normal.x) < 0.9 ? vec3(1, 0, 0) : vec3(0, 0, 1))), v = cross(normal, u);
    // The second derivatives along u, along v and across, from a ring of six samples around a seventh.
    vec3 bends = vec3(0);
    for (int i = 0; i < 7; ++i) {
        vec2 heading = i < 6 ? vec2(cos(1.0471976 * i), sin(1.0471976 * i)) : vec2(0);
        vec3 weights = i < 6 ? vec3(4 * heading * heading - 1, 4 * heading.x * heading.y) / 3 : vec3(-2, -2, 0);
        bends += weights * brasa_fullness(medium, voxel + SPACING * (heading.x * u + heading.y * v), true);
    }
    bends *= REFRACTING * behind / (BRASA_MEDIUM(medium).voxel_size * SLOPE * SPACING * SPACING);
    // Past its focus the light of other bulges takes its place, so the lens is held there, and its pattern washes out.
    float washed = smoothstep(1, 7, length(bends));
    bends *= inversesqrt(1 + 0.55 * dot(bends, bends));
    float area = (1 + bends.x) * (1 + bends.y) - bends.z * bends.z;
    return mix(sqrt(1.08 / (area * area + 0.08)), 0.72, 0.93 * washed);
}

#endif
