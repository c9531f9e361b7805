// Brasa's fire and smoke for a host's own shaders, in any stage: reflections, shadows, firelight and heat haze.
// Record brasa_cmd_light() first, and bind what brasa_get_lit_scene() gives: two storage buffers, then three combined
// image samplers.
//
//     #define BRASA_TRACE_SET 1      // 0 if not defined
//     #define BRASA_TRACE_BINDING 4  // the first of five; 0 if not defined
//     #include <brasa/trace.glsl>
//
// OpenGL's GLSL 4.50 has no #include, so replace each such line, here and in the parts, with the text of its file. The
// set is then ignored, and the bindings are storage buffer bindings and texture units.
//
// Places are in Brasa's world, in metres. Directions have length 1. `jitter`, from 0 to 1, should differ between
// neighbouring pixels. Only the functions of this file are kept from release to release, and not those of its parts.
#ifndef BRASA_TRACE_GLSL
#define BRASA_TRACE_GLSL

#include "trace_liquid.glsl"

// May be defined as false where there is at most one gas or volume, for smaller code.
#ifndef BRASA_TRACE_MANY
#define BRASA_TRACE_MANY true
#endif

// A stretch of a ray along which the same media are present.
struct BrasaStretch {
    float end;
    uint count;
    uint last;     // one of them
    uint classes;  // bit i: one of them has an index of i modulo 32
};

// By boxes, or with `by_tiles` by the tiles that hold anything.
BrasaStretch brasa_stretch(vec3 origin, vec3 direction, float from, float furthest, bool by_tiles) {
    BrasaStretch stretch = BrasaStretch(furthest, 0, 0, 0);
    BRASA_FOR_EACH_MEDIUM(medium) {
        BrasaRay ray = brasa_ray_in(medium, origin, direction);
        vec2 span = brasa_span(medium, ray, furthest);
        if (span.x >= span.y || span.y <= from) continue;
        bool present = span.x <= from;
        stretch.end = min(stretch.end, present ? span.y : span.x);
        if (present && by_tiles) {
            float nudge = max(0.02 * BRASA_MEDIUM(medium).voxel_size, 2e-6 * from);
            vec3 voxel = ray.origin + (from + nudge) * ray.direction;
            uint entry = brasa_find_tile(medium, brasa_tile_of(voxel));
            float leaves = brasa_cube_exit(ray, voxel, brasa_even_side(medium, brasa_tile_of(voxel), entry));
            stretch.end = min(stretch.end, max(leaves, from + nudge));
            present = (entry & (BRASA_HOLDS_LIGHT | BRASA_HOLDS_SMOKE)) != 0;
        }
        if (present)
            stretch = BrasaStretch(stretch.end, stretch.count + 1, medium, stretch.classes | 1u << (medium & 31u));
    }
    return stretch;
}

// Where media overlap, each step takes them all.
void brasa_march_mixed(vec3 origin, vec3 direction, vec2 span, uint classes, float jitter, inout vec4 seen) {
    float finest = 1e30;
    for (uint rest = classes; rest != 0; rest &= rest - 1) {
        for (uint i = findLSB(rest); i < BRASA_SETTINGS.medium_count; i += 32)
            finest = min(finest, BRASA_MEDIUM(i).voxel_size);
    }
    float steps = clamp(ceil((span.y - span.x) / (finest * BRASA_SETTINGS.ray_step)), 1, 1024),
          metres = (span.y - span.x) / steps;
    for (float k = 0; k < steps; ++k) {
        vec3 point = origin + (span.x + (k + jitter) * metres) * direction;
        vec4 met = vec4(0);
        for (uint rest = classes; rest != 0; rest &= rest - 1) {
            for (uint i = findLSB(rest); i < BRASA_SETTINGS.medium_count; i += 32) met += brasa_medium_at(i, point);
        }
        BRASA_ON_STEP(span.x + (k + jitter) * metres, seen.a * met.rgb * metres, seen.a * min(met.a * metres, 1));
        brasa_add_step(seen, met * metres);
    }
}

