#version 450
// Orders the newcomers, and if the pool cannot hold all that are needed, drops the least needed, old or new.
// One thread for each slot, then one for each newcomer.
#define WRITES_BRICKS
#include "grid/allocate.glsl"

layout(local_size_x = 256) in;

bool comes_before(uint need_a, ivec4 a, uint need_b, ivec4 b) {
    if (need_a != need_b) return need_a > need_b;
    if (a.w != b.w) return a.w < b.w;
    return a.z != b.z ? a.z < b.z : a.y != b.y ? a.y < b.y : a.x < b.x;
}

// Slots come first, and then the newcomers.
uint need_of(uint index) {
    return index < grid.capacity ? states[index].need : claims[2 * newcomers[index - grid.capacity].claim + 1];
}
ivec4 owner_of(uint index) {
    if (index < grid.capacity) return owners[index];
    return ivec4(newcomers[index - grid.capacity].first, newcomers[index - grid.capacity].region);
}

shared uint rival_needs[256];
shared ivec4 rival_owners[256];

// How many of those from `first` to `end` come before a brick. It passes barriers.
uint count_before(uint first, uint end, uint need, ivec4 owner) {
    uint count = 0;
    for (; first < end; first += 256) {
        uint rival = min(first + gl_LocalInvocationIndex, end - 1);
        barrier();
        rival_needs[gl_LocalInvocationIndex] = need_of(rival);
        rival_owners[gl_LocalInvocationIndex] = owner_of(rival);
        barrier();
        for (uint i = 0; i < min(end - first, 256); ++i)
            count += uint(comes_before(rival_needs[i], rival_owners[i], need, owner));
    }
    return count;
}

void main() {
    uint index = gl_GlobalInvocationID.x, first = 256 * gl_WorkGroupID.x, end = grid.capacity + newcomer_count;
    if (index <= grid.table_mask) table[index] = 0;
    if (first >= end) return;
    bool full = needed_count + newcomer_count > grid.capacity;
    uint need = need_of(min(index, end - 1));
    ivec4 owner = owner_of(min(index, end - 1));
    uint rank = count_before(grid.capacity, full || first + 256 > grid.capacity ? end : 0, need, owner);
    bool fits = rank + count_before(0, full ? grid.capacity : 0, need, owner) < grid.capacity || !full;
    if (index >= end) return;
    if (index < grid.capacity) {
        states[index].kept = uint(need != 0 && fits);
    } else if (fits) {
        admitted[rank] = owner;
        atomicAdd(admitted_count, 1);
    }
    if (!fits && need > LINGERING) atomicAdd(census[owner.w].dropped, 1);
}
