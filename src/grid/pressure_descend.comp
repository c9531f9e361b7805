#version 450
// Sums what a coarse level's correction leaves of its residual down to the next level. Eight threads for each parent.
#include "grid/pressure_coarse.glsl"

shared float left_over[256];

void main() {
    uint thread = gl_LocalInvocationIndex;
    Place parent = numbered_cell(args.level + 1, gl_GlobalInvocationID.x / 8);
    if (parent.slot >= 0) {
        Place place = Place(parent.slot, 2 * parent.cell + unflatten(thread % 8, 2));
        vec3 low, high;
        GATHER_BESIDE(place, low, high, corrections[index_of(other)]);
        uint index = index_of(place);
        uvec2 bytes = conductances[index];
        float solution = coarse_solution(args.level, bytes, coarse_residuals[index], low, high);
        left_over[thread] = (solution - corrections[index]) * coarse_diagonal(args.level, bytes);
    }
    barrier();
    if (parent.slot < 0 || thread % 8 != 0) return;
    float total = 0;
    [[unroll]] for (uint i = 0; i < 8; ++i) total += left_over[thread + i];
    coarse_residuals[coarse_index(args.level + 1, parent.slot, parent.cell)] = RESTRICTION * total;
}
