#version 450
// Asks for every brick within half a brick of gas or of an emitter. One thread for each brick and direction, then one
// for each brick of each seed. Running it twice changes nothing.
#include "grid/allocate.glsl"

layout(local_size_x = 256) in;

BUFFER(1) restrict readonly buffer Seeds {
    Seed seeds[];
};

Seed seed_of(uint request) {
    uint number = request - 27 * grid.capacity, low = 0, end = args.seed_count;
    while (end - low > 1) {
        uint middle = (low + end) / 2;
        if (seeds[middle].first_request <= number)
            low = middle;
        else
            end = middle;
    }
    return seeds[low];
}

ivec4 requested_owner(uint request) {
    if (request < 27 * grid.capacity) {
        ivec4 owner = owners[request / 27];
        ivec3 beside = BRICK_SIDE * (unflatten(request % 27, 3) - 1);
        int change = rescaling(owner.w);
        // A gas that gets finer voxels asks for a brick's eight parts, and one that gets coarser for what holds it.
        if (change < 0) return ivec4(2 * owner.xyz + max(beside, 0), owner.w);
        return ivec4(((owner.xyz + beside) >> change) & ~(BRICK_SIDE - 1), owner.w);
    }
    Seed seed = seed_of(request);
    int i = int(request - 27 * grid.capacity - seed.first_request);
    ivec3 place = ivec3(i % seed.size.x, i / seed.size.x % seed.size.y, i / (seed.size.x * seed.size.y));
    return ivec4(BRICK_SIDE * (seed.low + place), seed.region);
}

bool is_current(int slot) {
    return slot >= 0 && regions[owners[slot].w].pool == POOL && states[slot].born_at >= regions[owners[slot].w].born_at;
}

uint need_toward(uint slot, ivec3 direction) {
    bool itself = direction == ivec3(0);
    uint region = owners[slot].w;
    float peak = 0;
    bool is_fast = (states[slot].flags & BRICK_FAST) != 0;
    [[unroll]] for (uint octant = 0; octant < 8; ++octant) {
        bool faces = all(greaterThanEqual((2 * unflatten(octant, 2) - 1) * direction, ivec3(0)));
        peak = max(peak, uintBitsToFloat(states[slot].peaks[octant]) * float(faces || is_fast));
    }
    // When memory is short, air around bright gas outranks gas that is much fainter.
    float visibility = peak - regions[region].faintest;
    if (visibility >= 0) return need_for(region, itself ? visibility : 0.25 * visibility);
    bool lingers = regions[region].rest != AWAKE || grid.step - states[slot].wanted_at <= args.linger;
    return itself && lingers ? LINGERING : 0;
}

uint need_of_part(uint slot, ivec3 octant) {
    uint region = owners[slot].w;
    float visibility = uintBitsToFloat(states[slot].peaks[flatten(octant, 2)]) - regions[region].faintest;
    return visibility >= 0 ? need_for(region, visibility) : LINGERING;
}

void claim(uint request, ivec4 owner, uint need) {
    for (uint probe = owner_hash(owner);; ++probe) {
        uint entry = probe & args.claim_mask;
        uint holder = atomicCompSwap(claims[2 * entry], 0, request + 1);
        if (holder == 0)
            newcomers[atomicAdd(newcomer_count, 1)] = Newcomer(owner.xyz, owner.w, entry, uint[3](0, 0, 0));
        if (holder == 0 || requested_owner(holder - 1) == owner) {
            atomicMax(claims[2 * entry + 1], need);
            return;
        }
    }
}

void main() {
    uint request = gl_GlobalInvocationID.x, need;
    if (request >= 27 * grid.capacity + args.seed_requests) return;
    if (request < 27 * grid.capacity) {
        int source = int(request / 27);
        if (owners[source].w == NOBODY) return;
        int change = rescaling(owners[source].w);
        if (change == 0 && !is_current(source)) return;
        ivec3 direction = unflatten(request % 27, 3) - 1;
        need = change < 0 ? need_of_part(source, max(direction, 0)) : need_toward(source, direction);
        if (change > 0 && direction == ivec3(0)) need = max(need, LINGERING);
        if (need == 0) return;
    } else {
        Seed seed = seed_of(request);
        need = need_for(seed.region, seed.visibility);
    }
    ivec4 owner = requested_owner(request);
    if (!within(owner.xyz, regions[owner.w].box_min - (BRICK_SIDE - 1), regions[owner.w].box_end)) return;
    // Links are still those of the last step, and so is the table.
    int slot = request < 27 * grid.capacity ? neighbours[request] : find_brick(owner.w, owner.xyz);
    if (!is_current(slot)) {
        if (regions[owner.w].rest == AWAKE) claim(request, owner, need);
    } else if (atomicMax(states[slot].need, need) == 0) {
        atomicAdd(needed_count, 1);
    }
}
