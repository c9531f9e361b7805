#version 450
// The liquid as others see it: its heat, how full each voxel is, the same smoothed, whose surface is at 0.5, and white
// water. The velocity is brought to where the particles now are, and its w gets at most one drop or bubble for each
// voxel.
#include "liquid/along_surface.glsl"
#include "liquid/sorting.glsl"

#include "brasa/trace_drop.glsl"
#include "fluid/speed_meter.glsl"
#include "liquid/flecks.glsl"

layout(local_size_x = 256) in;

SAMPLED(0) sampler3D gathered;
SAMPLED(1) sampler3D free_surface;
SAMPLED(2) sampler3D contents;
SAMPLED(6) sampler3D evened;  // from smooth_density.comp
FIELD_OUT(0) scalars;
layout(binding = SLOT_IMAGE + 1, rgba16f) uniform restrict image3D velocity;

// A sheet whose density peaks between the first two is tearing into drops. A thicker one is raised to the third, which
// keeps it whole between the voxels.
const float TORN = 0.07, WHOLE = 0.13, SHEET = 0.68;

// Smoothing wears down what is curved. That loss is smooth, unlike the grain, so its mean is given back, with this much
// more for what the blur took.
const float GIVEN_BACK = 1.35;

// Liquid that goes this many voxels in a step may outrun the air that is kept around it.
const float FAST_TRAVEL = 5;

// It stands for all of the voxel's particles, at the place of one that their order has no say in.
float drop_in(ivec3 voxel) {
    uvec2 range = ranges[voxel_index(voxel)];
    uint chosen = NOBODY;
    for (uint i = range.x; i < range.x + range.y; ++i) {
        uint place = flatten(ivec3(16 * fract(sorted[i].place)), 16);
        chosen = min(chosen, scramble(place) << 12 | place);
    }
    return range.y == 0 ? 0 : brasa_pack_drop(chosen & 0xfffu, range.y);
}

// The projection knew the liquid before its last move. Faces that it has reached since take the particles' velocity.
vec3 present_velocity(ivec3 voxel, vec4 particles) {
    vec3 flow = imageLoad(velocity, texel_of(voxel)).xyz;
    if (fetch(free_surface, voxel).x < 0) return flow;
    uint cell = cell_of(voxel);
    [[unroll]] for (int axis = 0; axis < 3; ++axis) {
        bool was_dry = fetch(free_surface, voxel - unit(axis)).x >= 0;
        if (was_dry && reached_faces(particles)[axis] && is_open(cell, axis, false)) flow[axis] = particles[axis];
    }
    return flow;
}

// The surface's field, and how whole the liquid is there.
vec2 fullness_at(ivec3 voxel, float density) {
    if (density <= THINNEST) return vec2(density, 0);
    if (density >= THICKEST) return vec2(1);
    vec3 centre = vec3(voxel) + 0.5;
    vec4 own = fetch(evened, voxel), mean = smoothed(evened, centre, spread_at(centre, density).kernel);
    float even = max(own.w / own.y - GIVEN_BACK * mean.x, 0), whole = smoothstep(TORN, WHOLE, mean.z);
    even *= mix(1, max(SHEET / max(mean.z, TORN), 1), whole);
    // It rises to 1 as gently as it can. A kink in it would show on a slope, as a rib at each layer of voxels.
    return vec2(min(even + (1 - THICKEST) * smoothstep(0.6, THICKEST, even), 1), whole);
}

void keep_brick(ivec3 voxel, float speed) {
    uint present = floatBitsToUint(regions[grid.region].faintest + 1);
    int octant = flatten((voxel - home.first) / 8, 2);
    if (states[home.slot].peaks[octant] != present) states[home.slot].peaks[octant] = present;
    if (speed * args.step_reach > FAST_TRAVEL && states[home.slot].flags != BRICK_FAST)
        states[home.slot].flags = BRICK_FAST;
}

void main() {
    ivec3 voxel = begin_voxel();
    if (!in_liquid_box(voxel)) return;
    vec4 own = fetch(contents, voxel), near = fetch(blurred, voxel), particles = fetch(gathered, voxel);
    vec2 fullness = fullness_at(voxel, near.x / near.y);
    uvec2 white_water = args.foaming > 0 ? arrivals[voxel_index(voxel)] : uvec2(0);
    if (white_water != uvec2(0)) arrivals[voxel_index(voxel)] = uvec2(0);

    // What is left on a wall or a solid is a film, not spray.
    bool flies = args.has_spray != 0 && (cell_of(voxel) & ALL_FACES) == ALL_FACES;
    float airborne = flies ? 1 - fullness.y : 0;
    float whiteness = min(white_water.x / (FLECK_PARTS * FLECKS_FOR_WHITE), 2) + airborne * own.x;
    float heat = args.heat * (own.x > 0 ? own.w : near.z);
    STORE(scalars, voxel, nearest_half(vec4(heat, own.x, fullness.x, whiteness)));

    float drop = airborne > 0.1 && own.x > 0 && fullness.x < 0.5 ? drop_in(voxel) : 0;
    if (drop == 0 && white_water.y != 0) drop = brasa_pack_drop(white_water.y & 0xfffu, 1);
    if (particles.w == 0 && drop == 0 && own.x == 0) return;
    STORE(velocity, voxel, vec4(present_velocity(voxel, particles), drop));
    note_speed(grid.region, largest(abs(particles.xyz)));
    if (BRICKS) keep_brick(voxel, largest(abs(particles.xyz)));
}
