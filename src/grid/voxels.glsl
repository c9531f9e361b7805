// The one way from a kernel to the voxels of a field, dense or in bricks. Places are counted from the corner of the
// workgroup's brick, in the field's own voxels; `scale` is COARSE or FINE.
#ifndef BRASA_GRID_VOXELS_GLSL
#define BRASA_GRID_VOXELS_GLSL

#include "grid/bricks.glsl"

layout(constant_id = CONSTANT_MINMAX) const bool MINMAX = false;

const int COARSE = 1;  // velocity's lattice
#define FINE DETAIL    // the scalars'

// A brick knows its 26 neighbours, which bounds how far a sample may lie, in velocity voxels.
const float REACH = BRICK_SIDE - 1.5;

vec3 texel_size(int scale) {
    return scale == COARSE ? grid.velocity_texel : grid.scalar_texel;
}

ivec3 first_texel(Brick brick, int scale) {
    return BRICKS ? first_texel(brick.slot, scale) : brick.first * scale;
}

bool in_box(Brick brick, int scale, ivec3 voxel) {
    return within(voxel, brick.low * scale, brick.end * scale);
}

// A voxel of the brick or of its border. One outside the box reads as the nearest inside.
vec4 load_voxel(sampler3D field, Brick brick, int scale, ivec3 voxel) {
    return texelFetch(field, first_texel(brick, scale) + clamp(voxel, brick.low * scale, brick.end * scale - 1), 0);
}

// For a thread's own voxel. What it reads outside the box must not be used.
vec4 load_own(sampler3D field, Brick brick, int scale, ivec3 voxel) {
    return texelFetch(field, first_texel(brick, scale) + (BRICKS ? voxel : min(voxel, brick.end * scale - 1)), 0);
}

// A dense image is exactly its box, so there the sampler does this.
vec3 clamp_to_box(Brick brick, int scale, vec3 point) {
    if (!BRICKS) return point;
    int side = BRICK_SIDE * scale;
    return clamp(point, vec3(max(brick.low * scale, -side)) + 0.5, vec3(min(brick.end * scale, 2 * side)) - 0.5);
}

// Filtered, at a point in the brick or on its surface.
vec4 sample_own(sampler3D field, Brick brick, int scale, vec3 point) {
    vec3 texel = vec3(first_texel(brick, scale)) + clamp_to_box(brick, scale, point);
    return textureLod(field, texel * texel_size(scale), 0);
}

// For the velocity and the scalars, and each neighbour: the texel at which our voxel 0 would lie if its tile went on to
// there, and in w whether it exists. With no neighbour, a sample falls in our own tile, and a store in our own border.
shared vec4 sampled_origins[2 * 27];
shared ivec4 border_origins[2 * 27];

// Call, and pass a barrier, before locate().
void gather_neighbours(Brick brick) {
    if (!BRICKS || gl_LocalInvocationIndex >= 27) return;
    int slot = neighbours[brick.slot * 27 + gl_LocalInvocationIndex];
    ivec3 tile = atlas_tile(slot < 0 ? brick.slot : slot), direction = unflatten(gl_LocalInvocationIndex, 3) - 1;
    [[unroll]] for (int field = 0; field < (FINE > 1 ? 2 : 1); ++field) {
        int side = BRICK_SIDE * (field == 0 ? COARSE : FINE);
        ivec3 first = tile * (side + 2) + ATLAS_INSET;
        sampled_origins[27 * field + gl_LocalInvocationIndex] = vec4(first - side * direction, slot >= 0);
        border_origins[27 * field + gl_LocalInvocationIndex] =
            ivec4(first + (slot < 0 ? 1 : -side) * direction, slot >= 0);
    }
}

struct Site {
    vec3 uvw;
    float inside;  // 1 in the gas and behind walls; falls to 0 within a voxel of open air
};

// Which of the 27 bricks holds a point. Comparing is several times cheaper than floor().
int neighbour_holding(int scale, vec3 point) {
    return int(dot(step(0, point) + step(BRICK_SIDE * scale, point), vec3(1, 3, 9)));
}

