#version 450
// Solves the level of one cell a brick, across all bricks, by red-black over-relaxation in one workgroup.
// With VALUES_IN_BUFFER, the grid has more slots than shared memory holds, and the values stay in their buffer.
#include "grid/pressure.glsl"

layout(constant_id = CONSTANT_SWITCH) const bool VALUES_IN_BUFFER = false;

layout(local_size_x_id = CONSTANT_WIDE_GROUP) in;

BUFFER(2) restrict readonly buffer CoarseResiduals {
    float coarse_residuals[];
};
BUFFER(3) restrict coherent buffer Corrections {
    float corrections[];
};
BUFFER(4) restrict readonly buffer Conductances {
    uvec2 conductances[];
};

shared float near_values[SHARED_SLOTS];

uint index_of(uint slot) {
    return coarse_index(4, slot, ivec3(0));
}

float value_of(uint slot) {
    return VALUES_IN_BUFFER ? corrections[index_of(slot)] : near_values[slot];
}

void set_value(uint slot, float value) {
    if (VALUES_IN_BUFFER)
        corrections[index_of(slot)] = value;
    else
        near_values[slot] = value;
}

// All that a cell's equation needs, packed so that a thread can hold several. Each word has a low and a high face.
struct Equation {
    uint slot, colour;
    uvec3 beside, conductances;
    float residual, share;
};

const uint NO_COLOUR = 2;

Equation load_equation(uint index) {
    if (index >= live_header.count) return Equation(0, NO_COLOUR, uvec3(0), uvec3(0), 0, 0);
    ivec4 entry = live[index];
    uint slot = entry.w & 0xffff;
    uvec2 bytes = conductances[index_of(slot)];
    Equation cell = Equation(slot, uint(entry.x + entry.y + entry.z) / BRICK_SIDE & 1, uvec3(0), uvec3(0),
                             bytes == uvec2(0) ? 0 : coarse_residuals[index_of(slot)],
                             bytes == uvec2(0) ? 0 : args.relaxation / coarse_diagonal(4, bytes));
    [[unroll]] for (int axis = 0; axis < 3; ++axis) {
        ivec2 slots = ivec2(neighbour(slot, -unit(axis)), neighbour(slot, unit(axis)));
        bvec2 missing = lessThan(slots, ivec2(0));
        slots = mix(slots, ivec2(slot), missing);
        cell.beside[axis] = slots.x | slots.y << 16;
        cell.conductances[axis] = packHalf2x16(
            mix(vec2(unpack_conductances(bytes.x)[axis], unpack_conductances(bytes.y)[axis]), vec2(0), missing));
    }
    return cell;
}

void relax(Equation cell, uint colour) {
    if (cell.colour != colour) return;
    float pull = cell.residual;
    [[unroll]] for (int axis = 0; axis < 3; ++axis) {
        pull += dot(unpackHalf2x16(cell.conductances[axis]),
                    vec2(value_of(cell.beside[axis] & 0xffff), value_of(cell.beside[axis] >> 16)));
    }
    set_value(cell.slot, (1 - args.relaxation) * value_of(cell.slot) + cell.share * pull);
}

// The equations that a thread keeps in registers; any more are read again in every sweep.
const uint HELD = 4;

void main() {
    uint count = live_header.count, thread = gl_LocalInvocationIndex, threads = gl_WorkGroupSize.x;
    Equation held[HELD];
    // Bricks that follow each other mostly differ in colour. With the red one first, threads take their turns together.
    [[unroll]] for (uint i = 0; i < HELD; i += 2) {
        Equation a = load_equation(2 * thread + i * threads), b = load_equation(2 * thread + i * threads + 1);
        held[i] = a.colour == 0 ? a : b;
        held[i + 1] = a.colour == 0 ? b : a;
    }
    for (uint i = thread; i < count; i += threads) set_value(live[i].w & 0xffff, 0);
    for (uint half_sweep = 0; half_sweep < 2 * args.sweeps; ++half_sweep) {
        if (VALUES_IN_BUFFER) memoryBarrierBuffer();
        barrier();
        [[unroll]] for (uint i = 0; i < HELD; ++i)
            relax(held[i], half_sweep & 1);
        for (uint i = thread + HELD * threads; i < count; i += threads) relax(load_equation(i), half_sweep & 1);
    }
    barrier();
    for (uint i = thread; i < (VALUES_IN_BUFFER ? 0 : count); i += threads)
        corrections[index_of(live[i].w & 0xffff)] = near_values[live[i].w & 0xffff];
}
