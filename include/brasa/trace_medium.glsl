// Part of trace.glsl: how one gas or volume gives off and stops light.
#ifndef BRASA_TRACE_MEDIUM_GLSL
#define BRASA_TRACE_MEDIUM_GLSL

#include "trace_tiles.glsl"

#ifndef BRASA_TRACE_CUBIC
#define BRASA_TRACE_CUBIC (BRASA_SETTINGS.cubic != 0)
#endif

// Where solids cast shadows, light changes quickly even in thin smoke.
#ifndef BRASA_TRACE_SHARP_SHADOWS
#define BRASA_TRACE_SHARP_SHADOWS false
#endif

const float BRASA_OPAQUE = 0.002;

// What a ray needs of a medium at each step. It is little, since the atlas holds the rest ready, and registers are
// scarce.
struct BrasaLook {
    float flame_brightness, smoke_brightness;
    bool has_skin;
    uint glow_table;
};

BrasaLook brasa_look_of(uint medium) {
    return BrasaLook(BRASA_MEDIUM(medium).flame_brightness, BRASA_MEDIUM(medium).smoke_brightness,
                     BRASA_MEDIUM(medium).flame_scale > 0, BRASA_MEDIUM(medium).glow_table);
}

// Where brasa_light holds `lit`.
BrasaLook brasa_look_under(BrasaLook look, vec4 lit) {
    look.smoke_brightness *= lit.a;
    return look;
}

// Every table is black up to here.
const float BRASA_COLD = 640 / BRASA_GLOW_KELVIN_STEP;

vec3 brasa_glow(BrasaLook look, float place) {
    place = clamp(place, 0, BRASA_GLOW_ENTRIES - 1);
    uvec4 entry = brasa_glow_tables[look.glow_table + uint(place)];
    vec2 r = unpackHalf2x16(entry.x), g = unpackHalf2x16(entry.y), b = unpackHalf2x16(entry.z);
    return vec3(r.x, g.x, b.x) + fract(place) * vec3(r.y, g.y, b.y);
}

// A real flame shines from a thin skin where fuel meets air, and that skin gives tongues their outlines. Its soot rises
// by a smoothstep to 60 at the edge, and falls by another to 10 within. This is that curve's integral.
vec4 brasa_skin_integral(vec4 depth) {
    vec4 rise = (depth - 0.3) / 0.7, fall = (depth - 1) / 1.6, r = clamp(rise, 0, 1), f = clamp(fall, 0, 1);
    return 60 * 0.7 * (r * r * r * (1 - 0.5 * r) + max(rise - 1, 0)) -
           50 * 1.6 * (f * f * f * (1 - 0.5 * f) + max(fall - 1, 0));
}

// The glowing soot from each of four flames along a ray to the next. Averaged, so that no step can miss a skin.
vec3 brasa_soot(BrasaLook look, vec4 depth) {
    if (!look.has_skin) return 30 * depth.yzw;
    if (max(max(depth.x, depth.y), max(depth.z, depth.w)) <= 0.3) return vec3(0);
    for (int i = 1; i < 4; ++i) {
        float least = 0.01 + 0.002 * depth[i - 1];
        if (abs(depth[i] - depth[i - 1]) < least) depth[i] = depth[i - 1] + (i == 2 ? -least : least);
    }
    vec4 integral = brasa_skin_integral(depth);
    return (integral.yzw - integral.xyz) / (depth.yzw - depth.xyz);
}

// The light given off, and the optical depth, over one voxel's length.
vec4 brasa_emission(BrasaLook look, vec4 gas) {
    float soot = look.has_skin ? 60 * smoothstep(0.3, 1, gas.w) - 50 * smoothstep(1, 2.6, gas.w) : 30 * gas.w;
    return vec4((look.flame_brightness * soot * gas.y + look.smoke_brightness * gas.z) * brasa_glow(look, gas.x),
                max(gas.z, 0));
}

