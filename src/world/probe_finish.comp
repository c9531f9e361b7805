#version 450
// Adds up each probe's shares, into memory that the host reads.
#include "world/probe.glsl"

layout(local_size_x = 64) in;

BUFFER(3) restrict writeonly buffer Results {
    ProbeSum results[];
};

void main() {
    uint probe = gl_GlobalInvocationID.x;
    if (probe >= args.count) return;
    ProbeSum total = NO_SUM;
    for (uint i = 0; i < PROBE_SHARES; ++i) total = join(total, shares[probe * PROBE_SHARES + i]);
    results[args.first_result + probe] = total;
}
