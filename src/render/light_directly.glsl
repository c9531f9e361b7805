// The light of each lamp at each node of smoke, through all the smoke before it, and the soft light between its nodes.
#include "render/light_nodes.glsl"

#ifdef HAS_OCCLUDERS
#include "render/occluded_light.glsl"
#include "render/shared_exponent.glsl"

// A thread for each node, since lavapipe limits the turns of all of a thread's loops together.
const uint THREADS = 512;
#else
const uint THREADS = 128;
#endif
layout(local_size_x = THREADS) in;

BUFFER(1) restrict readonly buffer Glows {
    uvec2 glows[];
};
FIELD_OUT(0) raw_light;  // in w, whether it counts

shared vec4 soft_nodes[5 * 5 * 5];
#ifdef HAS_OCCLUDERS
shared vec3 sky_nodes[5 * 5 * 5];
#endif

// `place` is in those nodes. Missing ones have no weight. Only among occluders is the sky's light kept apart.
vec3 soft_light(vec3 place, out vec3 sky) {
    vec4 total = vec4(0);
    sky = vec3(0);
    [[unroll]] for (uint i = 0; i < 8; ++i) {
        vec3 weights = mix(1 - fract(place), fract(place), bvec3(unflatten(i, 2)));
        total += weights.x * weights.y * weights.z * soft_nodes[flatten(ivec3(place) + unflatten(i, 2), 5)];
#ifdef HAS_OCCLUDERS
        sky += weights.x * weights.y * weights.z * sky_nodes[flatten(ivec3(place) + unflatten(i, 2), 5)];
#endif
    }
    sky /= total.a;
    return total.rgb / total.a;
}

// Henyey and Greenstein's phase function, with a mean of 1.
vec2 phase(vec2 anisotropy, float cosine) {
    vec2 base = 1 + anisotropy * (anisotropy - 2 * cosine);
    return (1 - anisotropy * anisotropy) * inversesqrt(base) / base;
}

#ifdef HAS_SHADOW_MAP
BUFFER(2) restrict readonly buffer ShadowMaps {
    ShadowMap shadow_map;
};
SAMPLED(0) sampler2D shadow_depth;

bool is_in_shadow(vec3 point) {
    for (uint i = 0; i < shadow_map.cascade_count; ++i) {
        Cascade cascade = shadow_map.cascades[i];
        vec4 place =
            vec4(point, 1) * mat4(cascade.to_image[0], cascade.to_image[1], cascade.to_image[2], cascade.to_image[3]);
        place.xyz /= place.w;
        bool inside =
            place.w > 0 && all(greaterThanEqual(place.xy, cascade.part.xy)) && all(lessThan(place.xy, cascade.part.zw));
        if (inside) return (clamp(place.z, 0, 1) - textureLod(shadow_depth, place.xy, 0).x) * shadow_map.away > 0;
    }
    return false;
}

// From the corners of a tetrahedron in the node's cell, so that a shadow's edge does not show the cells.
float unshadowed_share(Tile tile, vec3 place, float spacing) {
    float share = 1;
    for (int i = 0; i < 4; ++i) {
        if (is_in_shadow(tile_to_world(tile, place + 0.3 * spacing * tetrahedron_corner(i)))) share -= 0.25;
    }
    return share;
}
#endif

