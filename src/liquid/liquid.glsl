// What the liquid kernels share. Voxels are counted from the box's corner, or with no box from the origin. A kernel
// first picks a brick as its home, and then reaches the voxels of that and of the bricks around it.
#ifndef BRASA_LIQUID_GLSL
#define BRASA_LIQUID_GLSL

#include "gpu/prelude.glsl"
#include "liquid/liquid_data.h"

#ifndef PASS_ARGS
#define PASS_ARGS LiquidArgs
#endif
#include "grid/cells.glsl"
#include "grid/voxels.glsl"

Brick home;

float voxel_size() {
    return regions[grid.region].voxel_size;
}
ivec3 box_start() {
    return BRICKS ? regions[grid.region].box_min : ivec3(0);
}
ivec3 box_end() {
    return regions[grid.region].box_end;
}
bool in_liquid_box(ivec3 voxel) {
    return within(voxel, box_start(), box_end());
}
ivec3 nearest_in_box(ivec3 voxel) {
    return clamp(voxel, box_start(), box_end() - 1);
}
ivec3 voxel_holding(vec3 place) {
    return ivec3(floor(place));
}

// For kernels with a workgroup of 256 for each 8 x 8 x 4 voxels of a brick. Returns the thread's own.
ivec3 begin_voxel() {
    home = group_brick();
    gather_neighbours(home);
    if (BRICKS) barrier();
    return home.first + ivec3(8, 8, 4) * unflatten(gl_WorkGroupID.x, 2) + unflatten(gl_LocalInvocationIndex, 8);
}

// For kernels with a thread for each particle. False, and the home stays, if the place has no brick.
bool settle_at(vec3 place) {
    ivec3 voxel = nearest_in_box(voxel_holding(place));
    int slot = find_brick(grid.region, voxel);
    if (slot >= 0) home = brick_at(voxel & ~(BRICK_SIDE - 1), slot, grid.region);
    return slot >= 0;
}

// -1 where there is no brick.
int slot_of(ivec3 voxel) {
    if (!BRICKS) return slot_in_box(voxel);
    ivec3 way = (voxel - home.first) >> 4;
    if (way == ivec3(0)) return int(home.slot);
    return within(way, ivec3(-1), ivec3(2)) ? neighbour(home.slot, way) : -1;
}

bool has_voxel(ivec3 voxel) {
    return in_liquid_box(voxel) && (!BRICKS || slot_of(voxel) >= 0);
}

Brick brick_holding(ivec3 voxel) {
    return brick_at(voxel & ~(BRICK_SIDE - 1), slot_of(voxel), grid.region);
}

uint voxel_index(ivec3 voxel) {
    if (BRICKS) return slot_of(voxel) * BRICK_VOXELS + flatten(voxel & (BRICK_SIDE - 1), BRICK_SIDE);
    return voxel.x + box_end().x * (voxel.y + box_end().y * voxel.z);
}

ivec3 texel_of(ivec3 voxel) {
    return first_texel(home, COARSE) + voxel - home.first;
}

// Outside the box they read as the nearest inside, and where there is no brick as zeros, which mean dry.
vec4 fetch(sampler3D field, ivec3 voxel) {
    voxel = nearest_in_box(voxel);
    if (!BRICKS) return texelFetch(field, voxel, 0);
    int slot = slot_of(voxel);
    return slot < 0 ? vec4(0) : texelFetch(field, first_texel(slot, COARSE) + (voxel & (BRICK_SIDE - 1)), 0);
}
vec4 filtered(sampler3D field, vec3 place) {
    if (!BRICKS) return textureLod(field, place * grid.velocity_texel, 0);
    place.y = max(place.y, box_start().y + 0.5);
    ivec3 first = voxel_holding(place) & ~(BRICK_SIDE - 1);
    int slot = slot_of(first);
    vec3 texel = vec3(first_texel(max(slot, 0), COARSE)) + (place - vec3(first));
    return slot < 0 ? vec4(0) : textureLod(field, texel * grid.velocity_texel, 0);
}

// A thread's own voxel, after begin_voxel().
#define STORE(image, voxel, value)                                              \
    {                                                                           \
        vec4 stored = value;                                                    \
        STORE_VOXEL(image, home, COARSE, ((voxel)-home.first), stored, vec4(0)) \
    }

// As the latest classification left it. Where nothing is simulated is open air.
uint cell_of(ivec3 voxel) {
    return has_voxel(voxel) ? cell_at(slot_of(voxel), voxel & (BRICK_SIDE - 1)) : ALL_FACES;
}

// The closed faces of a voxel that have room for liquid on their other side too.
uint thin_walls(ivec3 voxel) {
    uint closed = SOLIDS ? ~cell_of(voxel) & ALL_FACES : 0, thin = 0;
    for (uint rest = closed == ALL_FACES ? 0 : closed; rest != 0; rest &= rest - 1) {
        ivec3 beyond = voxel + face_direction(findLSB(rest));
        if (in_liquid_box(beyond) && cell_of(beyond) != 0) thin |= 1u << findLSB(rest);
    }
    return thin;
}

bvec3 on_side(uint faces, bool high) {
    return notEqual(uvec3(faces >> int(high)) & uvec3(1, 4, 16), uvec3(0));
}

// Of a voxel of the home brick.
uint current_faces(ivec3 voxel) {
    return open_faces(home, voxel - home.first, home.near_solids);
}

// The three bits in the w of the particles' velocity field: whether any particle reaches each low face.
bvec3 reached_faces(vec4 gathered) {
    return notEqual(uvec3(gathered.w) & uvec3(1, 2, 4), uvec3(0));
}

vec4 rounded(vec4 value, ivec3 voxel, uint stream) {
    return dithered_half(value, hash(voxel, regions[grid.region].random + stream * 0x9e3779b9u));
}

// Three numbers from -1 to 1.
vec3 luck_of(uint bits) {
    return vec3(uvec3(bits) >> uvec3(0, 10, 20) & 1023u) / 511.5 - 1;
}

#endif