// What a ray meets in its first `furthest` metres: light in rgb, and opacity in a. Whatever lies at its end is seen as
// `result.rgb + (1 - result.a) * behind`.
vec4 brasa_trace(vec3 origin, vec3 direction, float furthest, float jitter) {
    vec4 seen = vec4(0, 0, 0, 1);
    jitter = clamp(jitter, 0.001, 0.999);
    if (BRASA_TRACE_MANY) {
        for (float from = 0; from < furthest && seen.a > BRASA_OPAQUE;) {
            BrasaStretch stretch = brasa_stretch(origin, direction, from, furthest, false);
            if (stretch.count > 1) stretch = brasa_stretch(origin, direction, from, furthest, true);
            vec2 span = vec2(from, stretch.end);
            if (stretch.count == 1)
                brasa_march(stretch.last, brasa_ray_in(stretch.last, origin, direction), span, jitter, seen);
            if (stretch.count > 1) brasa_march_mixed(origin, direction, span, stretch.classes, jitter, seen);
            // The two scans may round a box's face differently, and the ray must still move on.
            from = max(stretch.end, 1.0000002 * from + 1e-9);
        }
    } else if (BRASA_SETTINGS.medium_count > 0) {
        BrasaRay ray = brasa_ray_in(0, origin, direction);
        vec2 span = brasa_span(0, ray, furthest);
        if (span.x < span.y) brasa_march(0, ray, span, jitter, seen);
    }
    return vec4(seen.rgb, seen.a > BRASA_OPAQUE ? 1 - seen.a : 1);
}

// The share of light that the smoke on such a ray lets through. Far cheaper than brasa_trace(), and softer.
float brasa_transmittance(vec3 origin, vec3 direction, float furthest, float jitter) {
    return exp(-brasa_optical_depth(origin, direction, furthest, BrasaShadowSteps(4, 1.02, 8), jitter));
}

// The first body of liquid on a ray, taken as if it did not bend the ray. Only where `liquid_count` is not 0 is there
// any.
struct BrasaLiquid {
    float entry, exit;  // metres along the ray; `furthest` if there is none
    vec3 passed;        // the share of light that it lets through
    uint medium;
};

BrasaLiquid brasa_liquid_along(vec3 origin, vec3 direction, float furthest) {
    BrasaLiquid liquid;
    liquid.entry = brasa_find_liquid(origin, direction, furthest, liquid.medium);
    BrasaRay ray = brasa_ray_in(liquid.medium, origin, direction);
    vec2 span =
        vec2(liquid.entry + 0.3 * BRASA_MEDIUM(liquid.medium).voxel_size, brasa_span(liquid.medium, ray, furthest).y);
    liquid.exit = max(brasa_cross_surface(liquid.medium, ray, span, true), liquid.entry);
    liquid.passed = exp(-BRASA_MEDIUM(liquid.medium).absorption * (liquid.exit - liquid.entry));
    return liquid;
}

// What liquids make of a lamp's light on its way to a point: they tint it, and gather it into caustics.
vec3 brasa_liquid_shadow(vec3 point, vec3 toward, float reach) {
    BrasaLiquid liquid = brasa_liquid_along(point, toward, reach);
    if (liquid.entry >= reach) return vec3(1);
    return 0.92 * liquid.passed * brasa_focusing(liquid.medium, point + liquid.exit * toward, liquid.exit);
}

// For a march of the host's own: the light that a metre at this point gives off and scatters in rgb, and its optical
// depth.
vec4 brasa_trace_point(vec3 point) {
    vec4 met = vec4(0);
    for (uint medium = 0; medium < BRASA_SETTINGS.medium_count; ++medium) met += brasa_medium_at(medium, point);
    return met;
}