// The light given off along three steps, of which `shown` voxels each reach the eye. They share one look at the table,
// and differ from it as T^4 does.
vec3 brasa_emission(BrasaLook look, vec4 gas[3], float previous_flame, vec3 shown) {
    vec3 places = vec3(gas[0].x, gas[1].x, gas[2].x), squares = places * places;
    vec3 flames =
        brasa_soot(look, vec4(previous_flame, gas[0].w, gas[1].w, gas[2].w)) * vec3(gas[0].y, gas[1].y, gas[2].y);
    vec3 weights = (look.flame_brightness * flames + look.smoke_brightness * vec3(gas[0].z, gas[1].z, gas[2].z)) *
                   shown * squares * squares;
    float total = weights.x + weights.y + weights.z;
    if (total <= 1e-9) return vec3(0);
    float place = dot(weights, places) / total;
    return total / (place * place * place * place) * brasa_glow(look, place);
}

// Filtered linearly, at a place that may lie a little outside the tile.
vec4 brasa_fields_near(uint medium, ivec3 tile, uint entry, vec3 place) {
    vec3 first = vec3(16 * tile);
    place = clamp(place, vec3(BRASA_MEDIUM(medium).low) - first, vec3(BRASA_MEDIUM(medium).end) - first);
    ivec3 beyond = ivec3(greaterThan(place, vec3(16.5))) - ivec3(lessThan(place, vec3(-0.5)));
    uint other = beyond == ivec3(0) ? 0 : brasa_find_tile(medium, tile + beyond);
    place = other != 0 ? place - vec3(16 * beyond) : clamp(place, -0.5, 16.5);
    return textureLod(brasa_fields, brasa_field_place(other != 0 ? other : entry, place), 0);
}

// A cubic B-spline from eight linear fetches (Sigg and Hadwiger 2005).
vec4 brasa_cubic_fields(uint medium, ivec3 tile, uint entry, vec3 place) {
    vec3 centre = floor(place - 0.5) + 0.5, f = place - centre, g = 1 - f;
    vec3 first = g * g * g / 6, second = 2.0 / 3 - f * f * (1 - 0.5 * f), fourth = f * f * f / 6;
    vec3 lower = first + second;
    vec3 low = centre - first / lower, high = centre + 1 + fourth / (1 - lower);
    vec4 total = vec4(0);
    for (int i = 0; i < 8; ++i) {
        bvec3 upper = notEqual(ivec3(i) & ivec3(1, 2, 4), ivec3(0));
        vec3 weights = mix(lower, 1 - lower, upper);
        total += weights.x * weights.y * weights.z * brasa_fields_near(medium, tile, entry, mix(low, high, upper));
    }
    return total;
}

// Told of each step of a march: how far along the ray it is, and how much of it is seen.
#ifndef BRASA_ON_STEP
#define BRASA_ON_STEP(metres, light, stopped)
#endif

// How many times as long as `ray_step` a step may be, where that share of its light gets to the eye.
#ifndef BRASA_STEP_SCALE
#define BRASA_STEP_SCALE(passed, has_shapes) 1
#endif

// `seen` holds light, and what is let through. `gas` is light and optical depth; exact if they are even over the step.
void brasa_add_step(inout vec4 seen, vec4 gas) {
    float passes = exp(-gas.a);
    seen.rgb += gas.rgb * (seen.a * (gas.a > 1e-3 ? (1 - passes) / gas.a : 1));
    seen.a *= passes;
}

