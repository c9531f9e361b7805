#version 450
// Moves the white water (after Ihmsen et al. 2012). By the liquid around it, a fleck is spray that flies, foam that
// rides the surface, or a bubble that rises. After a step's last flight, each is added to the voxels around it.
#define PASS_ARGS FlightArgs
#include "liquid/walking.glsl"

#include "liquid/flecks.glsl"

layout(local_size_x = PARTICLE_GROUP) in;

// Densities: foam floats at the middle one, and lies between the others.
const float DRY = 0.12, AFLOAT = 0.55, SUNK = 0.85;

// In 1/s.
const float AIR_DRAG = 1.5, LIQUID_DRAG = 120;

// How fast each kind ages beside foam; and what has landed on a solid, or on a film of liquid over one.
const vec4 AGEING = vec4(1.5, 1, 0.4, 8);

void add_to_voxels(Fleck fleck, uint kind) {
    const float MIST = 0.25;
    float amount = FLECK_PARTS * (kind == SPRAY ? MIST : 1) * (1 - smoothstep(0.3, 1, fleck.spent));
    vec3 shares = fract(fleck.place - 0.5);
    for (uint i = 0; i < 8; ++i) {
        ivec3 corner = unflatten(i, 2), voxel = nearest_in_box(voxel_holding(fleck.place - 0.5) + corner);
        vec3 parts = mix(1 - shares, shares, vec3(corner));
        if (has_voxel(voxel)) atomicAdd(arrivals[voxel_index(voxel)].x, uint(amount * parts.x * parts.y * parts.z));
    }
    // The same fleck wins its voxel from step to step, so drops do not flicker.
    if (kind == FOAM || fleck.spent > 0.85) return;
    atomicMax(arrivals[voxel_index(voxel_holding(fleck.place))].y,
              (fleck.id | 0x1000u) & ~0xfffu | flatten(ivec3(16 * fract(fleck.place)), 16));
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= white.flying) return;
    Fleck fleck = flecks[2 * index + (white.side ^ 1)];
    if (!settle_at(fleck.place)) return;
    keep_from_thin_walls(fleck.place);
    uint cell = cell_of(voxel_holding(fleck.place)) & ALL_FACES;

    vec4 around = vec4(0);  // the density's slope, and its mean
    [[unroll]] for (int i = 0; i < 4; ++i) {
        vec3 way = tetrahedron_corner(i);
        around += min(filtered(contents, fleck.place + 0.5 * way).x, 1) * vec4(0.5 * way, 0.25);
    }
    // Deep in churned liquid the density is uneven too, but has no steep slope.
    if (around.w > AFLOAT) around.w = mix(1, around.w, smoothstep(0.15, 0.35, length(around.xyz)));
    uint kind = around.w < DRY ? SPRAY : around.w > SUNK ? BUBBLE : FOAM;
    vec3 drift = vec3(0);
    bool has_landed = kind == SPRAY ? cell != ALL_FACES : kind == FOAM && !is_open(cell, 1, false);
    fleck.spent += args.ageing * AGEING[has_landed ? 3 : kind] / life_of(fleck);
    if (fleck.spent >= 1 || cell == 0 || (kind == SPRAY && args.has_spray == 0)) return;

    if (kind == SPRAY) {
        fleck.velocity = (fleck.velocity + args.fall) * exp(-AIR_DRAG * grid.dt);
    } else {
        // A bubble of a fraction of a voxel rises at about this speed.
        vec3 rise =
            -args.fall * (0.5 + unit_random(fleck.id)) * sqrt(voxel_size() / max(length(args.fall) * grid.dt, 1e-20));
        vec3 flow = clear_of_high_walls(fleck.place) * staggered(velocity, fleck.place);
        // A new fleck keeps its own velocity for a moment, which throws it clear or drives it under.
        float held = 1 - exp(-LIQUID_DRAG * mix(0.1, 1, smoothstep(0, 0.1, fleck.spent)) * around.w * grid.dt);
        fleck.velocity = mix(fleck.velocity, flow + rise * smoothstep(AFLOAT, SUNK, around.w), held);
        if (kind == FOAM && cell == ALL_FACES)
            drift = 0.5 * held * (AFLOAT - around.w) * around.xyz / (dot(around.xyz, around.xyz) + 0.1);
    }
    walk(fleck.place, fleck.velocity, fleck.velocity * grid.dt / voxel_size() + drift);
    if (!has_voxel(voxel_holding(fleck.place))) return;
    fleck.id = fleck.id & ~FLECK_KIND | kind;
    flecks[2 * atomicAdd(white.survivors, 1) + white.side] = fleck;
    if (args.is_last != 0) add_to_voxels(fleck, kind);
}
