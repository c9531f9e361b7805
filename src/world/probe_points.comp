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
        if (!reads(shape, gas)) continue;
        ProbedSpace space = space_of(shape, gas);
        BrasaMapSite site = brasa_map_site(gas, centre_in(space, shape));
        if (site.tile < 0) continue;
        total.scalars += brasa_map_scalars_at(site);
        total.flow += flow_from(space, vec4(brasa_map_velocity_at(site), 1));
    }
    shares[probe * PROBE_SHARES] = total;
}
