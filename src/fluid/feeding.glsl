// How a surface that burns feeds the gas over it.
#include "fluid/fluid.glsl"

// Fuel that nothing carries off stops gathering here.
const float MOST_FUEL = 2;

// In thousands of kelvin above the gas's ignition temperature, and 1/s.
const float PILOT_HEAT = 0.7, PILOT_RATE = 30;

// Adds `share` of `rate` fuel a second, and the heat to light that.
vec4 fed(uint region, vec4 gas, vec3 world, float share, float rate, float seconds) {
    // Tongues start from gaps in the feed, which drift upward.
    float noise = churning_noise(world / (3 * regions[region].voxel_size), gases[region].turbulence_drift).w;
    gas.y = max(gas.y, min(gas.y + (1 + clamp(2 * noise, -1, 1)) * share * rate * seconds, MOST_FUEL));
    gas.x = max(gas.x, mix(gases[region].ignition + PILOT_HEAT, gas.x, exp(-PILOT_RATE * share * seconds)));
    return gas;
}
