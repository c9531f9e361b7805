// What the liquid kernels share. A liquid is a dense box, so voxels are counted from the box's corner.
#ifndef BRASA_LIQUID_GLSL
#define BRASA_LIQUID_GLSL

#include "gpu/prelude.glsl"
#include "liquid/liquid_data.h"

#define PASS_ARGS LiquidArgs
#include "grid/cells.glsl"

ivec3 box_size() {
    return regions[args.region].box_end;
}
bool in_liquid_box(ivec3 voxel) {
    return within(voxel, ivec3(0), box_size());
}

// For kernels with a workgroup of 256 for each 8 x 8 x 4 voxels of a brick.
ivec3 thread_voxel(Brick brick) {
    return brick.first + ivec3(8, 8, 4) * unflatten(gl_WorkGroupID.x, 2) + unflatten(gl_LocalInvocationIndex, 8);
}

uint voxel_index(ivec3 voxel) {
    return voxel.x + box_size().x * (voxel.y + box_size().y * voxel.z);
}

// A voxel outside the box reads as the nearest inside.
vec4 fetch(sampler3D field, ivec3 voxel) {
    return texelFetch(field, clamp(voxel, ivec3(0), box_size() - 1), 0);
}
vec4 filtered(sampler3D field, vec3 place) {
    return textureLod(field, place * grid.velocity_texel, 0);
}

// As the latest classification left it. Outside the box is open air.
uint cell_of(ivec3 voxel) {
    return in_liquid_box(voxel) ? cell_at(find_brick(args.region, voxel), voxel & (BRICK_SIDE - 1)) : ALL_FACES;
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

uint current_faces(Brick brick, ivec3 voxel) {
    return open_faces(brick, voxel - brick.first, brick.near_solids);
}

// The three bits in the w of the particles' velocity field: whether any particle reaches each low face.
bvec3 reached_faces(vec4 gathered) {
    return notEqual(uvec3(gathered.w) & uvec3(1, 2, 4), uvec3(0));
}

vec4 rounded(vec4 value, ivec3 voxel, uint stream) {
    return dithered_half(value, hash(voxel, regions[args.region].random + stream * 0x9e3779b9u));
}

#endif
