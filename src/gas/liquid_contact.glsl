// What a liquid does to the gas in and around it. A workgroup takes 8^3 voxels.
#define PASS_ARGS ContactArgs
#include "fluid/fluid.glsl"
#include "fluid/mapped.glsl"

layout(local_size_x = 8, local_size_y = 8, local_size_z = 4) in;

// In 1/s: how fast gas cools in a cold liquid, and warms over a hot one.
const float QUENCHING = 150, WARMING = 6;

// In thousands of kelvin above ambient: boiling water, and a liquid that is too hot to cool a flame.
const float BOILING = 0.08, SCALDING = 0.4;

vec3 in_liquid_space(vec3 world) {
    return unrotate(args.rotation, world - args.position) / args.scale;
}

// Its heat, how full it is, its surface's field, and its white water.
vec4 liquid_at(vec3 world) {
    return brasa_map_scalars_at(brasa_map_site(args.liquid, in_liquid_space(world)));
}

float share_inside(vec4 liquid) {
    return smoothstep(0.5, 0.9, liquid.z);
}

bool may_meet(Brick brick, int scale, ivec3 corner) {
    vec3 low, high, middle = in_liquid_space(world_position(brick, vec3(corner + 4) / scale));
    float reach = (7.0 / scale + 2) * regions[brick.region].voxel_size / args.scale;
    return regions[brick.region].also_meets == args.gases && regions[brick.region].rest == AWAKE &&
           !block_is_idle(brick, scale, corner) && brasa_gas_bounds(args.liquid, low, high) &&
           overlap(low, high, middle - reach, middle + reach);
}

// Takes the gas's heat and fuel where it is wet, and returns the steam that this makes.
float quench(inout vec4 gas, vec4 liquid, float seconds) {
    if (args.fuel_rate > 0 || liquid.x > SCALDING) return 0;
    float share = 1 - exp(-QUENCHING * min(liquid.y + 0.5 * liquid.w, 1) * seconds);
    float taken = share * max(gas.x - BOILING, 0);
    gas.xy -= vec2(taken, share * gas.y);
    return args.steam * taken;
}
