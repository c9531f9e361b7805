// Sums across a workgroup that is one thread high and deep, in a fixed order.
shared uint running_sums[gl_WorkGroupSize.x];

// The sum of `own` over the threads before this one.
uint sum_before(uint own, out uint total) {
    uint thread = gl_LocalInvocationIndex;
    running_sums[thread] = own;
    for (uint stride = 1; stride < gl_WorkGroupSize.x; stride *= 2) {
        barrier();
        uint earlier = thread >= stride ? running_sums[thread - stride] : 0;
        barrier();
        running_sums[thread] += earlier;
    }
    barrier();
    total = running_sums[gl_WorkGroupSize.x - 1];
    return running_sums[thread] - own;
}
