#version 450
// Gathers a grid's scalars. One workgroup for each tile of each live brick.
#define BRASA_TRACE_ACCESS
#include "render/traced.glsl"

#define PASS_ARGS GatherArgs
#include "grid/voxels.glsl"

layout(local_size_x = 256) in;

#include "render/gather.glsl"

BUFFER(2) restrict readonly buffer MediaOfRegions { uint medium_of_region[]; };
SAMPLED(0) sampler3D scalars;

// Gas fades toward an open face, so that the box does not show: over this share of it, within these velocity voxels.
const float FADE_SHARE = 0.06, FADE_NARROWEST = 5, FADE_WIDEST = 32;

Brick brick;
ivec3 first;  // of the tile, in the brick's scalar voxels
vec3 fade_low, fade_end;
float fade_scale;

vec4 faded(vec4 gas, vec3 place) {
    float t = clamp(smallest(min(place - fade_low, fade_end - place)) * fade_scale, 0, 1);
    return vec4(gas.x, t * t * (3 - 2 * t), gas.zw);
}

vec4 source_voxel(ivec3 voxel) { return faded(load_voxel(scalars, brick, FINE, first + voxel), vec3(first + voxel) + 0.5); }
vec4 source_mean(ivec3 corner) { return faded(sample_own(scalars, brick, FINE, vec3(first + corner)), vec3(first + corner)); }

void main() {
    brick = group_brick();
    first = TILE_SIDE * unflatten(gl_WorkGroupID.x, FINE);
    uint medium = medium_of_region[brick.region];
    ivec3 low = max(brick.low * FINE - first, 0), end = min(brick.end * FINE - first, TILE_SIDE);
    if (medium == NOBODY || states[brick.slot].born_at < regions[brick.region].born_at || any(greaterThanEqual(low, end))) return;

    fade_low = mix(vec3(brick.low * FINE), vec3(-1e9), low_walls(brick));
    fade_end = mix(vec3(brick.end * FINE), vec3(1e9), high_walls(brick));
    fade_scale = 1 / (FINE * clamp(FADE_SHARE * smallest(vec3(brick.end - brick.low)), FADE_NARROWEST, FADE_WIDEST));
    uint slot = args.first_slot + brick.slot * FINE * FINE * FINE + gl_WorkGroupID.x;
    gather(medium, (brick.first * FINE + first) >> 4, slot, low, end);
}
