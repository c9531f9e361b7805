#version 450
// Blurs the light across tiles, and writes it with the nodes that a tile shares with the next.
#include "render/light_nodes.glsl"

layout(local_size_x = 256) in;

// Never 0, so that a node in a missing tile still gets its neighbour's light.
layout(push_constant) uniform Push {
    float side_weight;
};
SAMPLED(0) sampler3D raw_light;
layout(binding = SLOT_IMAGE, rgba16f) uniform restrict image3D light_atlas;

const int LOADED = BLOCK + 3, WRITTEN = BLOCK + 1;
shared uvec2 nodes[11 * 11 * 11];

vec4 weighted(int index) {
    vec4 node = unpack_halves(nodes[index]);
    return vec4(node.rgb * node.a, node.a);
}

vec4 row(int index) {
    return weighted(index) + side_weight * (weighted(index - 1) + weighted(index + 1));
}
vec4 sheet(int index) {
    return row(index) + side_weight * (row(index - LOADED) + row(index + LOADED));
}

void main() {
    Tile tile = group_tile();
    if ((tile.entry & BRASA_HOLDS_SMOKE) == 0) return;
    find_tiles_around(tile, BRASA_HOLDS_SMOKE);
    for (uint i = gl_LocalInvocationIndex; i < LOADED * LOADED * LOADED; i += 256) {
        ivec3 node = block_corner() + unflatten(i, LOADED) - 1;
        uint entry = entries_around[flatten((node + LIGHT_SIDE) / LIGHT_SIDE, 3)];
        vec4 value = texelFetch(raw_light, LIGHT_SIDE * brasa_atlas_tile(entry) + (node & (LIGHT_SIDE - 1)), 0);
        nodes[i] = entry == 0 ? uvec2(0) : uvec2(packHalf2x16(value.xy), packHalf2x16(value.zw));
    }
    barrier();

    // A thread takes three nodes of a column, which share their sheets.
    const int RUNS = (WRITTEN + 2) / 3;
    uint thread = gl_LocalInvocationIndex;
    if (thread >= WRITTEN * WRITTEN * RUNS) return;
    ivec3 node = unflatten(thread, WRITTEN) * ivec3(1, 1, 3);
    int index = flatten(node + 1, LOADED);
    vec4 below = sheet(index - LOADED * LOADED), level = sheet(index);
    for (int end = min(node.z + 3, WRITTEN); node.z < end; ++node.z) {
        index += LOADED * LOADED;
        vec4 above = sheet(index), total = level + side_weight * (below + above);
        below = level;
        level = above;
        ivec3 place = block_corner() + node;
        // A block's last nodes are the next block's first.
        if (any(notEqual(place, mix(place, ivec3(LIGHT_SIDE), equal(node, ivec3(BLOCK)))))) continue;
        ivec3 texel = (LIGHT_SIDE + 1) * brasa_atlas_tile(tile.entry) + place;
        vec4 light = vec4(total.rgb / total.a, 1);
        if (BRASA_MEDIUM(tile.medium).dyed != 0) light *= imageLoad(light_atlas, texel);
        imageStore(light_atlas, texel, nearest_half(light));
    }
}
