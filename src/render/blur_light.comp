#version 450
// Blurs the light across tiles, and writes it with the nodes that a tile shares with the next. The blur does not
// cross an occluder.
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
    if (OCCLUDERS && node.a < 0) node.a = 1;
    return vec4(node.rgb * node.a, node.a);
}

// The bits that NEAR_OCCLUDER describes, or 0.
uint surroundings(int index) {
    return OCCLUDERS ? max(nodes[index].y >> 16, NEAR_OCCLUDER) - NEAR_OCCLUDER : 0;
}

// A node's own value, and those on each side of it along an axis.
vec4 blend(int index, int axis, vec4 before, vec4 own, vec4 after) {
    uint cuts = surroundings(index) >> axis;
    return own + side_weight * (((cuts & 1) == 0 ? before : vec4(0)) + ((cuts & 8) == 0 ? after : vec4(0)));
}

vec4 row(int index) {
    return blend(index, 0, weighted(index - 1), weighted(index), weighted(index + 1));
}
vec4 sheet(int index) {
    return blend(index, 1, row(index - LOADED), row(index), row(index + LOADED));
}

float claim_of(int index) {
    uint claim = surroundings(index) >> 6;
    return claim == 0 ? 0 : exp2(float(claim) / 4 - 32);
}

// Smoke that touches a solid blends nodes from both sides of its surface. So a node with a far weaker claim than those
// across the surface takes their light.
vec3 filled(int index, vec3 own) {
    vec4 total = vec4(0);
    float strongest = 0;
    [[dont_unroll]] for (uint i = 0; i < 27; ++i) {
        ivec3 way = unflatten(i, 3) - 1;
        int other = index + flatten(way, LOADED);
        uint down = uint(flatten(max(-way, 0), 2)), up = uint(flatten(max(way, 0), 2));
        bool is_across = ((surroundings(index) & (down | up << 3)) | (surroundings(other) & (up | down << 3))) != 0;
        float claim = is_across ? claim_of(other) : 0;
        total += claim * exp2(-sum(vec3(abs(way)))) * weighted(other);
        strongest = max(strongest, claim);
    }
    return strongest > 0 ? mix(total.rgb / total.a, own, smoothstep(0.05, 0.4, claim_of(index) / strongest)) : own;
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
        int own = index;
        index += LOADED * LOADED;
        vec4 above = sheet(index), total = blend(own, 2, below, level, above);
        below = level;
        level = above;
        ivec3 place = block_corner() + node;
        // A block's last nodes are the next block's first.
        if (any(notEqual(place, mix(place, ivec3(LIGHT_SIDE), equal(node, ivec3(BLOCK)))))) continue;
        ivec3 texel = (LIGHT_SIDE + 1) * brasa_atlas_tile(tile.entry) + place;
        vec4 light = vec4(total.rgb / total.a, 1);
        if (surroundings(own) != 0) light.rgb = filled(own, light.rgb);
        if (BRASA_MEDIUM(tile.medium).dyed != 0) light *= imageLoad(light_atlas, texel);
        imageStore(light_atlas, texel, nearest_half(light));
    }
}
