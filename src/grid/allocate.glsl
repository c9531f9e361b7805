// What the three kernels of brick allocation share. Atomics only gather sets and maxima here; slots are handed out by
// rank, so that runs repeat.
#define PASS_ARGS AllocateArgs
#include "grid/bricks.glsl"

BUFFER(0) restrict buffer Censuses {
    Census census[];
};
// Open addressing over the missing bricks that are asked for: a request's number + 1, and the strongest need.
BUFFER(2) restrict buffer Claims {
    uint claims[];
};
BUFFER(3) restrict buffer Newcomers {
    uint needed_count;  // of the bricks that exist
    uint newcomer_count;
    uint admitted_count;
    Newcomer newcomers[];
};
BUFFER(4) restrict buffer Admitted {
    ivec4 admitted[];
};

// Needs are the bits of positive floats, which order as the floats do.
const uint LINGERING = 1;

uint need_for(uint region, float visibility) {
    return max(floatBitsToUint(visibility * regions[region].priority), LINGERING + 1);
}
