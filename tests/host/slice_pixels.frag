#version 450
#include "slice.glsl"
// Only to show that the two can share a shader.
#include <brasa/trace.glsl>

layout(location = 0) flat in vec4 low;
layout(location = 1) flat in vec4 high;
layout(location = 0) out vec4 pixel;

void main() {
    vec3 position = slice.corner + floor(gl_FragCoord.x) * slice.across + floor(gl_FragCoord.y) * slice.down;
    BrasaGasSample gas = brasa_gas_at(slice.gas, position);
    vec4 flow = vec4(brasa_velocity_at(slice.gas, position), brasa_is_simulated(slice.gas, position));
    pixel = vec4[4](vec4(gas.temperature, gas.fuel, gas.smoke, gas.flame), flow, low, high)[slice.shown];
}