// How far a ray goes before it is in a liquid, or `furthest`; and the surface's outward normal there, or zeros.
float brasa_trace_liquid(vec3 origin, vec3 direction, float furthest, out vec3 normal) {
    uint medium;
    float gone = brasa_find_liquid(origin, direction, furthest, medium);
    normal = vec3(0);
    if (gone < furthest) normal = brasa_liquid_normal(medium, origin + gone * direction);
    return gone;
}

// A box around all that there is to see, and the side of its finest voxel. False if there is nothing.
bool brasa_trace_bounds(out vec3 low, out vec3 high, out float voxel_size) {
    low = vec3(1e30);
    high = vec3(-1e30);
    voxel_size = 1e30;
    for (uint medium = 0; medium < BRASA_SETTINGS.medium_count; ++medium) {
        vec3 first = vec3(BRASA_MEDIUM(medium).low), end = vec3(BRASA_MEDIUM(medium).end);
        if (first.x >= end.x) continue;
        for (int axis = 0; axis < 3; ++axis) {
            vec4 row = BRASA_MEDIUM(medium).to_world[axis];
            float centre = dot(row, vec4(0.5 * (first + end), 1)), reach = dot(abs(row.xyz), 0.5 * (end - first));
            low[axis] = min(low[axis], centre - reach);
            high[axis] = max(high[axis], centre + reach);
        }
        voxel_size = min(voxel_size, BRASA_MEDIUM(medium).voxel_size);
    }
    return low.x < high.x;
}

// Light that comes to a point, before any shadow. A white surface that faces it shows `light`.
struct BrasaIncoming {
    vec3 light;
    vec3 toward;
    float reach;  // how far a shadow ray should go
    float width;  // the sine of the angle from the source's middle to its edge
};

// The context's own lights. The ambient ones are summed with the means of the environment maps. The others are lamps,
// and so is a map's sun.
vec3 brasa_ambient_light() {
    return BRASA_SETTINGS.ambient_light;
}
uint brasa_lamp_count() {
    return BRASA_SETTINGS.lamp_count;
}

// The cosine law to the second order of spherical harmonics (Ramamoorthi and Hanrahan 2001), for each lobe.
vec3 brasa_sky_lobes_on(vec3 normal) {
    vec3 total = vec3(0);
    for (uint i = 0; i < BRASA_SETTINGS.sky_lobe_count; ++i) {
        BrasaSkyLobe lobe = brasa_scene.sky_lobes[i];
        float cosine = dot(normal, lobe.toward), second = lobe.focus * lobe.focus * lobe.focus;
        total += lobe.light * (1 + 2 * lobe.focus * cosine + 0.625 * second * (3 * cosine * cosine - 1));
    }
    return max(total, 0);
}

// What a white, matt surface shows by the ambient light, before any shadow.
vec3 brasa_ambient_light_on(vec3 normal) {
    return BRASA_SETTINGS.even_light * (0.7 + 0.3 * normal.y) + brasa_sky_lobes_on(normal);
}

BrasaIncoming brasa_lamp_at(uint index, vec3 point) {
    BrasaLamp lamp = brasa_scene.lamps[index];
    if (lamp.radius == 0) return BrasaIncoming(lamp.light, -lamp.direction, 1e30, 0.02);
    vec3 offset = lamp.position - point;
    float away = max(length(offset), 1e-9), held = max(away, lamp.radius);
    float in_cone = smoothstep(lamp.cos_outer, lamp.cos_inner, -dot(offset, lamp.direction) / away);
    return BrasaIncoming(lamp.light * (in_cone / (held * held)), offset / away, held - lamp.radius, lamp.radius / held);
}

// Every fire, as a few balls of light. Some may be dark.
uint brasa_fire_light_count() {
    return brasa_scene.fire_light_count;
}

