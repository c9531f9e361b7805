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

vec3 texel_size(int scale) { return scale == COARSE ? grid.velocity_texel : grid.scalar_texel; }

ivec3 first_texel(Brick brick, int scale) {
    return BRICKS ? atlas_tile(brick.slot) * (BRICK_SIDE * scale + 2) + ATLAS_INSET : brick.first * scale;
}

bool in_box(Brick brick, int scale, ivec3 voxel) { return within(voxel, brick.low * scale, brick.end * scale); }

// A voxel of the brick or of its border. One outside the box reads as the nearest inside.
vec4 load_voxel(sampler3D field, Brick brick, int scale, ivec3 voxel) {
    return texelFetch(field, first_texel(brick, scale) + clamp(voxel, brick.low * scale, brick.end * scale - 1), 0);
}

vec3 clamp_to_box(Brick brick, int scale, vec3 point) {
    return clamp(point, vec3(brick.low * scale) + 0.5, vec3(brick.end * scale) - 0.5);
}

// Filtered, at a point in the brick or on its surface.
vec4 sample_own(sampler3D field, Brick brick, int scale, vec3 point) {
    vec3 texel = vec3(first_texel(brick, scale)) + clamp_to_box(brick, scale, point);
    return textureLod(field, texel * texel_size(scale), 0);
}

// The atlas tile of each neighbour, and in w whether it exists.
shared vec4 neighbour_tiles[27];

// Call, and pass a barrier, before locate().
void gather_neighbours(Brick brick) {
    if (!BRICKS || gl_LocalInvocationIndex >= 27) return;
    int slot = neighbours[brick.slot * 27 + gl_LocalInvocationIndex];
    neighbour_tiles[gl_LocalInvocationIndex] = vec4(atlas_tile(slot < 0 ? brick.slot : slot), slot >= 0);
}

struct Site {
    vec3 uvw;
    float inside;  // 1 in the gas and behind walls; falls to 0 within a voxel of open air
};

// A point within REACH of the brick. `fades_high` names the high faces that end the field even if they are walls.
Site locate(Brick brick, int scale, vec3 point, bvec3 fades_high) {
    vec3 inner = clamp_to_box(brick, scale, point);
    vec3 below = mix(inner - point, vec3(0), low_walls(brick));
    vec3 above = mix(point - inner, vec3(0), greaterThan(uvec3(high_walls(brick)), uvec3(fades_high)));
    float inside = clamp(1 - largest(max(below, above)), 0, 1);
    if (!BRICKS) return Site((vec3(brick.first * scale) + inner) * texel_size(scale), inside);

    float side = BRICK_SIDE * scale;
    vec3 direction = floor(inner / side);
    vec4 tile = neighbour_tiles[int(dot(direction, vec3(1, 3, 9)) + 13.5)];
    return Site((tile.xyz * (side + 2) + ATLAS_INSET + inner - direction * side) * texel_size(scale), inside * tile.w);
}

Site locate(Brick brick, int scale, vec3 point) { return locate(brick, scale, point, bvec3(false)); }

vec4 sample_at(sampler3D field, Site site) { return textureLod(field, site.uvw, 0); }

// Clamps `value` to the range of the voxels that a sample at `site` blends. The two samplers show the same field.
vec4 limit_to_sources(vec4 value, sampler3D minimum, sampler3D maximum, int scale, Site site) {
    if (MINMAX) return clamp(value, sample_at(minimum, site), sample_at(maximum, site));
    ivec3 last = textureSize(minimum, 0) - 1;
    ivec3 corner = ivec3(floor(site.uvw * vec3(last + 1) - 0.5));
    vec4 low = vec4(1e9), high = vec4(-1e9);
    [[unroll]] for (uint i = 0; i < 8; ++i) {
        vec4 source = texelFetch(minimum, clamp(corner + unflatten(i, 2), ivec3(0), last), 0);
        low = min(low, source);
        high = max(high, source);
    }
    return clamp(value, low, high);
}

// The axes along which a voxel lies on its brick's surface, as bits.
uint surface_axes(int scale, ivec3 voxel) {
    uvec3 on = uvec3(lessThan((voxel + 1) & (BRICK_SIDE * scale - 1), ivec3(2)));
    return BRICKS ? on.x | on.y << 1 | on.z << 2 : 0;
}

// The border texel that repeats a surface voxel across `axes`: the neighbour's, or with no neighbour (w = 0) our own.
ivec4 border_texel(Brick brick, int scale, ivec3 voxel, uint axes) {
    int side = BRICK_SIDE * scale;
    ivec3 direction = ivec3(uvec3(axes) >> uvec3(0, 1, 2) & 1u) * (2 * min(voxel, 1) - 1);
    vec4 tile = neighbour_tiles[flatten(direction + 1, 3)];
    return ivec4(ivec3(tile.xyz) * (side + 2) + ATLAS_INSET + voxel + direction * (tile.w > 0 ? -side : 1), tile.w);
}

// Writes a voxel of the brick and the borders that repeat it; `beyond` goes where no neighbour is. Needs
// gather_neighbours(). A macro, because an image cannot keep its format as a function's argument.
#define STORE_VOXEL(image, brick, scale, voxel, value, beyond)                          \
    {                                                                                   \
        if (BRICKS || in_box(brick, scale, voxel)) {                                    \
            imageStore(image, first_texel(brick, scale) + (voxel), value);              \
        }                                                                               \
        uint surface = surface_axes(scale, voxel);                                      \
        for (uint axes = surface; axes != 0; axes = (axes - 1) & surface) {             \
            ivec4 border = border_texel(brick, scale, voxel, axes);                     \
            imageStore(image, border.xyz, border.w != 0 ? (value) : (beyond));          \
        }                                                                               \
    }

uint voxel_random(Brick brick, int scale, ivec3 voxel, uint stream) {
    return hash(brick.first * scale + voxel, regions[brick.region].random + stream * 0x9e3779b9u);
}

#endif
