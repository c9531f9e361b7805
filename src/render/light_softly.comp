#version 450
// Adds to the glow, at 4^3 nodes of each tile of smoke, the other light that varies slowly: the sky's, and distant fire's.
#include "render/tile_list.glsl"

layout(local_size_x = TILE_CELLS) in;

BUFFER(1) restrict buffer Glows { uvec2 glows[]; };

const BrasaGait GAIT = BrasaGait(4, 1.45, 32);

// Overhead, and three ways low over the horizon; with their weights.
const vec4 SKY[4] = {{0, 1, 0, 0.46}, {0, 0.34, 0.94, 0.18}, {0.814, 0.34, -0.47, 0.18}, {-0.814, 0.34, -0.47, 0.18}};

// Smoke that the sky cannot reach still gets this share of it, from the ground and by scattering.
const float SKY_FLOOR = 0.12;

// Of what a white surface shows. Physically a quarter, but the glow of the fire nearby comes on top.
const float SMOKE_SHARE = 0.15;

// All the balls share one shadow ray, toward where most of their light comes from.
vec3 distant_fire(vec3 point, out vec4 ray) {
    vec3 light = vec3(0);
    ray = vec4(0);
    for (uint i = 0; i < brasa_fire_light_count(); ++i) {
        BrasaIncoming incoming = brasa_fire_light_at(i, point);
        light += incoming.light;
        // Even smoke inside a ball has some smoke between it and the flames.
        ray += sum(incoming.light) * vec4(incoming.toward, max(incoming.reach, 0.7 * brasa_scene.fire_lights[i].radius));
    }
    ray = length(ray.xyz) > 1e-6 ? vec4(normalize(ray.xyz), ray.w / sum(light)) : vec4(0, 1, 0, 0);
    return SMOKE_SHARE * light;
}

void main() {
    Tile tile = group_tile();
    if ((tile.entry & BRASA_HOLDS_SMOKE) == 0) return;
    uint index = tile.slot * TILE_CELLS + gl_LocalInvocationIndex;
    vec3 place = vec3(4 * unflatten(gl_LocalInvocationIndex, 4)), point = tile_to_world(tile, place);
    vec4 ray;
    vec3 fire = distant_fire(point, ray), light = unpack_halves(glows[index]).rgb;
    if (BRASA_MEDIUM(tile.medium).threshold > 0) {
        // A solid's nodes are too far apart to follow its surface, so light_directly.comp gives it the sky.
        glows[index] = pack_halves(vec4(2 * fire, 1));
        return;
    }
    light += SKY_FLOOR * brasa_ambient_light();
    for (uint i = 0; i <= (brasa_ambient_light() == vec3(0) ? 0 : 4); ++i) {
        if (i > 0) ray = vec4(SKY[i - 1].xyz, 1e30);
        vec2 passed = transmitted(tile.medium, 0.6 * brasa_optical_depth(point, ray.xyz, ray.w, GAIT, 0.5));
        light += (i == 0 ? fire : brasa_ambient_light() * ((1 - SKY_FLOOR) * SKY[i - 1].w)) * (passed.x + passed.y);
    }
    glows[index] = pack_halves(vec4(light, 1));
}
