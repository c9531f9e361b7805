#version 450
// Adds to the glow, at 4^3 nodes of each tile of smoke, the other light that varies slowly: the sky's, and distant
// fire's. Among occluders the sky's light is kept apart, to be shaded at the finer nodes: as its share of the ambient
// light in w, or where it has lobes, as a second colour.
#include "render/tile_list.glsl"

#include "render/shared_exponent.glsl"

layout(local_size_x = TILE_CELLS) in;

BUFFER(1) restrict buffer Glows {
    uvec2 glows[];
};

const BrasaShadowSteps STEPPING = BrasaShadowSteps(4, 1.45, 32);

// Overhead, and three ways low over the horizon; with their weights.
const vec4 SKY[4] = {{0, 1, 0, 0.46}, {0, 0.34, 0.94, 0.18}, {0.814, 0.34, -0.47, 0.18}, {-0.814, 0.34, -0.47, 0.18}};

// Smoke that the sky cannot reach still gets this share of it, from the ground and by scattering.
const float SKY_FLOOR = 0.12;

shared vec3 far_parts[TILE_CELLS];

// The light of the media that are not chosen, at the tile's centre. It passes a barrier.
vec3 far_fires(Tile tile) {
    uint thread = gl_LocalInvocationIndex, count = BRASA_SETTINGS.medium_count;
    vec3 centre = tile_to_world(tile, vec3(TILE_SIDE / 2)), light = vec3(0);
    for (uint medium = thread; medium < count; medium += TILE_CELLS) {
        if ((chosen_media[medium >> 5] >> (medium & 31) & 1) != 0) continue;
        for (uint i = BRASA_MEDIUM(medium).first_light; i < end_light(medium); ++i)
            light += brasa_fire_light_at(i, centre).light;
    }
    far_parts[thread] = light;
    barrier();
    light = vec3(0);
    for (uint i = 0; i < min(count, TILE_CELLS); ++i) light += far_parts[i];
    return light;
}

void main() {
    Tile tile = group_tile();
    if (!is_lit_anew(tile)) return;
    uint index = tile.slot * TILE_CELLS + gl_LocalInvocationIndex;
    if (BRASA_MEDIUM(tile.medium).threshold > 0) {
        // These nodes are too far apart to follow a solid's surface, so light_directly.comp does it all.
        glows[index] = pack_halves(vec4(0, 0, 0, OCCLUDERS ? 0 : 1));
        return;
    }
    CHOOSE_MEDIA(is_near(index, tile))
    find_tiles_around(tile, BRASA_HOLDS_SMOKE);
    vec3 place = node_place(unflatten(gl_LocalInvocationIndex, 4), 4), point = tile_to_world(tile, place);
    float albedo = mean_albedo(tile, place);
    vec4 ray;
    vec3 fire = FIRE_ON_SMOKE * (distant_fire(point, vec3(0), ray) + far_fires(tile)),
         light = unpack_halves(glows[index]).rgb;
    light += SKY_FLOOR * brasa_ambient_light();
    vec3 even = BRASA_SETTINGS.even_light, from_lobes = vec3(0);
    uint last_even = even == vec3(0) ? 0 : 4, lobes = BRASA_SETTINGS.sky_lobe_count;
    float sky = 0;
    for (uint i = 0; i <= last_even + lobes; ++i) {
        uint lobe = i - last_even - 1;
        if (i > 0) ray = vec4(i <= last_even ? SKY[i - 1].xyz : brasa_scene.sky_lobes[lobe].toward, 1e30);
        vec2 passed = transmitted(albedo, 0.6 * brasa_optical_depth(point, ray.xyz, ray.w, STEPPING, 0.5));
        if (i > last_even) {
            from_lobes += brasa_scene.sky_lobes[lobe].light * ((1 - SKY_FLOOR) * (passed.x + passed.y));
        } else if (OCCLUDERS && i > 0) {
            sky += (1 - SKY_FLOOR) * SKY[i - 1].w * (passed.x + passed.y);
        } else {
            light += (i == 0 ? fire : even * ((1 - SKY_FLOOR) * SKY[i - 1].w)) * (passed.x + passed.y);
        }
    }
    if (OCCLUDERS && lobes > 0) {
        glows[index] = uvec2(pack_shared_exponent(light), pack_shared_exponent(sky * even + from_lobes));
    } else {
        glows[index] = pack_halves(vec4(light + from_lobes, OCCLUDERS ? sky : 1));
    }
}
