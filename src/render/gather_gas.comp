#version 450
// Gathers a grid's scalars. One workgroup for each tile of each live brick.
#define BRASA_TRACE_ACCESS
#include "render/traced.glsl"

#define PASS_ARGS GatherArgs
#include "render/shutter.glsl"

layout(local_size_x = 256) in;

#define HAS_LIQUID LIQUID
#include "render/gather.glsl"

SAMPLED(0) sampler3D scalars;

// Gas fades toward an open face, so that the box does not show: over this share of it, within these voxels of its def.
const float FADE_SHARE = 0.06, FADE_NARROWEST = 5, FADE_WIDEST = 32;

Brick brick;
ivec3 first;            // of the tile, in the brick's scalar voxels
shared vec3 fades[18];  // along each axis, from the border

float fade_at(ivec3 voxel) {
    return min(min(fades[voxel.x + 1].x, fades[voxel.y + 1].y), fades[voxel.z + 1].z);
}

vec4 source_voxel(ivec3 voxel) {
    vec4 gas = is_carried(brick) ? blurred_scalars(scalars, brick, vec3(first + voxel) + 0.5)
                                 : load_voxel(scalars, brick, FINE, first + voxel);
    if (LIQUID) return vec4(load_voxel(velocity, brick, COARSE, first + voxel).w, gas.xzw);
    return vec4(gas.x, fade_at(voxel), gas.zw);
}

vec4 source_mean(ivec3 corner) {
    vec4 gas = is_carried(brick) ? blurred_scalars(scalars, brick, vec3(first + corner))
                                 : sample_own(scalars, brick, FINE, vec3(first + corner));
    if (LIQUID) return vec4(0, gas.xzw);
    return vec4(gas.x, 0.5 * (fade_at(corner - 1) + fade_at(corner)), gas.zw);
}

vec3 fade_along_axes(vec3 place, float scale) {
    if (scale == 0) return vec3(1);
    vec3 below = mix(place - vec3(brick.low * FINE), vec3(1e9), low_walls(brick));
    vec3 above = mix(vec3(brick.end * FINE) - place, vec3(1e9), high_walls(brick));
    float coarseness = regions[brick.region].coarseness;
    float width = clamp(FADE_SHARE * smallest(vec3(brick.end - brick.low)), FADE_NARROWEST / coarseness,
                        FADE_WIDEST / coarseness);
    return smoothstep(0, scale * FINE * width, min(below, above));
}

shared bool has_any_gas;

// A brick's peaks leave out the tile's border. Eight voxels to a fetch, a look at all costs far less than copying them.
bool is_clear() {
    if (!BRICKS || is_carried(brick) || args.keeps_empty != 0 || FINE == 1 ||
        states[brick.slot].peaks[flatten(first / (8 * FINE), 2)] != 0)
        return false;
    if (gl_LocalInvocationIndex == 0) has_any_gas = false;
    barrier();
    [[unroll]] for (uint i = 0; i < 3; ++i) {
        vec3 corner = vec3(first + 2 * unflatten(min(256 * i + gl_LocalInvocationIndex, 9 * 9 * 9 - 1), 9));
        if (sample_own(scalars, brick, FINE, corner) != vec4(0)) has_any_gas = true;
    }
    barrier();
    return !has_any_gas;
}

void main() {
    brick = group_brick();
    first = TILE_SIDE * unflatten(gl_WorkGroupID.x, FINE);
    uint medium = medium_of_region[brick.region];
    ivec3 low = max(brick.low * FINE - first, 0), end = min(brick.end * FINE - first, TILE_SIDE);
    if (medium == NOBODY || BRASA_MEDIUM(medium).is_hidden != 0 ||
        states[brick.slot].born_at < regions[brick.region].born_at || any(greaterThanEqual(low, end)))
        return;
    if (is_clear()) return;

    // gather() passes a barrier first.
    if (is_carried(brick)) gather_neighbours(brick);
    if (gl_LocalInvocationIndex < 18)
        fades[gl_LocalInvocationIndex] =
            fade_along_axes(vec3(first) + gl_LocalInvocationIndex - 0.5, BRASA_MEDIUM(medium).edge_fade);
    uint slot = args.first_slot + brick.slot * FINE * FINE * FINE + gl_WorkGroupID.x;
    gather(medium, (brick.first * FINE + first) >> 4, slot, low, end);
}
