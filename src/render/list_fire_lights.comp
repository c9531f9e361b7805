#version 450
// Appends a light for each brick that glows, in a fixed order. One workgroup.
#include "render/medium.glsl"

layout(local_size_x_id = CONSTANT_WIDE_GROUP) in;

#include "grid/prefix_sum.glsl"

BUFFER(1) restrict buffer FireLights {
    uint light_count;
    FireLight fire_lights[];
};

// A brick dimmer than this, for each square metre of its side, lights nothing that shows.
const float FAINTEST = 2e-3;

bool brick_light(uint index, out FireLight light) {
    Brick brick = live_brick(index);
    vec3 power = vec3(0), moment = vec3(0);
    for (uint octant = 0; octant < 8; ++octant) {
        power += surveys[8 * brick.slot + octant].power;
        moment += surveys[8 * brick.slot + octant].moment;
    }
    float side = BRICK_SIDE * regions[brick.region].voxel_size;
    light = FireLight(world_position(brick, moment / max(sum(power), 1e-30)), 0.4 * side, power, brick.region);
    return sum(power) > FAINTEST * side * side && states[brick.slot].born_at >= regions[brick.region].born_at;
}

void main() {
    uint share = (live_header.count + gl_WorkGroupSize.x - 1) / gl_WorkGroupSize.x;
    uint first = gl_LocalInvocationIndex * share, end = min(first + share, live_header.count);
    uint earlier = light_count, own = 0, total;
    FireLight light;
    for (uint i = first; i < end; ++i) own += uint(brick_light(i, light));
    uint place = earlier + sum_before(own, total);
    for (uint i = first; i < end && place < MAX_FIRE_LIGHTS; ++i) {
        if (brick_light(i, light)) fire_lights[place++] = light;
    }
    if (gl_LocalInvocationIndex == 0) light_count = min(earlier + total, MAX_FIRE_LIGHTS);
}
