#version 450
// The divergence that the first guess would leave. The velocity's w is the divergence that is wanted.
// With SUMS_ONLY it only sums that for each brick, and counts its fluid cells, for pressure_balance.comp.
#include "grid/pressure.glsl"
#include "grid/voxels.glsl"

layout(constant_id = CONSTANT_SWITCH) const bool SUMS_ONLY = false;

layout(local_size_x = BRICK_SIDE, local_size_y = BRICK_SIDE) in;

#include "grid/group_sum.glsl"

layout(constant_id = CONSTANT_LAYERS) const int SPLIT_LAYERS = BRICK_SIDE;
const int LAYERS = SUMS_ONLY ? BRICK_SIDE : SPLIT_LAYERS;
#include "grid/pressure_restrict.glsl"

BUFFER(0) restrict readonly buffer Pressure {
    float pressure[];
};
BUFFER(1) restrict writeonly buffer Residuals {
    float residuals[];
};
SAMPLED(0) sampler3D velocity;

void main() {
    Brick brick = group_brick();
    ivec2 place = ivec2(gl_LocalInvocationID.xy);
    uvec4 cells = column_at(brick.slot, place);
    Column column = find_column(brick.slot, place);
    float excess = args.balanced != 0 ? totals[brick.region].w : 0, keep = kept_share(brick.region);

    int first = LAYERS == BRICK_SIDE ? 0 : int(gl_WorkGroupID.x) * LAYERS;
    vec4 above = load_voxel(velocity, brick, COARSE, ivec3(place, first));
    float pair = 0;
    vec2 total = vec2(0);
    [[unroll]] for (int i = 0; i < BRICK_SIDE; ++i) {
        if (i >= LAYERS) break;
        int z = first + i;
        ivec3 voxel = ivec3(place, z);
        uint cell = cell_in(cells, z);
        vec4 own = above;
        above = load_voxel(velocity, brick, COARSE, voxel + unit(2));
        vec3 beyond = vec3(load_voxel(velocity, brick, COARSE, voxel + unit(0)).x,
                           load_voxel(velocity, brick, COARSE, voxel + unit(1)).y, above.z);
        float outflow = sum(mix(vec3(0), beyond, high_faces(cell)) - mix(vec3(0), own.xyz, low_faces(cell)));
        if (SOLIDS && cell != (FLUID | ALL_FACES) && (cell & FLUID) != 0) {
            for (int axis = 0; axis < 3; ++axis) {
                outflow +=
                    closed_face_velocity(brick, voxel + unit(axis), axis) - closed_face_velocity(brick, voxel, axis);
            }
        }
        float residual = own.w - excess - outflow - keep * APPLY_OPERATOR(pressure, column, z, cell);
        if (LIQUID) residual -= keep * surface_diagonal(place, z) * pressure[column.own + z * LAYER];
        if ((cell & FLUID) == 0) residual = 0;
        total += vec2(residual, (cell & FLUID) != 0);
        if (SUMS_ONLY) continue;
        residuals[column.own + z * LAYER] = residual;
        if (i % 2 == 1) layer_pairs[i / 2 * LAYER + gl_LocalInvocationIndex] = pair + residual;
        pair = residual;
    }
    if (SUMS_ONLY) {
        vec4 brick_total = group_sum(vec4(total, 0, 0));
        if (gl_LocalInvocationIndex == 0) totals[MAX_REGIONS + gl_WorkGroupID.y] = brick_total;
    } else {
        restrict_residual(brick.slot);
    }
}
