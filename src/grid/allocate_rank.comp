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

ivec4 newcomer_owner(uint index) {
    return ivec4(newcomers[index].first, newcomers[index].region);
}
uint newcomer_need(uint index) {
    return claims[2 * newcomers[index].claim + 1];
}

uint newcomers_before(uint need, ivec4 owner) {
    uint count = 0;
    for (uint i = 0; i < newcomer_count; ++i)
        count += uint(comes_before(newcomer_need(i), newcomer_owner(i), need, owner));
    return count;
}

uint residents_before(uint need, ivec4 owner) {
    uint count = 0;
    for (uint i = 0; i < grid.capacity; ++i) count += uint(comes_before(states[i].need, owners[i], need, owner));
    return count;
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index <= grid.table_mask) table[index] = 0;
    bool full = needed_count + newcomer_count > grid.capacity;
    if (index < grid.capacity) {
        uint need = states[index].need;
        ivec4 owner = owners[index];
        bool kept = need != 0;
        if (kept && full) kept = newcomers_before(need, owner) + residents_before(need, owner) < grid.capacity;
        states[index].kept = uint(kept);
        if (!kept && need > LINGERING) atomicAdd(census[owner.w].dropped, 1);
    } else if (index - grid.capacity < newcomer_count) {
        uint need = newcomer_need(index - grid.capacity);
        ivec4 owner = newcomer_owner(index - grid.capacity);
        uint rank = newcomers_before(need, owner);
        if (full && rank + residents_before(need, owner) >= grid.capacity) {
            atomicAdd(census[owner.w].dropped, 1);
        } else {
            admitted[rank] = owner;
            atomicAdd(admitted_count, 1);
        }
    }
}
