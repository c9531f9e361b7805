// Adds up a workgroup of 256 threads in a fixed order.
shared vec4 partial_sums[256];

vec4 group_sum(vec4 own) {
    uint thread = gl_LocalInvocationIndex;
    partial_sums[thread] = own;
    for (uint stride = 64; stride > 0; stride /= 4) {
        barrier();
        if (thread >= stride) continue;
        partial_sums[thread] +=
            partial_sums[thread + stride] + partial_sums[thread + 2 * stride] + partial_sums[thread + 3 * stride];
    }
    barrier();
    vec4 total = partial_sums[0];
    barrier();
    return total;
}
