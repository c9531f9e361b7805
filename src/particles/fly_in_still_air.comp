#version 450
#include "particles/particles.glsl"

// Its velocity and temperature.
vec4 air_at(vec3 position) {
    return vec4(0, 0, 0, system.ambient_temperature);
}

#include "particles/flight.glsl"
