// Matt stone, lit by Brasa's fire and lamps. The pillars' shadows are the engine's own, and the smoke's are Brasa's.
#version 450
#include <brasa/trace.glsl>

#include "plan.h"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 colour;
layout(location = 3) in vec3 emitted;
layout(location = 0) out vec4 shown;

#ifndef VULKAN
layout(location = 0) uniform vec3 eye;
layout(location = 1) uniform vec4 fog;  // its colour, and its optical depth in a metre
#endif

float hash(vec2 cell) {
    return fract(43758.5 * sin(dot(cell, vec2(12.99, 78.23))));
}

float mottle(vec2 place) {
    vec2 cell = floor(place), blend = smoothstep(0, 1, place - cell);
    return mix(mix(hash(cell), hash(cell + vec2(1, 0)), blend.x), mix(hash(cell + vec2(0, 1)), hash(cell + 1), blend.x),
               blend.y);
}

vec3 albedo(vec3 facing) {
    bool level = abs(facing.y) > 0.9;
    vec2 place = level ? position.xz : vec2(position.x + position.z, position.y);
    vec2 block_size = level ? vec2(0.7) : vec2(0.6, 0.32), block = place / block_size;
    block.x += 0.5 * floor(block.y);
    vec2 to_joint = (0.5 - abs(fract(block) - 0.5)) * block_size;
    float masonry = mix(0.35, 0.75 + 0.35 * hash(floor(block)), smoothstep(0.003, 0.018, min(to_joint.x, to_joint.y)));
    return colour.rgb * mix(1, masonry, colour.a) * (0.75 + 0.2 * mottle(9 * place) + 0.15 * mottle(37 * place));
}

// How much of a light gets past the pillars, which are circles when seen from above.
float past_pillars(BrasaIncoming incoming) {
    float level = max(length(incoming.toward.xz), 1e-4), share = 1;
    vec2 way = incoming.toward.xz / level;
    for (int i = 0; i < PILLAR_COUNT; ++i) {
        vec2 to_pillar = vec2(PILLAR_X(i), PILLAR_Z(i)) - position.xz;
        float along = dot(to_pillar, way), blur = 0.01 + along * incoming.width;
        bool between = along > 0 && along < incoming.reach * level;
        if (between) share *= smoothstep(-blur, blur, length(to_pillar - along * way) - PILLAR_RADIUS);
    }
    return share;
}

vec3 received(BrasaIncoming incoming, vec3 facing) {
    return incoming.light * brasa_facing(incoming, facing) * past_pillars(incoming);
}

void main() {
    vec3 facing = normalize(normal), light = brasa_ambient_light();
    for (uint i = 0; i < brasa_fire_light_count(); ++i) light += received(brasa_fire_light_at(i, position), facing);
    for (uint i = 0; i < brasa_lamp_count(); ++i) {
        BrasaIncoming lamp = brasa_lamp_at(i, position);
        light += received(lamp, facing) * brasa_transmittance(position, lamp.toward, lamp.reach, 0.5);
    }
    shown = vec4(albedo(facing) * light + emitted, 1);
#ifndef VULKAN
    shown.rgb = mix(fog.rgb, shown.rgb, exp(-fog.a * distance(eye, position)));
#endif
}
