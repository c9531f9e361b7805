#version 450
// The liquid as others see it: 0, how full each voxel is, the same smoothed, whose surface is at 0.5, and whitewater.
// The velocity is brought to where the particles now are, and its w gets one drop for each voxel that has particles and
// no surface.
#include "liquid/sorting.glsl"

#include "brasa/trace_drop.glsl"
#include "fluid/speed_meter.glsl"

layout(local_size_x = 256) in;

SAMPLED(0) sampler3D gathered;
SAMPLED(1) sampler3D free_surface;
SAMPLED(2) sampler3D contents;
FIELD_OUT(0) scalars;
layout(binding = SLOT_IMAGE + 1, rgba16f) uniform restrict image3D velocity;

// Liquid is in the air where no voxel around is this dense.
const float THIN = 0.8;

// Smoothing wipes out sheets, threads and beads. This much of what it took is put back.
const float RESHARPENED = 1.6;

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
    vec3 flow = imageLoad(velocity, voxel).xyz;
    if (fetch(free_surface, voxel).x < 0) return flow;
    uint cell = cell_of(voxel);
    [[unroll]] for (int axis = 0; axis < 3; ++axis) {
        bool was_dry = fetch(free_surface, voxel - unit(axis)).x >= 0;
        if (was_dry && reached_faces(particles)[axis] && is_open(cell, axis, false)) flow[axis] = particles[axis];
    }
    return flow;
}

void main() {
    Brick brick = group_brick();
    ivec3 voxel = thread_voxel(brick);
    if (!in_liquid_box(voxel)) return;
    // A solid's inside has no say, so the surface runs on into it, and not away from it.
    // A thick liquid has no fine ripples, so there the particles' grain can be smoothed more widely.
    float spread = 1 + 0.51 * args.share_calmed * args.share_calmed;
    float smoothed = 0, highest = 0, foam = 0, weights = 0;
    for (uint i = 0; i < 27; ++i) {
        ivec3 way = unflatten(i, 3) - 1;
        vec3 place = vec3(voxel) + 0.5 + spread * vec3(way);
        float weight = SOLIDS && cell_of(clamp(ivec3(floor(place)), ivec3(0), box_size() - 1)) == 0
                           ? 1e-4
                           : exp2(-dot(vec3(way), vec3(way)));
        vec4 other = filtered(contents, place);
        highest = max(highest, other.x);
        smoothed += weight * other.x;
        foam += weight * other.x * other.w;
        weights += weight;
    }
    smoothed /= weights;
    foam /= weights * max(smoothed, 0.4);
    float density = fetch(contents, voxel).x;
    // What is left on a wall or a solid is a film, not spray.
    bool flies = args.has_spray != 0 && (cell_of(voxel) & ALL_FACES) == ALL_FACES;
    float airborne = flies ? 1 - smoothstep(0.55, THIN, highest) * smoothstep(0.2, 0.3, smoothed) : 0;
    // A lone bead's surface is a speck at best, so it stays a drop for longer.
    float densest_drop = smoothed < 0.15 ? 0.7 : 0.45;
    smoothed += RESHARPENED * max(min(density, 1) - smoothed, 0) * (1 - smoothstep(0.35, 0.52, smoothed));
    imageStore(
        scalars, voxel,
        nearest_half(vec4(0, density, smoothed, foam + airborne * density * (1 - smoothstep(0.25, 0.45, smoothed)))));

    vec4 particles = fetch(gathered, voxel);
    bool has_drop = airborne > 0 && density > 0 && smoothed < densest_drop;
    if (particles.w == 0 && !has_drop) return;
    imageStore(velocity, voxel, vec4(present_velocity(voxel, particles), has_drop ? drop_in(voxel) : 0));
    note_speed(args.region, largest(abs(particles.xyz)));
}
