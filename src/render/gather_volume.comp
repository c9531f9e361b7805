#version 450
// Gathers a batch of a volume's tiles. One workgroup for each.
#define BRASA_TRACE_ACCESS
#include "render/traced.glsl"

layout(local_size_x = 256) in;
layout(push_constant) uniform Push {
    GatherArgs args;
};

#define HAS_LIQUID (BRASA_MEDIUM(args.medium).cloud >= 0)
#include "render/gather.glsl"

struct VolumeTile {
    ivec4 place;
    uvec2 texels[TILE_TEXELS];
};
BUFFER(2) restrict readonly buffer Batch {
    VolumeTile tiles[];
};

vec4 source_voxel(ivec3 voxel) {
    uvec2 bits = tiles[gl_WorkGroupID.x].texels[flatten(voxel + 1, 18)];
    vec4 gas = vec4(unpackHalf2x16(bits.x).x, 1, unpackHalf2x16(bits.y));
    // A simulated liquid fills up over 4 voxels, not 6, and its shading counts on that slope.
    if (HAS_LIQUID) gas.xz = vec2(0, smoothstep(1.0 / 6, 5.0 / 6, gas.z));
    return gas;
}

vec4 source_mean(ivec3 corner) {
    vec4 total = vec4(0);
    [[unroll]] for (uint i = 0; i < 8; ++i)
        total += source_voxel(corner - unflatten(i, 2));
    return total / 8;
}

void main() {
    gather(args.medium, tiles[gl_WorkGroupID.x].place.xyz, args.first_slot + gl_WorkGroupID.x, ivec3(0),
           ivec3(TILE_SIDE));
}
