#version 450
#include "particles/particles.glsl"
#include "fluid/mapped.glsl"

// Its velocity and temperature.
vec4 air_at(vec3 position) {
    BrasaMapSite site = brasa_map_site(system.gas, position);
    if (site.tile < 0) return vec4(brasa_map.gases[system.gas].wind.xyz, system.ambient_temperature);
    return vec4(brasa_map_velocity_at(site), system.ambient_temperature + 1000 * brasa_map_scalars_at(site).x);
}

#include "particles/flight.glsl"