// `fades_high` names the high faces that end the field even if they are walls.
Site locate(Brick brick, int scale, vec3 point, bvec3 fades_high) {
    // The open faces, as a box of their own that reaches far behind each wall. A thread works that out once.
    const int FAR = 8192;
    vec3 low = vec3(mix(max(brick.low * scale, -FAR), ivec3(-FAR), low_walls(brick)));
    vec3 end =
        vec3(mix(min(brick.end * scale, FAR), ivec3(FAR), greaterThan(uvec3(high_walls(brick)), uvec3(fades_high))));
    float inside = clamp(smallest(0.5 * (end - low + 1) - abs(point - 0.5 * (low + end))), 0, 1);
    if (!BRICKS) return Site((vec3(brick.first * scale) + point) * texel_size(scale), inside);

    vec3 inner = clamp_to_box(brick, scale, point);
    vec4 origin = sampled_origins[27 * int(scale > 1) + neighbour_holding(scale, inner)];
    return Site((origin.xyz + inner) * texel_size(scale), inside * origin.w);
}

Site locate(Brick brick, int scale, vec3 point) {
    return locate(brick, scale, point, bvec3(false));
}

vec4 sample_at(sampler3D field, Site site) {
    return textureLod(field, site.uvw, 0);
}

struct Range {
    vec4 low, high;
};

// Of the voxels that a sample at `site` blends. The two samplers show the same field.
Range source_range(sampler3D minimum, sampler3D maximum, Site site) {
    if (MINMAX) return Range(sample_at(minimum, site), sample_at(maximum, site));
    ivec3 last = textureSize(minimum, 0) - 1;
    ivec3 corner = ivec3(floor(site.uvw * vec3(last + 1) - 0.5));
    Range range = Range(vec4(1e9), vec4(-1e9));
    [[unroll]] for (uint i = 0; i < 8; ++i) {
        vec4 source = texelFetch(minimum, clamp(corner + unflatten(i, 2), ivec3(0), last), 0);
        range = Range(min(range.low, source), max(range.high, source));
    }
    return range;
}

// For each axis along which a voxel lies on its brick's surface, the step through the 27 neighbours that leads out.
ivec3 steps_out(int scale, ivec3 voxel) {
    return BRICKS
               ? ivec3(1, 3, 9) * (ivec3(equal(voxel, ivec3(BRICK_SIDE * scale - 1))) - ivec3(equal(voxel, ivec3(0))))
               : ivec3(0);
}

// Writes a voxel of the brick and the borders that repeat it; `beyond` goes where no neighbour is. Needs
// gather_neighbours(). Macros, because an image cannot keep its format as a function's argument.
#define STORE_BORDER(image, scale, voxel, value, beyond, step)                       \
    {                                                                                \
        ivec4 border = border_origins[27 * int(scale > 1) + 13 + (step)];            \
        imageStore(image, border.xyz + (voxel), border.w != 0 ? (value) : (beyond)); \
    }
#define STORE_SIDES(image, scale, voxel, value, beyond, steps, z)                                 \
    if (steps.x != 0) STORE_BORDER(image, scale, voxel, value, beyond, steps.x + z)               \
    if (steps.y != 0) {                                                                           \
        STORE_BORDER(image, scale, voxel, value, beyond, steps.y + z)                             \
        if (steps.x != 0) STORE_BORDER(image, scale, voxel, value, beyond, steps.x + steps.y + z) \
    }
#define STORE_VOXEL(image, brick, scale, voxel, value, beyond)                                                    \
    {                                                                                                             \
        if (BRICKS || in_box(brick, scale, voxel)) imageStore(image, first_texel(brick, scale) + (voxel), value); \
        ivec3 steps = steps_out(scale, voxel);                                                                    \
        STORE_SIDES(image, scale, voxel, value, beyond, steps, 0)                                                 \
        [[dont_flatten]] if (steps.z != 0) {                                                                      \
            STORE_BORDER(image, scale, voxel, value, beyond, steps.z)                                             \
            STORE_SIDES(image, scale, voxel, value, beyond, steps, steps.z)                                       \
        }                                                                                                         \
    }

uint voxel_random(Brick brick, int scale, ivec3 voxel, uint stream) {
    return hash(brick.first * scale + voxel, regions[brick.region].random + stream * 0x9e3779b9u);
}

#endif
