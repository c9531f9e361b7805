// Part of trace.glsl: its bindings, and the way from a place to the tile that holds it.
#ifndef BRASA_TRACE_TILES_GLSL
#define BRASA_TRACE_TILES_GLSL

#include "trace_data.glsl"

#ifndef BRASA_TRACE_SET
#define BRASA_TRACE_SET 0
#endif
#ifndef BRASA_TRACE_BINDING
#define BRASA_TRACE_BINDING 0
#endif
#ifndef BRASA_TRACE_IMAGE_BINDING
#define BRASA_TRACE_IMAGE_BINDING (BRASA_TRACE_BINDING + 2)
#endif
#ifndef BRASA_TRACE_ACCESS
#define BRASA_TRACE_ACCESS readonly
#endif
#ifdef VULKAN
#define BRASA_TRACE_AT(slot) set = BRASA_TRACE_SET, binding = slot
#else
#define BRASA_TRACE_AT(slot) binding = slot
#endif

layout(std430, BRASA_TRACE_AT(BRASA_TRACE_BINDING)) restrict BRASA_TRACE_ACCESS buffer BrasaSceneBuffer {
    BrasaScene brasa_scene;
    uvec4 brasa_glow_tables[];  // as halves: a colour, and the change to the next
};
layout(std430, BRASA_TRACE_AT(BRASA_TRACE_BINDING + 1)) restrict BRASA_TRACE_ACCESS buffer BrasaTileBuffer {
    uint brasa_cubes[BRASA_CUBE_WORDS];
    ivec4 brasa_tiles[];  // open addressing: a tile's place, and its entry
};
// 16^3 voxels a tile, and a border. Each holds its place in the glow table, its fade toward open faces, its optical
// depth (under 0 outside a solid), and its flame, in edges if it has a skin. A liquid holds its foam, a drop, the
// optical depth of its bubbles, cloud and mist, and how full the voxel is.
layout(BRASA_TRACE_AT(BRASA_TRACE_IMAGE_BINDING)) uniform sampler3D brasa_fields;
// The light that smoke scatters, its colour included, at the corners of light_side^3 cells. Alpha scales the glow of
// hot smoke.
layout(BRASA_TRACE_AT(BRASA_TRACE_IMAGE_BINDING + 1)) uniform sampler3D brasa_light;
// Emission and optical depth over one voxel's length: 4^3 means a tile, and a border.
layout(BRASA_TRACE_AT(BRASA_TRACE_IMAGE_BINDING + 2)) uniform sampler3D brasa_shadow;

#define BRASA_SETTINGS brasa_scene.settings
#define BRASA_MEDIUM(index) brasa_scene.media[index]

// Heads a loop over the media that a ray may meet.
#ifndef BRASA_FOR_EACH_MEDIUM
#define BRASA_FOR_EACH_MEDIUM(medium) for (uint medium = 0; medium < BRASA_SETTINGS.medium_count; ++medium)
#endif

// The top bits are the good ones.
uint brasa_tile_hash(uint medium, ivec3 tile) {
    uint h =
        uint(tile.x) * 0xd1b54a33u + uint(tile.y) * 0xabc98389u + uint(tile.z) * 0x8cb92ba7u + medium * 0x9e3779b9u;
    return (h ^ (h >> 15)) * 0x85ebca6bu;
}

uint brasa_cube_bit(uint medium, ivec3 tile) {
    return brasa_tile_hash(medium, tile >> 3) >> 16;
}

// A tile's entry, or 0 where there is nothing.
uint brasa_find_tile(uint medium, ivec3 tile) {
    medium = BRASA_MEDIUM(medium).tiles_of;
    uint bits = BRASA_SETTINGS.table_bits, probe = brasa_tile_hash(medium, tile) >> (32 - bits);
    ivec4 found = brasa_tiles[probe];
    while (found.w != 0 && (found.xyz != tile || (uint(found.w) >> 4 & 511u) != medium)) {
        found = brasa_tiles[++probe & ((1u << bits) - 1)];
    }
    return uint(found.w);
}

// The side, in voxels, of a cube around a tile that is all as the tile is: wider where all is empty.
float brasa_even_side(uint medium, ivec3 tile, uint entry) {
    if (entry != 0) return 16;
    uint bit = brasa_cube_bit(BRASA_MEDIUM(medium).tiles_of, tile);
    return (brasa_cubes[bit >> 5] >> (bit & 31u) & 1u) != 0 ? 16 : 128;
}

ivec3 brasa_tile_of(vec3 voxel) {
    return ivec3(floor(voxel)) >> 4;
}

ivec3 brasa_atlas_tile(uint entry) {
    uint slot = entry >> 13, bits = BRASA_SETTINGS.atlas_bits, mask = (1u << bits) - 1;
    return ivec3(slot & mask, slot >> bits & mask, slot >> 2 * bits);
}

// `place` is in voxels from the tile's corner.
vec3 brasa_field_place(uint entry, vec3 place) {
    return (vec3(brasa_atlas_tile(entry) * 18 + 1) + place) * BRASA_SETTINGS.field_texel;
}

vec3 brasa_light_place(uint entry, vec3 place) {
    float side = float(BRASA_SETTINGS.light_side);
    return (vec3(brasa_atlas_tile(entry)) * (side + 1) + 0.5 + place * (side / 16)) * BRASA_SETTINGS.light_texel;
}

vec3 brasa_shadow_place(uint entry, vec3 place) {
    return (vec3(brasa_atlas_tile(entry) * 6 + 1) + place / 4) * BRASA_SETTINGS.shadow_texel;
}

// w is 1 for a point, and 0 for a direction.
vec3 brasa_to_voxels(uint medium, vec4 world) {
    return vec3(dot(BRASA_MEDIUM(medium).to_voxels[0], world), dot(BRASA_MEDIUM(medium).to_voxels[1], world),
                dot(BRASA_MEDIUM(medium).to_voxels[2], world));
}

// A ray in a medium's voxels. Distances along it stay in metres.
struct BrasaRay {
    vec3 origin, direction, inverse;
};

BrasaRay brasa_ray_in(uint medium, vec3 origin, vec3 direction) {
    vec3 own = brasa_to_voxels(medium, vec4(direction, 0));
    return BrasaRay(brasa_to_voxels(medium, vec4(origin, 1)), own,
                    1 / mix(own, vec3(1e-12), lessThan(abs(own), vec3(1e-12))));
}

// Where a ray enters and leaves a medium's box, within 0 to `furthest`. x is not under y if it misses.
vec2 brasa_span(uint medium, BrasaRay ray, float furthest) {
    ivec3 low = BRASA_MEDIUM(medium).low, end = BRASA_MEDIUM(medium).end;
    vec3 a = (vec3(low) - ray.origin) * ray.inverse, b = (vec3(end) - ray.origin) * ray.inverse;
    vec3 near = min(a, b), far = max(a, b);
    // A ray with a NaN, or beyond what floats can step through, meets nothing. It would otherwise never end.
    float pace = dot(ray.direction, ray.direction);
    bool usable = low.x < end.x && pace > 1e-24 && pace < 1e24 && dot(ray.origin, ray.origin) < 1e24;
    return vec2(max(max(near.x, near.y), max(near.z, 0)), usable ? min(min(far.x, far.y), min(far.z, furthest)) : 0);
}

// Where a ray leaves the aligned cube of `side` that holds `voxel`.
float brasa_cube_exit(BrasaRay ray, vec3 voxel, float side) {
    vec3 far = ((floor(voxel / side) + step(0, ray.inverse)) * side - ray.origin) * ray.inverse;
    return min(far.x, min(far.y, far.z));
}

#endif
