// What the pressure kernels share. Pressure is kept in m/s: its difference across a face is the change in velocity.
// The operator is A p = the sum over open faces of (p - p beyond), and p is 0 outside the fluid.
#ifndef BRASA_GRID_PRESSURE_GLSL
#define BRASA_GRID_PRESSURE_GLSL

#define PASS_ARGS PressureArgs
#include "grid/cells.glsl"
#include "grid/free_surface.glsl"

// Of a liquid: each voxel's level, negative inside, and what the surface adds to the operator's diagonal there.
SAMPLED(1) sampler3D free_surface;

// Of the workgroup's brick or its border.
vec2 surface_at(ivec3 voxel) {
    if (!LIQUID) return vec2(-1, 0);
    ivec4 brick = live[gl_WorkGroupID.y];
    ivec3 texel = BRICKS ? first_texel(uint(brick.w) & 0xffffu, 1) + voxel - brick.xyz
                         : clamp(voxel, ivec3(0), textureSize(free_surface, 0) - 1);
    return texelFetch(free_surface, texel, 0).xy;
}

// For a voxel of the workgroup's brick.
float surface_diagonal(ivec2 place, int z) {
    return surface_at(live[gl_WorkGroupID.y].xyz + ivec3(place, z)).y;
}

// For each region: the search's step, the old direction's share, its response's squared length, and in w the divergence
// that a sealed box cannot lose. Then each live brick's sums; and then, in a liquid, whether each brick is dry.
BUFFER(5) restrict buffer Totals {
    vec4 totals[];
};

uint dry_index() {
    return MAX_REGIONS + grid.capacity + gl_WorkGroupID.y;
}

// Whether the workgroup's brick has no equations. Most of a liquid's box is air.
bool is_dry() {
    return LIQUID && totals[dry_index()].x != 0;
}

// Added to the diagonal when solving for a correction, so that a sealed pocket is not singular.
const float REGULARIZER = 1e-6;

// Doubling the spacing scales the right-hand side by 4, and that is the mean of 8.
const float RESTRICTION = 0.5;

// What multiplies the stored pressure. Only the first cycle meets the last step's.
float kept_share(uint region) {
    return args.cycle > 0 ? 1 : args.keep * regions[region].pressure_scale;
}

uint fine_index(uint slot, ivec3 voxel) {
    return slot * BRICK_VOXELS + flatten(voxel, BRICK_SIDE);
}

// Where a voxel of this brick or of a neighbour is kept; -1 if nowhere.
int near_fine_index(uint slot, ivec3 voxel) {
    int home = (voxel >> 4) == ivec3(0) ? int(slot) : neighbour(slot, voxel >> 4);
    return home < 0 ? -1 : int(fine_index(home, voxel & (BRICK_SIDE - 1)));
}

// A thread's column of 16 voxels: where it starts, where the four beside it start, and the voxels past its ends.
struct Column {
    int own;
    ivec4 sides;  // -x, +x, -y, +y
    ivec2 ends;
};

Column find_column(uint slot, ivec2 place) {
    ivec3 foot = ivec3(place, 0);
    return Column(int(fine_index(slot, foot)),
                  ivec4(near_fine_index(slot, foot - unit(0)), near_fine_index(slot, foot + unit(0)),
                        near_fine_index(slot, foot - unit(1)), near_fine_index(slot, foot + unit(1))),
                  ivec2(near_fine_index(slot, foot - unit(2)), near_fine_index(slot, ivec3(place, BRICK_SIDE))));
}

const int LAYER = BRICK_SIDE * BRICK_SIDE;

// Reads from a buffer of fine values. These are macros because a buffer cannot be an argument.
#define VALUE_OR_ZERO(values, start, offset) ((start) < 0 ? 0.0 : values[max(start, 0) + (offset)])
#define LOW_NEIGHBOURS(values, column, layer)                                                                          \
    vec3(VALUE_OR_ZERO(values, column.sides[0], (layer)*LAYER), VALUE_OR_ZERO(values, column.sides[2], (layer)*LAYER), \
         (layer) > 0 ? values[column.own + ((layer)-1) * LAYER] : VALUE_OR_ZERO(values, column.ends[0], 0))
#define HIGH_NEIGHBOURS(values, column, layer)                                                                         \
    vec3(VALUE_OR_ZERO(values, column.sides[1], (layer)*LAYER), VALUE_OR_ZERO(values, column.sides[3], (layer)*LAYER), \
         (layer) < BRICK_SIDE - 1 ? values[column.own + ((layer) + 1) * LAYER]                                         \
                                  : VALUE_OR_ZERO(values, column.ends[1], 0))
#define APPLY_OPERATOR(values, column, layer, cell)                                                 \
    apply_operator(cell, values[column.own + (layer)*LAYER], LOW_NEIGHBOURS(values, column, layer), \
                   HIGH_NEIGHBOURS(values, column, layer))

bvec3 low_faces(uint cell) {
    return notEqual(uvec3(cell) & uvec3(1, 4, 16), uvec3(0));
}
bvec3 high_faces(uint cell) {
    return low_faces(cell >> 1);
}

float apply_operator(uint cell, float own, vec3 low, vec3 high) {
    return sum(mix(vec3(0), own - low, low_faces(cell)) + mix(vec3(0), own - high, high_faces(cell)));
}

// Coarse levels are 1 to 4, with 8, 4, 2 and 1 cells along a brick.
uint coarse_index(uint level, uint slot, ivec3 cell) {
    int side = BRICK_SIDE >> level;
    uint earlier = level == 1 ? 0 : level == 2 ? 512 : level == 3 ? 576 : 584;
    return grid.capacity * earlier + slot * side * side * side + flatten(cell, side);
}

uint finished_index(uint slot, ivec3 cell) {
    return grid.capacity * COARSE_CELLS + slot * FINISHED_CELLS + flatten(cell, 8);
}

// A coarse cell's conductance through its three low faces, then its three high ones, a byte each. An open face is 1.
const float CONDUCTANCE_UNIT = 1.0 / 32;
vec3 unpack_conductances(uint bytes) {
    return unpackUnorm4x8(bytes).xyz * (255 * CONDUCTANCE_UNIT);
}

float coarse_diagonal(uint level, uvec2 bytes) {
    // Summed as integers, since conversions are slow.
    uint halves = (bytes.x & 0xff00ff) + (bytes.y & 0xff00ff) + (bytes.x >> 8 & 0xff) + (bytes.y >> 8 & 0xff);
    return float((halves & 0xffff) + (halves >> 16)) * CONDUCTANCE_UNIT + REGULARIZER * float(1 << 2 * level);
}

// The value that satisfies a coarse cell's own equation.
float coarse_solution(uint level, uvec2 bytes, float residual, vec3 low, vec3 high) {
    float pull = residual + dot(unpack_conductances(bytes.x), low) + dot(unpack_conductances(bytes.y), high);
    return bytes == uvec2(0) ? 0 : pull / coarse_diagonal(level, bytes);
}

#endif
