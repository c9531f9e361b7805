#version 450
// Follows each pixel's ray to the floor, a prop or the sky, and on through its reflections.
#include "stage/setting.glsl"

layout(constant_id = STAGE_PROPS) const bool PROPS = false;
layout(constant_id = STAGE_MESHES) const bool MESHES = false;
layout(constant_id = STAGE_PATTERNS) const bool PATTERNS = false;
layout(constant_id = STAGE_GLOSS) const bool GLOSS = false;
layout(constant_id = STAGE_REFLECTS) const bool REFLECTS = false;
layout(constant_id = STAGE_CUBIC) const bool CUBIC = false;
layout(constant_id = STAGE_LIQUIDS) const bool LIQUIDS = false;
layout(constant_id = STAGE_PANORAMA) const bool PANORAMA = false;
#define BRASA_TRACE_CUBIC CUBIC
#include "render/traced.glsl"

#include "stage/panorama.glsl"
#include "stage/props.glsl"

#include "stage/backdrop.glsl"
#include "stage/surface.glsl"

#include "stage/lighting.glsl"

layout(binding = SLOT_IMAGE, rgba16f) uniform restrict writeonly image2D surfaces;
layout(binding = SLOT_IMAGE + 1, r32f) uniform restrict writeonly image2D depth;
layout(binding = SLOT_IMAGE + 2,
       rgba16f) uniform writeonly image2D reflections;                      // light, and the share of it that shows
layout(binding = SLOT_IMAGE + 3, rgba16f) uniform writeonly image2D guide;  // a normal, and how many pixels to blur

// Three numbers, each spread evenly over neighbouring pixels and over a pixel's samples.
vec3 random_for(uvec2 pixel, uint bounce) {
    uvec3 bits =
        pixel.x * uvec3(3242174889u, 1779033704u, 2882110345u) + pixel.y * uvec3(2447445413u, 3144134278u, 1013904243u);
    bits += args.index * uvec3(1779033704u, 2654435769u, 3144134278u) + scramble(bounce);
    return vec3(bits >> 8) / 16777216.0;
}

// In a mirror, a liquid reflects the sky and tints what is behind it, but does not bend it.
void mirror_liquid(Ray ray, float furthest, inout vec3 light, inout vec3 through) {
    BrasaLiquid liquid = brasa_liquid_along(ray.origin, ray.direction, furthest);
    if (liquid.entry >= furthest) return;
    vec3 normal = brasa_liquid_normal(liquid.medium, ray.origin + liquid.entry * ray.direction);
    float mirrored = liquid.entry > 0 ? brasa_fresnel(abs(dot(normal, ray.direction))) : 0;
    light += through * mirrored *
             (mirrored_sky(reflect(ray.direction, normal)) + (PANORAMA ? vec3(0) : brasa_ambient_light()));
    through *= (1 - mirrored) * liquid.passed;
}

void main() {
    ivec2 pixel;
    if (!find_pixel(pixel)) return;
    Ray ray = pixel_ray(setting.lens, pixel + vec2(args.subpixel_x, args.subpixel_y));
    bool parallel = setting.lens.orthographic != 0;
    // The beam's width, and how much that grows in a metre.
    vec2 beam = vec2(parallel, !parallel) * max(setting.sample_spacing, 0.5) * 2 * length(setting.lens.up) /
                setting.lens.height;

    vec4 own = vec4(0), mirrored = vec4(0), mirror = vec4(0);
    vec3 through = vec3(1);
    uint bounces = REFLECTS ? setting.bounces : 0;
    float first_gone = FAR, scattered = 0;
    [[dont_unroll]] for (uint bounce = 0; bounce <= bounces && largest(through) > 0; ++bounce) {
        bool first = !REFLECTS || bounce == 0;
        vec3 random = random_for(uvec2(pixel), bounce);
        Hit hit = Hit(hit_floor(ray, first && parallel), FLOOR, 0);
        hit_props(ray, hit);
        if (!first) {
            vec4 gas = brasa_trace(ray.origin, ray.direction, hit.gone, random.z);
            mirrored.rgb += through * gas.rgb;
            through *= 1 - gas.a;
            if (LIQUIDS) mirror_liquid(ray, hit.gone, mirrored.rgb, through);
        }

        float cover =
            hit.gone >= FAR ? 0 : (hit.prop == FLOOR ? floor_cover((ray.origin + hit.gone * ray.direction).xz) : 1);
        vec4 seen = (1 - cover) * (first ? sky_seen(ray) : vec4(mirrored_sky(ray.direction), 1));
        vec3 onward = vec3(0);
        if (cover > 0) {
            beam.x += beam.y * abs(hit.gone);
            Surface surface = surface_at(hit, ray, beam.x);
            vec3 view = -ray.direction;
            // A highlight that only a few rays would find is spread out, or it would sparkle.
            Coat coat = coat_of(surface, view, 0.5 * surface.curvature * beam.x + 8 * scattered);
            float traced = bounce < bounces ? 1 - smoothstep(0.3, ROUGHEST_TRACED, surface.finish.roughness) : 0;
            vec3 surround = GLOSS ? mirrored_sky(reflect(ray.direction, surface.normal)) : vec3(0);
            seen += cover * vec4(shade(surface, coat, view, traced, surround, first ? 48 : 16, random), 1);
            if (REFLECTS) {
                onward = cover * traced * coat.reflected;
                ray = Ray(surface.point, bounce_off(surface, coat, view, random.xy));
                if (first)
                    mirror = vec4(surface.normal,
                                  min(0.15 * coat.spread * setting.lens.height, 2) * sqrt(setting.sample_spacing));
                beam.y += 2 * surface.curvature * beam.x + 0.5 * coat.spread;
                scattered += coat.spread;
            }
        }

        if (first) {
            own = seen;
            first_gone = max(hit.gone, 0);
            mirrored.a = largest(onward);
            through = onward / max(mirrored.a, 1e-20);
        } else {
            mirrored.rgb += through * seen.rgb;
            through *= onward;
        }
    }
    imageStore(surfaces, pixel, nearest_half(own));
    imageStore(depth, pixel, vec4(first_gone));
    if (REFLECTS) {
        imageStore(reflections, pixel, nearest_half(mirrored));
        imageStore(guide, pixel, nearest_half(mirror));
    }
}
