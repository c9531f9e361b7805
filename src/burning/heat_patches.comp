#version 450
// Heats, dries, burns and cools each patch by the gases of one grid.
#define FIRES_ACCESS
#include "burning/patches.glsl"
#include "fluid/mapped.glsl"

layout(local_size_x = PATCH_GROUP) in;

layout(push_constant) uniform Push {
    HeatArgs args;
};
BUFFER(SLOT_REGIONS) restrict readonly buffer Regions {
    Region regions[];
};

// In kelvin above the ignition temperature: where its own flames keep a patch, and the most that any flames heat it to.
const float BURNING_HEAT = 500, MOST_HEAT = 900;
const float BOILING_KELVIN = 373;

// Wet fuel takes this many times as long to dry as dry fuel does to heat up.
const float DRYING = 8;

bool meets(uint gas) {
    if (!brasa_map_holds(gas) || regions[gas].rest != AWAKE) return false;
    return args.pose.region == gas || args.pose.region == regions[gas].also_meets;
}

// From 0 to 1: how surely cold gas rushes past, which tears a flame off. It looks all round, or the lee would burn on.
float blast_at(uint gas, vec3 place) {
    float fastest = 0;
    for (int i = 0; i < 6; ++i) {
        vec3 way = vec3(unit(i / 2)) * float(i % 2 * 2 - 1);
        BrasaMapSite site = brasa_map_site(gas, place + 4 * brasa_map.gases[gas].voxel_size * way);
        if (site.tile < 0) continue;
        float cold = 1 - smoothstep(0.05, 0.25, brasa_map_scalars_at(site).x);
        fastest = max(fastest, cold * distance(brasa_map_velocity_at(site), args.velocity));
    }
    return smoothstep(0.7, 1, fastest / args.blow_out_speed);
}

void advance(inout PatchFire fire, uint gas, vec3 place, float gas_heat, bool is_simulated) {
    bool burns = fire.heat > args.ignition && fire.burnt < 1 && args.fuel > 0;
    float blast = fire.heat > 0.25 * args.ignition || fire.exposure > 0 ? blast_at(gas, place) : 0;
    float goal = min(gas_heat, args.ignition + MOST_HEAT);
    float pace = args.dt / args.heating_time, flame_heat = (1 - blast) * (args.ignition + BURNING_HEAT);
    bool is_exposed = fire.exposure > 0 && fire.burnt < 1;
    if ((burns || is_exposed) && is_simulated && flame_heat > goal) {
        pace *= burns ? 1 : max(fire.exposure, goal / flame_heat);
        goal = flame_heat;
    }
    if (fire.wet > 0) {
        fire.wet = max(fire.wet - pace * max(gas_heat, 0) / (DRYING * 1000), 0);
        goal = min(goal, max(BOILING_KELVIN - brasa_map.ambient_temperature, 0));
    }
    fire.heat = mix(goal, fire.heat, exp(-pace * (goal < fire.heat ? 1 + 5 * blast : 1)));
    if (burns) fire.burnt = min(fire.burnt + args.dt / args.fuel, 1);
    // Flames grow as it catches, and die down over the last third of its fuel.
    fire.flame =
        burns ? (1 - blast) * smoothstep(0, 150, fire.heat - args.ignition) * smoothstep(0, 0.33, 1 - fire.burnt) : 0;
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= lattice.patch_count) return;
    PatchFire fire = fires[index];
    vec3 position = patch_position(args.pose, index), normal = patch_normal(args.pose, index);
    for (uint gas = 0; gas < brasa_gas_count(); ++gas) {
        if (!meets(gas)) continue;
        vec3 place = position + brasa_map.gases[gas].voxel_size * normal;
        BrasaMapSite site = brasa_map_site(gas, place);
        float gas_heat = 1000 * brasa_map_scalars_at(site).x;
        if (fire.flame == 0 && fire.exposure == 0 && gas_heat > fire.heat) fire.gas = gas;
        if (fire.gas == gas) advance(fire, gas, place, gas_heat, site.tile >= 0);
    }
    fires[index] = fire;
}