// Marches a stretch of a ray on which no other medium lies.
void brasa_march(uint medium, BrasaRay ray, vec2 span, float jitter, inout vec4 seen) {
    BrasaLook look = brasa_look_of(medium);
    ray.origin += span.x * ray.direction;
    // A solid is all or nothing, so its outline would show the jitter of long steps.
    float step_voxels = BRASA_SETTINGS.ray_step * (BRASA_MEDIUM(medium).threshold > 0 ? 0.2 : 1);
    float steps = clamp(ceil((span.y - span.x) * length(ray.direction) / step_voxels), 1, 8e6);
    float metres = (span.y - span.x) / steps, voxels = metres / BRASA_MEDIUM(medium).voxel_size, previous_flame = -1;
    vec3 stride = metres * ray.direction, first = ray.origin + jitter * stride;
    stride = mix(stride, vec3(1e-12), lessThan(abs(stride), vec3(1e-12)));
    for (float i = 0; i < steps && seen.a > BRASA_OPAQUE;) {
        vec3 voxel = first + i * stride;
        ivec3 tile = brasa_tile_of(voxel);
        uint entry = brasa_find_tile(medium, tile);
        float leaves =
            brasa_cube_exit(BrasaRay(voxel, stride, 1 / stride), voxel, brasa_even_side(medium, tile, entry));
        float count = clamp(floor(leaves) + 1, 1, steps - i);
        i += count;
        if ((entry & (BRASA_HOLDS_LIGHT | BRASA_HOLDS_SMOKE)) == 0) {
            previous_flame = 0;
            continue;
        }
        vec3 place = voxel - vec3(16 * tile), texel = vec3(brasa_atlas_tile(entry) * 18 + 1) + place;
        // Fetches are what a march costs. Light is smoother than smoke, so three steps share one, and in thin smoke
        // nine.
        vec4 lit = vec4(0, 0, 0, 1);
        float lit_until = -1;
        // Longer steps: the tile's are dealt out again among fewer samples, each `scale` steps long.
        float scale =
            step_voxels < BRASA_SETTINGS.ray_step ? 1 : BRASA_STEP_SCALE(seen.a, (entry & BRASA_HOLDS_SHAPES) != 0);
        bool is_scaled = scale > 1;
        if (is_scaled) scale = count / (3 * ceil(count / (3 * scale)));
        for (float k = 0; k < count - 0.5 * scale; k += 3 * scale) {
            vec3 taken = clamp(k + scale * (vec3(0, 1, 2) + jitter) - jitter, 0, count - 1);
            if (!is_scaled) taken = min(k + vec3(0, 1, 2), count - 1);
            vec3 path = is_scaled ? vec3(voxels * scale) : voxels * step(k + vec3(0, 1, 2), taken), depth;
            vec4 gas[3];
            for (int j = 0; j < 3; ++j) {
                gas[j] = BRASA_TRACE_CUBIC
                             ? brasa_cubic_fields(medium, tile, entry, place + taken[j] * stride)
                             : textureLod(brasa_fields, (texel + taken[j] * stride) * BRASA_SETTINGS.field_texel, 0);
                depth[j] = max(gas[j].z, 0) * path[j];
            }
            // Between long steps little is in the cache, so the light is asked for beside the smoke, not after it.
            if (is_scaled && (entry & BRASA_HOLDS_SMOKE) != 0)
                lit = textureLod(brasa_light, brasa_light_place(entry, place + taken.y * stride), 0);
            vec3 after = exp(-vec3(depth.x, depth.x + depth.y, depth.x + depth.y + depth.z)),
                 before = vec3(1, after.xy);
            vec3 stopped = before - after, light = vec3(0);
            if ((entry & BRASA_HOLDS_SMOKE) != 0 && after.z < 1 - 1e-6) {
                bool thick = BRASA_TRACE_SHARP_SHADOWS || after.z < 0.98;
                if (is_scaled ? after.z < 0.8 : thick || k > lit_until) {
                    float middle = thick ? taken.x + scale * (stopped.y + 2 * stopped.z) / (1 - after.z)
                                         : min(k + 4, 0.5 * (k + count - 1));
                    // Gradually, since a jump from the light that it has would show as a contour.
                    if (is_scaled) middle = mix(taken.y, middle, min(4 - 5 * after.z, 1));
                    lit = textureLod(brasa_light, brasa_light_place(entry, place + middle * stride), 0);
                    lit_until = thick ? k : k + 7;
                }
                light = (1 - after.z) * lit.rgb;
            }
            if ((entry & BRASA_HOLDS_LIGHT) != 0 && max(gas[0].x, max(gas[1].x, gas[2].x)) > BRASA_COLD) {
                vec3 shown = path * mix(before, stopped / depth, greaterThan(depth, vec3(1e-3)));
                light += brasa_emission(brasa_look_under(look, lit), gas,
                                        previous_flame < 0 ? gas[0].w : previous_flame, shown);
            }
            previous_flame = gas[2].w;
            BRASA_ON_STEP(span.x + (i - count + taken.y + jitter) * metres, seen.a * light, seen.a * (1 - after.z));
            seen = vec4(seen.rgb + seen.a * light, seen.a * after.z);
        }
    }
}

