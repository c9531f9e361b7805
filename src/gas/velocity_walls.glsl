// Carries velocity among solids, so that no momentum crosses a wall, however thin. Needs velocity_tile.glsl.
#include "gas/walls.glsl"

// A sample of one component blends the two faces of its own voxel with those of three more, which lie this way.
ivec3 column_offset(vec3 point, int axis, uint column) {
    ivec3 way = 2 * ivec3(greaterThanEqual(fract(point), vec3(0.5))) - 1;
    return way * (int(column & 1) * unit((axis + 1) % 3) + int(column >> 1) * unit((axis + 2) % 3));
}

// A bit for each of those four: whether open faces join it to the first, or it is solid and so has the solid's
// velocity.
uint usable_columns(Brick brick, vec3 point, int axis) {
    ivec3 voxel = ivec3(floor(point)), way = column_offset(point, axis, 3);
    int u = (axis + 1) % 3, v = (axis + 2) % 3;
    uint joined = 1, solid = 0;
    [[dont_unroll]] for (uint column = 0; column < 4 && joined != 15; ++column) {
        uint cell = old_cell(brick, voxel + column_offset(point, axis, column));
        if (cell == 0) solid |= 1u << column;
        if ((joined >> column & 1) == 0) continue;
        if (is_open(cell, u, way[u] > 0)) joined |= 1u << (column | 1);
        if (is_open(cell, v, way[v] > 0)) joined |= 1u << (column | 2);
    }
    return joined | solid;
}

float sample_columns(sampler3D field, Brick brick, int axis, vec3 point, uint usable) {
    vec3 own = mix(floor(point) + 0.5, point + 0.5, bvec3(unit(axis))), share = abs(fract(point) - 0.5);
    float total = 0, weights = 0;
    [[dont_unroll]] for (uint column = 0; column < 4; ++column) {
        if ((usable >> column & 1) == 0) continue;
        ivec3 offset = column_offset(point, axis, column);
        vec3 parts = mix(mix(1 - share, share, notEqual(offset, ivec3(0))), vec3(1), bvec3(unit(axis)));
        total += parts.x * parts.y * parts.z * sample_component(field, brick, axis, own + vec3(offset));
        weights += parts.x * parts.y * parts.z;
    }
    return total / weights;
}

// Mends `carried`, the plain prediction for a voxel's low face, where a solid is in its way. Returns whether one is in
// the way of either of MacCormack's traces.
bool carry_face_among_walls(sampler3D field, Brick brick, ivec3 voxel, int axis, vec3 path, inout float carried) {
    uint cell = old_cell(brick, voxel);
    if (cell == UNSORTED) return false;
    vec3 start = voxel + 0.5 - 0.499 * vec3(unit(axis)), point = start;
    uint sweep = sweep_over(brick, voxel + 0.5);
    bool is_free = false;
    // Behind a wall that has passed over it, the voxel takes the flow of the side that it is now on.
    if (sweep != 0 && largest(abs(vec3(sweep_offset(sweep)))) <= REACH) {
        point += vec3(sweep_offset(sweep));
    } else if (is_open(cell, axis, false)) {
        is_free = walk(brick, point, -path);
    }
    uint usable = usable_columns(brick, point, axis);
    if (is_free && usable == 15) return !walk(brick, start, path) || usable_columns(brick, start, axis) != 15;
    carried = sample_columns(field, brick, axis, point, usable);
    return true;
}
