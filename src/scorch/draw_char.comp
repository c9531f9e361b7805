#version 450
// Blackens what the host's depth shows of a burnt collider, and adds the glow of its embers.
#include "render/pixels.glsl"
#include "burning/patches.glsl"
#include "scorch/scorch_data.h"
#include "streaks/dimming.glsl"

BUFFER(SLOT_SCORCH) restrict readonly buffer Scorches {
    Scorch scorch;
};
SAMPLED(1) sampler2D background;

// The share of its fuel by which a patch has turned black.
const float CHARRED_AT = 0.3;
const float EMBER_BRIGHTNESS = 2;

// From 0 to 1. The loops here are unrolled because SPIRV-Cross aborts on them otherwise.
float value_noise(vec3 place, uint seed) {
    vec3 shares = smoothstep(0, 1, fract(place));
    float total = 0;
    [[unroll]] for (uint i = 0; i < 8; ++i) {
        vec3 weights = mix(1 - shares, shares, vec3(unflatten(i, 2)));
        total += weights.x * weights.y * weights.z * unit_random(hash(ivec3(floor(place)) + unflatten(i, 2), seed));
    }
    return total;
}

// How much has burnt, and the heat, blended over the cells around a place.
vec2 state_at(vec3 local) {
    vec3 place = (local - lattice.low) / lattice.cell - 0.5;
    vec2 total = vec2(0);
    [[unroll]] for (uint i = 0; i < 8; ++i) {
        vec3 weights = mix(1 - fract(place), fract(place), vec3(unflatten(i, 2)));
        PatchFire fire = fires[patch_in(ivec3(floor(place)) + unflatten(i, 2))];
        total += weights.x * weights.y * weights.z * vec2(fire.burnt, fire.heat);
    }
    return total;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy + uvec2(scorch.first_column, args.first_row));
    if (pixel.x >= args.lens.width || pixel.y >= args.end_row) return;
    Ray ray = ray_through(vec2(pixel) + 0.5);
    float away = distance_at(pixel, ray);
    if (away >= FAR) return;
    vec3 world = ray.origin + away * ray.direction, local = to_surface(scorch.pose, world);
    if (distance_to_lattice(scorch.pose, local) > 0) return;
    Patch beside =
        patches[patch_facing(local + 0.2 * lattice.cell * normalize(to_surface(scorch.pose, ray.origin) - local))];
    // What the host draws may differ a little from the collider, and whatever touches it is singed.
    float nearness = 1 - smoothstep(1, 2, distance(local, beside.position) / lattice.cell);
    vec2 state = state_at(local + 0.75 * lattice.cell * beside.normal);
    if (nearness * state.x == 0) return;

    vec3 grain = local / lattice.cell;
    float blotches = value_noise(0.3 * grain, 1), flakes = value_noise(0.9 * grain, 2);
    float charred = nearness * smoothstep(0, 1, state.x / CHARRED_AT * (0.5 + 1.5 * blotches));
    float cracks = 1 - smoothstep(0, 0.14, abs(flakes - 0.5));
    float kelvin = BRASA_SETTINGS.ambient_temperature + state.y * (0.55 + 0.3 * cracks + 0.2 * blotches);
    vec3 glow =
        EMBER_BRIGHTNESS * (0.15 + cracks) * brasa_glow(BrasaLook(0, 0, false, 0), kelvin / BRASA_GLOW_KELVIN_STEP);
    float cover = charred * (0.84 + 0.14 * cracks);
    vec3 light = mix(cover * scorch.fog.colour, charred * glow,
                     passed_by_fog(scorch.fog, world, -ray.direction, away + eye_to_near_plane(ray)));

    // In place, this comes before the gas. Otherwise the gas is in the target already, with whatever is behind it.
    pixel = in_image(pixel);
    vec4 colour = imageLoad(target, pixel), behind = args.behind == BEHIND_TARGET ? colour : vec4(0);
    if (args.behind == BEHIND_IMAGE) behind = texelFetch(background, pixel, 0);
    float passed = args.behind == BEHIND_TARGET ? 1 : passed_by_smoke(world, -ray.direction, away);
    colour += passed * (vec4(light, cover) - cover * behind);
    imageStore(target, pixel, nearest_half(vec4(max(colour.rgb, 0), min(colour.a, 1))));
}