// The light that a metre of one medium gives off and scatters at a point in the world, and its optical depth.
vec4 brasa_medium_at(uint medium, vec3 point) {
    vec3 voxel = brasa_to_voxels(medium, vec4(point, 1));
    if (any(lessThan(voxel, vec3(BRASA_MEDIUM(medium).low))) || any(greaterThan(voxel, vec3(BRASA_MEDIUM(medium).end))))
        return vec4(0);
    ivec3 tile = brasa_tile_of(voxel);
    uint entry = brasa_find_tile(medium, tile);
    if (entry == 0) return vec4(0);
    BrasaLook look = brasa_look_of(medium);
    vec3 place = voxel - vec3(16 * tile);
    vec4 gas = BRASA_TRACE_CUBIC ? brasa_cubic_fields(medium, tile, entry, place)
                                 : textureLod(brasa_fields, brasa_field_place(entry, place), 0);
    vec4 lit = vec4(0, 0, 0, 1);
    if ((entry & BRASA_HOLDS_SMOKE) != 0) lit = textureLod(brasa_light, brasa_light_place(entry, place), 0);
    vec4 met = brasa_emission(brasa_look_under(look, lit), gas);
    met.rgb += met.a * lit.rgb;
    return met / BRASA_MEDIUM(medium).voxel_size;
}

// How a shadow ray steps, in voxels. Far smoke casts a soft shadow, so steps grow.
struct BrasaShadowSteps {
    float first, growth, longest;
};

const float BRASA_DARK = 16;  // an optical depth past which a shadow ray stops

float brasa_medium_depth(uint medium, vec3 origin, vec3 direction, float furthest, BrasaShadowSteps stepping,
                         float jitter) {
    BrasaRay ray = brasa_ray_in(medium, origin, direction);
    vec2 span = brasa_span(medium, ray, furthest);
    float voxel_metres = inversesqrt(dot(ray.direction, ray.direction));
    float per_metre = 1 / BRASA_MEDIUM(medium).voxel_size, depth = 0;
    for (float gone = span.x, voxels = stepping.first; gone < span.y && depth < BRASA_DARK;
         voxels = min(voxels * stepping.growth, stepping.longest)) {
        float metres = min(max(voxels * voxel_metres, 1e-6 * gone), span.y - gone);
        vec3 voxel = ray.origin + (gone + jitter * metres) * ray.direction;
        ivec3 tile = brasa_tile_of(voxel);
        uint entry = brasa_find_tile(medium, tile);
        vec3 place = voxel - vec3(16 * tile);
        gone += metres;
        if ((entry & BRASA_HOLDS_SMOKE) == 0) {
            if (brasa_even_side(medium, tile, entry) > 16) gone = max(gone, brasa_cube_exit(ray, voxel, 128));
        } else if (voxels < 3.5) {
            depth += metres * per_metre * max(textureLod(brasa_fields, brasa_field_place(entry, place), 0).z, 0);
        } else {
            depth += metres * per_metre * textureLod(brasa_shadow, brasa_shadow_place(entry, place), 0).a;
        }
    }
    return depth;
}

float brasa_optical_depth(vec3 origin, vec3 direction, float furthest, BrasaShadowSteps stepping, float jitter) {
    float depth = 0;
    if (BRASA_SETTINGS.shadows == 0) return 0;
    BRASA_FOR_EACH_MEDIUM(medium)
    depth += brasa_medium_depth(medium, origin, direction, furthest, stepping, jitter);
    return depth;
}

#endif
