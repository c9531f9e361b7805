#version 450
// Gives the lowest free slots to the newcomers, and rebuilds the live list, the table and the census. One workgroup.
#define WRITES_BRICKS
#include "grid/allocate.glsl"

layout(local_size_x_id = CONSTANT_WIDE_GROUP) in;

#include "grid/prefix_sum.glsl"

shared uint counts[MAX_REGIONS];
shared int lows[3 * MAX_REGIONS], ends[3 * MAX_REGIONS];

void enlist(uint slot, ivec4 owner, uint place) {
    live[place] = ivec4(owner.xyz, slot | owner.w << 16);
    uint probe = owner_hash(owner);
    while (atomicCompSwap(table[probe & grid.table_mask], 0, slot + 1) != 0) ++probe;
    atomicAdd(counts[owner.w], 1);
    for (int axis = 0; axis < 3; ++axis) {
        if (owner[axis] < lows[3 * owner.w + axis]) atomicMin(lows[3 * owner.w + axis], owner[axis]);
        if (owner[axis] >= ends[3 * owner.w + axis]) atomicMax(ends[3 * owner.w + axis], owner[axis] + BRICK_SIDE);
    }
}

void main() {
    uint thread = gl_LocalInvocationIndex, admissions = admitted_count;
    if (thread < MAX_REGIONS) {
        counts[thread] = 0;
        for (int axis = 0; axis < 3; ++axis) {
            lows[3 * thread + axis] = NO_BOX;
            ends[3 * thread + axis] = -NO_BOX;
        }
    }
    for (uint i = thread; i < newcomer_count; i += gl_WorkGroupSize.x) {
        claims[2 * newcomers[i].claim] = claims[2 * newcomers[i].claim + 1] = 0;
    }

    uint share = (grid.capacity + gl_WorkGroupSize.x - 1) / gl_WorkGroupSize.x;
    uint first = thread * share, end = min(first + share, grid.capacity), own_kept = 0, all_kept;
    for (uint slot = first; slot < end; ++slot) own_kept += states[slot].kept;
    uint kept_before = sum_before(own_kept, all_kept);

    for (uint slot = first; slot < end; ++slot) {
        uint free_before = slot - kept_before, place = kept_before + min(free_before, admissions);
        ivec4 owner = owners[slot];
        if (states[slot].kept != 0) {
            ++kept_before;
            if (regions[owner.w].rest != AWAKE) {
                // No time passes for it.
                ++states[slot].wanted_at;
                ++states[slot].solid_at;
                ++states[slot].near_solid_at;
                states[slot].relinked_at = grid.step;  // so that it wakes with no block taken for clear
            } else if (states[slot].need > LINGERING) {
                states[slot].wanted_at = grid.step;
            }
        } else {
            owner = free_before < admissions ? admitted[free_before] : ivec4(0, 0, 0, NOBODY);
            owners[slot] = owner;
            states[slot].born_at = states[slot].wanted_at = grid.step;
            states[slot].solid_at = states[slot].near_solid_at = states[slot].flags = 0;
        }
        states[slot].need = 0;
        if (owner.w != NOBODY) enlist(slot, owner, place);
    }
    barrier();

    if (thread < MAX_REGIONS) {
        census[thread].live = counts[thread];
        census[thread].low = ivec3(lows[3 * thread], lows[3 * thread + 1], lows[3 * thread + 2]);
        census[thread].end = ivec3(ends[3 * thread], ends[3 * thread + 1], ends[3 * thread + 2]);
    }
    if (thread < GROUP_POWERS) live_header.groups[thread] = uvec4(1 << thread, all_kept + admissions, 1, 0);
    if (thread == 0) {
        live_header.count = all_kept + admissions;
        needed_count = newcomer_count = admitted_count = 0;
    }
}
