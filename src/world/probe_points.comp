#version 450
// One thread for each point.
#include "world/probe.glsl"

layout(local_size_x = 64) in;

void main() {
    uint probe = gl_GlobalInvocationID.x;
    if (probe >= args.point_count) return;
    ProbeShape shape = shapes[probe];
    ProbeSum total = shares[probe * PROBE_SHARES];
    for (uint gas = shape.first_region; gas < min(shape.end_region, brasa_gas_count()); ++gas) {
        BrasaMapSite site = brasa_map_site(gas, shape.centre);
        if (site.tile < 0 || !reads(shape, gas)) continue;
        total.scalars += brasa_map_scalars_at(site);
        total.flow += vec4(brasa_map_velocity_at(site), 1);
    }
    shares[probe * PROBE_SHARES] = total;
}
