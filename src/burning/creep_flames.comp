#version 450
// Finds the patches that a flame beside them shines on. That takes fire sideways, downward and round corners, where no
// hot gas goes. It reads only patches that have flames, and writes only those that have none.
#define FIRES_ACCESS
#include "burning/patches.glsl"

layout(local_size_x = PATCH_GROUP) in;

layout(push_constant) uniform Push {
    HeatArgs args;
};

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= lattice.patch_count || fires[index].flame > 0) return;
    // Taller flames reach further. Where patches are wider than that, the next one is reached, and warms more slowly.
    float wanted = args.pose.fuel_rate * args.heating_time / (3 * largest(args.pose.scale));
    float reach = max(wanted, 1.5 * lattice.cell), exposure = 0;
    vec3 position = patches[index].position, normal = patches[index].normal;
    vec3 across = normalize(cross(normal, abs(normal.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0)));
    for (uint i = 0; i < 12; ++i) {
        // A sunflower's spiral, turned anew for each patch so that fronts are ragged.
        float angle = 2.4 * i + 2 * PI * unit_random(scramble(index));
        vec3 way = cos(angle) * across + sin(angle) * cross(normal, across);
        vec3 place = position + reach * sqrt((i + 1) / 12.0) * way - 0.5 * lattice.cell * normal;
        uint other = patch_in(ivec3(floor((place - lattice.low) / lattice.cell)));
        if (fires[other].flame < 0.25 || distance(patches[other].position, position) > reach + lattice.cell) continue;
        exposure = wanted / reach;
        fires[index].gas = fires[other].gas;
    }
    fires[index].exposure = exposure;
}
