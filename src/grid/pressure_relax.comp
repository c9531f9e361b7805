#version 450
// One colour of a red-black sweep on a coarse level. In the first sweep on the way up, cells that have not yet been
// written still lack their parent's correction, which is added here. VARIANT is for the very first colour.
#include "grid/pressure_coarse.glsl"

float corrected(Place place, bool lacks_parent) {
    float value = corrections[index_of(place)];
    // Cells outside the fluid must stay 0.
    if (lacks_parent && conductances[index_of(place)] != uvec2(0)) {
        value += corrections[coarse_index(args.level + 1, max(place.slot, 0), place.cell >> 1)];
    }
    return value;
}

void main() {
    Place place = coloured_cell(args.half_sweep & 1);
    if (place.slot < 0) return;
    vec3 low, high;
    GATHER_BESIDE(place, low, high, corrected(other, VARIANT));
    uint index = index_of(place);
    float solution = coarse_solution(args.level, conductances[index], coarse_residuals[index], low, high);
    corrections[index] = mix(corrected(place, args.half_sweep < 2), solution, args.relaxation);
}