vec4 light_node(Tile tile, ivec3 node) {
    const float SPACING = float(TILE_SIDE) / LIGHT_SIDE;
    vec3 place = node_place(node, LIGHT_SIDE), point = tile_to_world(tile, place);
    vec3 sky, light = soft_light(place / 4, sky);
    bool solid = BRASA_MEDIUM(tile.medium).threshold > 0;
    float albedo = mean_albedo(tile, place);
    vec4 normal = vec4(0);
    if (solid) {
        normal = solid_normal(tile, place);
        point += normal.w * normal.xyz;
        sky = brasa_ambient_light_on(normal.xyz);
    }
    vec3 view = point - BRASA_SETTINGS.eye;
    view *= inversesqrt(max(dot(view, view), 1e-20));
    // Neighbours get jitters far apart, so that the blur evens them out.
    uvec3 global = uvec3(LIGHT_SIDE * tile.place + node);
    float jitter = unit_random(global.x * 0xd1b54a33u + global.y * 0xabc98389u + global.z * 0x8cb92ba7u);
    float weight = solid && normal.w == 0 ? 1e-3 : 1;
#ifdef HAS_OCCLUDERS
    Cell cell = cell_around(tile, point, SPACING, jitter);
    if (cell.is_near && !solid) weight = describe_near_node(tile, place, cell);
    if (brasa_ambient_light() != vec3(0)) light += sky * open_sky(cell);
#else
    if (solid) light += sky;
#endif
    for (uint i = 0; i < brasa_lamp_count() + uint(solid); ++i) {
        BrasaIncoming lamp = brasa_lamp_at(min(i, BRASA_SCENE_LAMPS - 1), point);
        if (i == brasa_lamp_count()) {
            vec4 ray;
            lamp.light = distant_fire(point, normal.xyz, ray);
            lamp = BrasaIncoming(lamp.light, ray.xyz, ray.w, 0);
        } else if (solid) {
            lamp.light *= max(dot(normal.xyz, lamp.toward), 0);
        }
#ifdef HAS_SHADOW_MAP
        if (i == shadow_map.lamp) lamp.light *= unshadowed_share(tile, place, SPACING);
#endif
#ifdef HAS_OCCLUDERS
        if (i < brasa_lamp_count() && lamp.light != vec3(0)) lamp.light *= unoccluded_share(cell, lamp, i);
#endif
        float reach = lamp.light == vec3(0) ? 0 : lamp.reach;
        float depth = brasa_optical_depth(point, lamp.toward, reach,
                                          BrasaShadowSteps(min(0.6 + 0.5 * SPACING, 2), 1.35, 12), jitter);
        vec2 toward_eye = phase(BRASA_MEDIUM(tile.medium).anisotropy * vec2(1, 0.4), dot(view, lamp.toward));
        light += lamp.light * (solid ? exp(-depth) : dot(transmitted(albedo, depth), toward_eye));
    }
    // Dye is applied after the blur, which would smear it.
    if (BRASA_MEDIUM(tile.medium).dyed == 0) light *= BRASA_MEDIUM(tile.medium).albedo;
    return vec4(light, weight);
}

void main() {
    Tile tile = group_tile();
    if (!is_lit_anew(tile)) return;
    bool is_solid = BRASA_MEDIUM(tile.medium).threshold > 0;
    CHOOSE_MEDIA(BRASA_SETTINGS.is_exact != 0 || may_shade(index, tile) || (is_solid && is_near(index, tile)))
    find_tiles_around(tile, BRASA_HOLDS_SMOKE);
    uint thread = gl_LocalInvocationIndex;
    if (thread < 5 * 5 * 5) {
        uint index = index_around(unflatten(thread, 5), 4);
        soft_nodes[thread] = index == NOBODY ? vec4(0) : unpack_halves(glows[index]);
#ifdef HAS_OCCLUDERS
        sky_nodes[thread] = soft_nodes[thread].w * brasa_ambient_light();
        if (BRASA_SETTINGS.sky_lobe_count > 0 && index != NOBODY) {
            soft_nodes[thread].rgb = unpack_shared_exponent(glows[index].x);
            sky_nodes[thread] = unpack_shared_exponent(glows[index].y);
        }
        soft_nodes[thread].w = float(index != NOBODY);
#endif
    }
    barrier();
    for (uint i = thread; i < BLOCK * BLOCK * BLOCK; i += THREADS) {
        // In cubes of 4^3, whose rays stay close together.
        ivec3 node = block_corner() + 4 * unflatten(i / 64, 2) + unflatten(i % 64, 4);
        imageStore(raw_light, LIGHT_SIDE * brasa_atlas_tile(tile.entry) + node, nearest_half(light_node(tile, node)));
    }
}
