// For kernels that have a workgroup for each listed tile, and read from the tiles around it.
#include "render/medium_set.glsl"

#include "render/traced.glsl"

BUFFER(SLOT_TILE_LIST) restrict readonly buffer TileList {
    TileListHeader header;
    ivec4 listed[];
};
BUFFER(SLOT_TILE_HISTORIES) restrict buffer Histories {
    TileHistory histories[];
};

layout(constant_id = CONSTANT_OCCLUDERS) const bool OCCLUDERS = false;

// Of what a white surface shows of a distant fire. Physically a quarter, but the glow of the fire nearby comes on top.
const float FIRE_ON_SMOKE = 0.15;

struct Tile {
    ivec3 place;
    uint entry, medium, slot;
};

// Its entry is 0 past the end of the list.
Tile group_tile() {
    uint index = gl_WorkGroupID.y * TILE_ROW + gl_WorkGroupID.x;
    ivec4 item = index < header.count ? listed[index] : ivec4(0);
    return Tile(item.xyz, item.w, uint(item.w) >> 4 & 511u, uint(item.w) >> 13);
}

// Once spread_glow.comp has decided.
bool is_lit_anew(Tile tile) {
    return (tile.entry & BRASA_HOLDS_SMOKE) != 0 && histories[tile.slot].keeps_light == 0;
}

shared uint entries_around[27];

// Tiles that hold none of `contents` count as missing. Passes a barrier.
void find_tiles_around(Tile tile, uint contents) {
    if (gl_LocalInvocationIndex < 27) {
        uint entry = brasa_find_tile(tile.medium, tile.place + unflatten(gl_LocalInvocationIndex, 3) - 1);
        entries_around[gl_LocalInvocationIndex] = (entry & contents) != 0 ? entry : 0;
    }
    barrier();
}

// Where an item is in a buffer that has side^3 for each slot, or NOBODY. `item` may lie in a tile beside ours.
uint index_around(ivec3 item, int side) {
    uint entry = entries_around[flatten((item >> findLSB(side)) + 1, 3)];
    return entry == 0 ? NOBODY : (entry >> 13) * side * side * side + flatten(item & (side - 1), side);
}

// A tile's last nodes are the next tile's first. Where that tile is missing, the nodes before them stand in, so they
// move half way there: left where they are, they could lie in the shadow of smoke that ends in between.
vec3 node_place(ivec3 node, int side) {
    bvec3 missing = equal(uvec3(entries_around[14], entries_around[16], entries_around[22]), uvec3(0));
    return (vec3(node) + 0.5 * vec3(missing) * vec3(equal(node, ivec3(side - 1)))) * (TILE_SIDE / side);
}

uint end_light(uint medium) {
    return BRASA_MEDIUM(medium).first_light + BRASA_MEDIUM(medium).light_count;
}

// The light of the chosen media's balls of fire, on a surface or, with no normal, on smoke. They share one shadow ray,
// toward where most of it comes from, whose length is in w.
vec3 distant_fire(vec3 point, vec3 normal, out vec4 ray) {
    vec3 light = vec3(0);
    ray = vec4(0);
    BRASA_FOR_EACH_MEDIUM(medium) {
        for (uint i = BRASA_MEDIUM(medium).first_light; i < end_light(medium); ++i) {
            BrasaIncoming incoming = brasa_fire_light_at(i, point);
            if (normal != vec3(0)) incoming.light *= brasa_facing(incoming, normal);
            light += incoming.light;
            // Even smoke inside a ball has some smoke between it and the flames.
            ray += sum(incoming.light) *
                   vec4(incoming.toward, max(incoming.reach, 0.7 * brasa_scene.fire_lights[2 * i].w));
        }
    }
    ray = length(ray.xyz) > 1e-6 ? vec4(normalize(ray.xyz), ray.w / sum(light)) : vec4(0, 1, 0, 0);
    return light;
}

vec3 tile_to_world(Tile tile, vec3 place) {
    return medium_to_world(tile.medium, vec4(vec3(TILE_SIDE * tile.place) + place, 1));
}

bool is_near(uint medium, Tile tile) {
    vec3 low = vec3(BRASA_MEDIUM(medium).low), end = vec3(BRASA_MEDIUM(medium).end);
    vec3 voxel = brasa_to_voxels(medium, vec4(tile_to_world(tile, vec3(TILE_SIDE / 2)), 1));
    return distance(voxel, 0.5 * (low + end)) < BRASA_SETTINGS.near_radii * 0.5 * distance(low, end);
}

// Whether it may lie between the tile and a lamp.
bool may_shade(uint medium, Tile tile) {
    vec3 low = vec3(BRASA_MEDIUM(medium).low), end = vec3(BRASA_MEDIUM(medium).end);
    vec3 centre = tile_to_world(tile, vec3(TILE_SIDE / 2)), other = medium_to_world(medium, vec4(0.5 * (low + end), 1));
    float reach =
        distance(other, medium_to_world(medium, vec4(end, 1))) + distance(centre, tile_to_world(tile, vec3(-2)));
    bool shades = false;
    for (uint i = 0; i < brasa_lamp_count(); ++i) {
        BrasaIncoming lamp = brasa_lamp_at(i, centre);
        shades = shades ||
                 distance(other, centre + lamp.toward * clamp(dot(other - centre, lamp.toward), 0, lamp.reach)) < reach;
    }
    return shades;
}

// Over the channels, of the light that goes on into smoke.
float mean_albedo(Tile tile, vec3 place) {
    if (BRASA_MEDIUM(tile.medium).threshold > 0) return 0;
    return sum(BRASA_MEDIUM(tile.medium).dyed != 0 ? painted_at(tile.entry, place).rgb
                                                   : BRASA_MEDIUM(tile.medium).albedo) /
           3;
}

// Light that has scattered a few times gets further than the beam does, the more so in pale smoke (after Wrenninge et
// al. 2013). x is the beam, and y that light.
vec2 transmitted(float albedo, float depth) {
    float share = 0.1 + 0.5 * albedo;
    return vec2(1 - share, share) * exp(-vec2(1, mix(0.45, 0.16, albedo)) * min(depth, BRASA_DARK));
}

// For a solid: its outward normal near a place, and in w how far to go along that to be clear of its own shadow, in
// metres. All zeros where no surface is near.
vec4 solid_normal(Tile tile, vec3 place) {
    vec3 slope;
    for (int axis = 0; axis < 3; ++axis) {
        slope[axis] = brasa_fields_near(tile.medium, tile.place, tile.entry, place - vec3(unit(axis))).z -
                      brasa_fields_near(tile.medium, tile.place, tile.entry, place + vec3(unit(axis))).z;
    }
    if (dot(slope, slope) < 0.4) return vec4(0);
    vec3 normal = vec3(0);
    for (int axis = 0; axis < 3; ++axis) normal += slope[axis] * BRASA_MEDIUM(tile.medium).to_voxels[axis].xyz;
    float inside = 6 * textureLod(brasa_fields, brasa_field_place(tile.entry, place), 0).z / SOLID_EXTINCTION;
    return vec4(normalize(normal), (inside + 3) * BRASA_MEDIUM(tile.medium).voxel_size);
}
