#version 450
// One level of the way down: a red-black sweep from zero, and what that leaves of the residual summed into the next
// level.
#include "grid/pressure_coarse.glsl"

layout(constant_id = CONSTANT_SWITCH) const int LEVEL = 1;

// A black cell needs its red neighbours, and a red cell's residual needs its black ones.
const int RIM = 2;
shared float values[12 * 12 * 12];
shared float left_over[THREADS];

float solve(int level, Equation own, int at, int side) {
    ivec3 stride = ivec3(1, side, side * side);
    return coarse_solution(level, own.bytes, own.residual,
                           vec3(values[at - stride.x], values[at - stride.y], values[at - stride.z]),
                           vec3(values[at + stride.x], values[at + stride.y], values[at + stride.z]));
}

void descend(const int level, uint slot) {
    const int own_side = BRICK_SIDE >> level, side = own_side + 2 * RIM, inner = side - 2;
    const int reds = side * side * side / 2, blacks = inner * inner * inner / 2,
              pairs = own_side * own_side * own_side / 2;
    uint thread = gl_LocalInvocationIndex;

    // All the loads come first, so that they overlap.
    Equation black[2];
    [[unroll]] for (int i = 0; i * THREADS < blacks; ++i) {
        if (i * THREADS + thread < blacks)
            black[i] = equation_at(level, coloured_cell(i * THREADS + thread, inner, 1, 1));
    }
    [[unroll]] for (int i = 0; i * THREADS < reds; ++i) {
        ivec3 cell = coloured_cell(min(i * THREADS + thread, reds - 1), side, RIM, 0);
        Equation red = equation_at(level, cell);
        float value = red.bytes == uvec2(0) ? 0 : args.relaxation * red.residual / coarse_diagonal(level, red.bytes);
        if (i * THREADS + thread < reds) values[flatten(cell + RIM, side)] = value;
    }
    barrier();
    [[unroll]] for (int i = 0; i * THREADS < blacks; ++i) {
        if (i * THREADS + thread >= blacks) continue;
        int at = flatten(coloured_cell(i * THREADS + thread, inner, 1, 1) + RIM, side);
        values[at] = args.relaxation * solve(level, black[i], at, side);
    }
    barrier();

    // Four threads for each parent.
    ivec3 parent = unflatten(thread / 4, own_side / 2);
    if (thread < pairs) {
        float total = 0;
        [[unroll]] for (int colour = 0; colour < 2; ++colour) {
            ivec3 cell = 2 * parent + coloured_cell(thread % 4, 2, 0, colour);
            Equation own = equation_at(level, cell);
            int at = flatten(cell + RIM, side);
            corrections[own.index] = values[at];
            // A black cell's neighbours have not changed since it was solved.
            total += ((colour == 0 ? solve(level, own, at, side) : values[at] / args.relaxation) - values[at]) *
                     coarse_diagonal(level, own.bytes);
        }
        left_over[thread] = total;
    }
    barrier();
    if (thread >= pairs || thread % 4 != 0) return;
    coarse_residuals[coarse_index(level + 1, slot, parent)] =
        RESTRICTION * (left_over[thread] + left_over[thread + 1] + left_over[thread + 2] + left_over[thread + 3]);
}

void main() {
    if (is_dry()) return;
    uint slot = find_homes();
    // Literal levels, so that the loops are unrolled before a driver sees them.
    if (LEVEL == 1) {
        descend(1, slot);
    } else if (LEVEL == 2) {
        descend(2, slot);
    } else {
        descend(3, slot);
    }
}
