// Advection that no wall lets through, however thin. It reads the cells of the step before, which is when the scalars
// that it carries were placed.
#include "grid/cells.glsl"
#include "grid/voxels.glsl"

uint old_cell(Brick brick, ivec3 voxel) {
    if (BRICKS) {
        int slot = neighbour(brick.slot, clamp(voxel >> 4, -1, 1));
        return slot < 0 ? ALL_FACES : cell_at(slot, voxel & (BRICK_SIDE - 1));
    }
    voxel += brick.shift;
    if (!within(voxel, brick.low, brick.end)) return ALL_FACES;
    return cell_at(find_brick(brick.region, brick.first + voxel), voxel & (BRICK_SIDE - 1));
}

// The closed faces of a voxel that have gas on their other side too. A sample across one would mix two flows.
uint thin_walls(Brick brick, ivec3 voxel) {
    uint closed = ~old_cell(brick, voxel) & ALL_FACES, thin = 0;
    for (uint rest = closed == ALL_FACES ? 0 : closed; rest != 0; rest &= rest - 1) {
        int face = findLSB(rest);
        ivec3 beyond = voxel + unit(face / 2) * (face % 2 * 2 - 1);
        if (in_box(brick, COARSE, beyond) && (old_cell(brick, beyond) & ALL_FACES) != 0) thin |= 1u << face;
    }
    return thin;
}

// Walks from voxel to voxel, sliding along any closed face. Returns whether it met none.
bool walk(Brick brick, inout vec3 point, vec3 path) {
    ivec3 voxel = ivec3(floor(point)), way = 2 * ivec3(greaterThan(path, vec3(0))) - 1;
    vec3 pace = 1 / max(abs(path), 1e-9);
    vec3 crossing = mix(abs(vec3(voxel + max(way, 0)) - point) * pace, vec3(2), equal(path, vec3(0)));
    bool free = true;
    while (smallest(crossing) < 1) {
        int axis = crossing.x == smallest(crossing) ? 0 : crossing.y <= crossing.z ? 1 : 2;
        bvec3 along = bvec3(unit(axis));
        bool open = is_open(old_cell(brick, voxel), axis, way[axis] > 0);
        if (open) voxel += way * unit(axis);
        crossing = mix(crossing, open ? crossing + pace : vec3(2), along);
        free = free && open;
    }
    point = clamp(point + path, vec3(voxel) + 1e-3, vec3(voxel) + (1 - 1e-3));
    return free;
}

// A sample blends the voxel that holds its point with seven more, which lie this way from it.
ivec3 blend_direction(int scale, vec3 point) {
    return 2 * ivec3(greaterThanEqual(fract(point * scale), vec3(0.5))) - 1;
}

// A bit for each of those eight: whether open faces join it to the first.
uint joined_corners(Brick brick, int scale, vec3 point) {
    ivec3 voxel = ivec3(floor(point)), way = blend_direction(scale, point);
    ivec3 across = ((ivec3(floor(point * scale)) + way) >> findLSB(scale)) - voxel;
    uint joined = 1;
    [[dont_unroll]] for (uint corner = 0; corner < 7; ++corner) {
        if ((joined >> corner & 1) == 0) continue;
        uint cell = old_cell(brick, voxel + unflatten(corner, 2) * across);
        [[unroll]] for (int axis = 0; axis < 3; ++axis) {
            if (across[axis] == 0 || is_open(cell, axis, way[axis] > 0)) joined |= 1u << (corner | 1u << axis);
        }
    }
    return joined;
}

bool path_is_clear(Brick brick, vec3 point, vec3 path) {
    return walk(brick, point, path) && joined_corners(brick, FINE, point) == 255;
}

vec4 sample_joined(sampler3D field, Brick brick, vec3 point, uint joined) {
    vec3 own = floor(point * FINE) + 0.5, share = abs(point * FINE - own);
    vec4 total = vec4(0);
    float weights = 0;
    [[dont_unroll]] for (uint corner = 0; corner < 8; ++corner) {
        if ((joined >> corner & 1) == 0) continue;
        vec3 parts = mix(1 - share, share, bvec3(unflatten(corner, 2)));
        Site site = locate(brick, FINE, own + vec3(unflatten(corner, 2) * blend_direction(FINE, point)));
        ivec3 texel = ivec3(site.uvw * vec3(textureSize(field, 0)));
        total += parts.x * parts.y * parts.z * site.inside * texelFetch(field, texel, 0);
        weights += parts.x * parts.y * parts.z;
    }
    return total / weights;
}

uint sweep_over(Brick brick, vec3 point) {
    return solid_word(brick, ivec3(point), SWEPT);
}

// What the gas at `point` was, one `path` back.
vec4 carry_among_walls(sampler3D field, Brick brick, vec3 point, vec3 path) {
    uint sweep = sweep_over(brick, point);
    uint joined = 1;
    if (sweep != 0) {
        vec3 offset = vec3(sweep_offset(sweep));
        if (largest(abs(offset)) > REACH) return vec4(0);
        point += offset;
    } else {
        walk(brick, point, -path);
        joined = joined_corners(brick, FINE, point);
    }
    if (joined != 255) return sample_joined(field, brick, point, joined);
    Site site = locate(brick, FINE, point * FINE);
    return sample_at(field, site) * site.inside;
}
