#version 450
// The whole way up through the coarse levels. Each adds its parent's correction to its own, and sweeps.
#include "grid/pressure_coarse.glsl"

const int HALF_SWEEPS = 4;

// By level: the rim, the side of the tile, and where it starts in `values`. Cells on a rim read past their tile, with
// no weight.
const int RIMS[5] = {0, 1, 2, 2, 1}, SIDES[5] = {0, 10, 8, 6, 3}, STARTS[5] = {0, 100, 1100, 1612, 1828};
shared float values[8 * THREADS];

struct Cell {
    Equation equation;
    float value;
};

// A cell's equation, worked out once for all its sweeps: a sweep adds the weighted neighbours, and `given`.
struct Rule {
    vec3 low, high;
    float given, value;
    int at;
};

int pair_count(int level) {
    return SIDES[level] * SIDES[level] * SIDES[level] / 2;
}
ivec3 cell_of(int level, uint pair, int colour) {
    return coloured_cell(pair, SIDES[level], RIMS[level], colour);
}
int index_of(int level, ivec3 cell) {
    return STARTS[level] + flatten(cell + RIMS[level], SIDES[level]);
}

Cell load_cell(int level, uint pair, int colour) {
    if (pair >= pair_count(level)) return Cell(Equation(uvec2(0), 0, 0), 0);
    Equation equation = equation_at(level, cell_of(level, pair, colour));
    return Cell(equation, corrections[equation.index]);
}

Rule inherit(int level, uint pair, int colour, Cell own) {
    ivec3 cell = cell_of(level, pair, colour);
    float share = own.equation.bytes == uvec2(0) ? 0 : args.relaxation / coarse_diagonal(level, own.equation.bytes);
    float value = share == 0 ? 0 : own.value + values[index_of(level + 1, cell >> 1)];
    vec3 low = unpack_conductances(own.equation.bytes.x), high = unpack_conductances(own.equation.bytes.y);
    bvec3 low_rim = equal(cell, ivec3(-RIMS[level])), high_rim = equal(cell, ivec3(SIDES[level] - RIMS[level] - 1));
    // Fluid beyond the tile is taken to stay at the value that the cell before it starts with. Only air conducts more
    // than 1.
    float beyond =
        sum(mix(vec3(0), low * step(low, vec3(1.01)), low_rim) + mix(vec3(0), high * step(high, vec3(1.01)), high_rim));
    values[index_of(level, cell)] = value;
    return Rule(mix(share * low, vec3(0), low_rim), mix(share * high, vec3(0), high_rim),
                share * (own.equation.residual + beyond * value), value, index_of(level, cell));
}

void relax(int side, inout Rule own) {
    int at = own.at, layer = side * side;
    own.value = (1 - args.relaxation) * own.value + own.given +
                dot(own.low, vec3(values[at - 1], values[at - side], values[at - layer])) +
                dot(own.high, vec3(values[at + 1], values[at + side], values[at + layer]));
    values[at] = own.value;
}

// A thread has a red and a black cell, and on the first level two of each.
void ascend(const int level, Cell cells[4]) {
    const int count = level == 1 ? 4 : 2;
    uint thread = gl_LocalInvocationIndex;
    Rule rules[4];
    barrier();
    [[unroll]] for (int i = 0; i < count; ++i) {
        if (thread + i / 2 * THREADS < pair_count(level))
            rules[i] = inherit(level, thread + i / 2 * THREADS, i % 2, cells[i]);
    }
    [[unroll]] for (int turn = 0; turn < HALF_SWEEPS; ++turn) {
        barrier();
        [[unroll]] for (int i = turn % 2; i < count; i += 2) {
            if (thread + i / 2 * THREADS < pair_count(level)) relax(SIDES[level], rules[i]);
        }
    }
}

void main() {
    if (is_dry()) return;
    uint thread = gl_LocalInvocationIndex;
    [[unroll]] for (uint i = 0; i < 8; ++i)
        values[i * THREADS + thread] = 0;
    uint slot = find_homes();
    // All the loads come first, so that they overlap.
    Cell first[4], second[4], third[4];
    [[unroll]] for (int i = 0; i < 4; ++i) {
        first[i] = load_cell(1, thread + i / 2 * THREADS, i % 2);
        if (i < 2) second[i] = load_cell(2, thread, i);
        if (i < 2) third[i] = load_cell(3, thread, i);
    }
    if (thread < 27 && homes[thread] >= 0)
        values[STARTS[4] + thread] = corrections[coarse_index(4, homes[thread], ivec3(0))];
    ascend(3, third);
    ascend(2, second);
    ascend(1, first);
    barrier();
    [[unroll]] for (uint i = 0; i < 2; ++i) {
        ivec3 cell = unflatten(i * THREADS + thread, 8);
        corrections[finished_index(slot, cell)] = values[index_of(1, cell)];
    }
}
