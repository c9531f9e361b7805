// What the kernels of one coarse level share.
#include "grid/pressure.glsl"

layout(local_size_x = 256) in;

BUFFER(2) restrict buffer CoarseResiduals { float coarse_residuals[]; };
BUFFER(3) restrict buffer Corrections { float corrections[]; };
BUFFER(4) restrict readonly buffer Conductances { uvec2 conductances[]; };

// The slot of a brick, and a cell in it or in a neighbour.
struct Place {
    int slot;
    ivec3 cell;
};

// The `number`th cell of a level, over all live bricks. A slot of -1 if there is none.
Place numbered_cell(uint level, uint number) {
    int bits = 4 - int(level);
    uint live_index = number >> 3 * bits;
    if (live_index >= live_header.count) return Place(-1, ivec3(0));
    return Place(BRICKS ? live[live_index].w & 0xffff : int(live_index),
                 ivec3(uvec3(number) >> uvec3(0, bits, 2 * bits)) & ((1 << bits) - 1));
}

// One thread for each two cells along x: the one of them that has a colour.
Place coloured_cell(uint colour) {
    Place place = numbered_cell(args.level, 2 * gl_GlobalInvocationID.x);
    place.cell.x += (place.cell.y + place.cell.z + int(colour)) & 1;
    return place;
}

Place across_face(Place place, int face) {
    ivec3 cell = place.cell + unit(face / 2) * (face % 2 * 2 - 1);
    return Place(neighbour(place.slot, cell >> (4 - args.level)), cell & ((BRICK_SIDE >> args.level) - 1));
}

uint index_of(Place place) { return coarse_index(args.level, max(place.slot, 0), place.cell); }

// Sets `low` and `high` to an expression of `other`, for the six cells beside one; to 0 where there is none.
#define GATHER_BESIDE(place, low, high, expression)                       \
    [[unroll]] for (int face = 0; face < 6; ++face) {                     \
        Place other = across_face(place, face);                           \
        float gathered = (expression);                                    \
        if (other.slot < 0) gathered = 0;                                 \
        if (face % 2 == 0) low[face / 2] = gathered; else high[face / 2] = gathered; \
    }