BrasaIncoming brasa_fire_light_at(uint index, vec3 point) {
    vec4 ball = brasa_scene.fire_lights[2 * index];
    vec3 offset = ball.xyz - point, intensity = brasa_scene.fire_lights[2 * index + 1].rgb;
    float radius = ball.w, away = max(length(offset), 1e-9), softened = away * away + radius * radius;
    // The ball's own smoke has dimmed it already.
    return BrasaIncoming(intensity / (3.14159265 * softened), offset / away, max(away - 1.3 * radius, 0),
                         radius * inversesqrt(softened));
}

// The cosine law for a source of some width, which still reaches a surface from just under its horizon.
float brasa_facing(BrasaIncoming incoming, vec3 normal) {
    float cosine = dot(normal, incoming.toward), wrapped = max(cosine + incoming.width, 0);
    return cosine >= incoming.width ? cosine : wrapped * wrapped / max(4 * incoming.width, 1e-6);
}

// What a white, matt surface shows by the light of all fires, through the smoke between.
vec3 brasa_firelight(vec3 point, vec3 normal, float jitter) {
    vec3 total = vec3(0);
    for (uint i = 0; i < brasa_fire_light_count(); ++i) {
        BrasaIncoming incoming = brasa_fire_light_at(i, point);
        vec3 light = incoming.light * brasa_facing(incoming, normal);
        bool shows = light.r + light.g + light.b > 1e-4;
        total += light * brasa_transmittance(point, incoming.toward, shows ? incoming.reach : 0, jitter);
    }
    return total;
}

// How hot air turns a ray: add xyz to its direction from the distance w on.
vec4 brasa_heat_haze(vec3 origin, vec3 direction, float furthest) {
    // Three times air's refractivity, which falls as 1 / T.
    const float REFRACTIVITY = 3 * 2.8e-4, STEP = 2;
    vec3 side = normalize(cross(direction, abs(direction.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0))),
         up = cross(side, direction);
    vec2 turn = vec2(0), centre = vec2(0);
    BRASA_FOR_EACH_MEDIUM(medium) {
        BrasaRay ray = brasa_ray_in(medium, origin, direction);
        vec2 span = brasa_span(medium, ray, BRASA_MEDIUM(medium).haze > 0 ? furthest : 0);
        float metres = max(STEP * BRASA_MEDIUM(medium).voxel_size, 1e-6 * span.y),
              half_voxel = 0.5 * BRASA_MEDIUM(medium).voxel_size;
        vec3 across = brasa_to_voxels(medium, vec4(side * half_voxel, 0)) * BRASA_SETTINGS.field_texel;
        vec3 along = brasa_to_voxels(medium, vec4(up * half_voxel, 0)) * BRASA_SETTINGS.field_texel;
        float strength = REFRACTIVITY * BRASA_MEDIUM(medium).haze * metres / (2 * half_voxel);
        for (float gone = span.x + 0.5 * metres; gone < span.y; gone += metres) {
            vec3 voxel = ray.origin + gone * ray.direction;
            ivec3 tile = brasa_tile_of(voxel);
            uint entry = brasa_find_tile(medium, tile);
            if ((entry & BRASA_HOLDS_HEAT) == 0) {
                gone +=
                    metres *
                    max(floor((brasa_cube_exit(ray, voxel, brasa_even_side(medium, tile, entry)) - gone) / metres), 0);
                continue;
            }
            vec3 place = brasa_field_place(entry, voxel - vec3(16 * tile));
            vec2 right = textureLod(brasa_fields, place + across, 0).xy;
            vec4 heat =
                vec4(right.x, textureLod(brasa_fields, place + along, 0).x,
                     textureLod(brasa_fields, place - across, 0).x, textureLod(brasa_fields, place - along, 0).x);
            vec4 density = BRASA_SETTINGS.ambient_temperature / max(BRASA_GLOW_KELVIN_STEP * heat, 50);
            vec2 bend = (density.xy - density.zw) * (strength * right.y);
            turn += bend;
            centre += length(bend) * vec2(gone, 1);
        }
    }
    return vec4(turn.x * side + turn.y * up, centre.x / max(centre.y, 1e-30));
}

#endif
