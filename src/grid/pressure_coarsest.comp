#version 450
// Solves the level of one cell a brick, across all bricks, by red-black over-relaxation in one workgroup.
#include "grid/pressure.glsl"

layout(local_size_x_id = CONSTANT_WIDE_GROUP) in;

BUFFER(2) restrict readonly buffer CoarseResiduals { float coarse_residuals[]; };
BUFFER(3) restrict coherent buffer Corrections { float corrections[]; };
BUFFER(4) restrict readonly buffer Conductances { uvec2 conductances[]; };

// Slots are handed out lowest first, so these hold nearly all.
const int NEAR_SLOTS = 8000;
shared float near_values[NEAR_SLOTS];

uint index_of(uint slot) { return coarse_index(4, slot, ivec3(0)); }

float value_of(int slot) {
    if (slot < 0) return 0;
    if (slot < NEAR_SLOTS) return near_values[slot];
    return corrections[index_of(slot)];
}

void set_value(int slot, float value) {
    if (slot < NEAR_SLOTS) near_values[slot] = value; else corrections[index_of(slot)] = value;
}

void synchronise() {
    if (grid.capacity > NEAR_SLOTS) memoryBarrierBuffer();
    barrier();
}

// All that a cell's equation needs.
struct Equation {
    int slot;
    uint colour;
    uvec2 bytes;
    float residual;
    ivec3 low, high;
};

Equation load_equation(uint index) {
    ivec4 entry = live[index];
    int slot = entry.w & 0xffff;
    return Equation(slot, uint(entry.x + entry.y + entry.z) / BRICK_SIDE & 1, conductances[index_of(slot)],
                    coarse_residuals[index_of(slot)],
                    ivec3(neighbour(slot, -unit(0)), neighbour(slot, -unit(1)), neighbour(slot, -unit(2))),
                    ivec3(neighbour(slot, unit(0)), neighbour(slot, unit(1)), neighbour(slot, unit(2))));
}

vec3 values_of(ivec3 slots) { return vec3(value_of(slots.x), value_of(slots.y), value_of(slots.z)); }

void relax(Equation cell, uint colour) {
    if (cell.colour != colour) return;
    float solution = coarse_solution(4, cell.bytes, cell.residual, values_of(cell.low), values_of(cell.high));
    set_value(cell.slot, mix(value_of(cell.slot), solution, args.relaxation));
}

// The equations that a thread keeps in registers; any more are read again in every sweep.
const uint HELD = 4;

void main() {
    uint count = live_header.count, thread = gl_LocalInvocationIndex, threads = gl_WorkGroupSize.x;
    Equation held[HELD];
    [[unroll]] for (uint i = 0; i < HELD; ++i) {
        held[i].colour = 2;
        if (thread + i * threads < count) held[i] = load_equation(thread + i * threads);
    }
    for (uint i = thread; i < count; i += threads) set_value(live[i].w & 0xffff, 0);
    for (uint half_sweep = 0; half_sweep < 2 * args.sweeps; ++half_sweep) {
        synchronise();
        [[unroll]] for (uint i = 0; i < HELD; ++i) relax(held[i], half_sweep & 1);
        for (uint i = thread + HELD * threads; i < count; i += threads) relax(load_equation(i), half_sweep & 1);
    }
    for (uint i = thread; i < count; i += threads) {
        int slot = live[i].w & 0xffff;
        corrections[index_of(slot)] = value_of(slot);
    }
}
