#version 450
// A whole red-black sweep from zero on a coarse level. A red cell then depends on nothing else, so the black ones
// work out their neighbours again instead of waiting for them.
#include "grid/pressure_coarse.glsl"

float alone(Place place) {
    uint index = index_of(place);
    return args.relaxation * coarse_solution(args.level, conductances[index], coarse_residuals[index], vec3(0), vec3(0));
}

void main() {
    Place red = coloured_cell(0), black = coloured_cell(1);
    if (red.slot < 0) return;
    vec3 low, high;
    GATHER_BESIDE(black, low, high, alone(other));
    uint index = index_of(black);
    float red_value = alone(red);
    corrections[index] = args.relaxation * coarse_solution(args.level, conductances[index], coarse_residuals[index], low, high);
    corrections[index_of(red)] = red_value;
}
