#version 450
// Takes the pressure's gradient off the open faces, and gives the closed ones their solid's velocity.
#include "grid/pressure.glsl"
#include "grid/voxels.glsl"

layout(local_size_x = BRICK_SIDE, local_size_y = BRICK_SIDE) in;

BUFFER(0) restrict readonly buffer Pressure {
    float pressure[];
};
SAMPLED(0) sampler3D velocity;
FIELD_OUT(0) projected;

const int LAYERS = 4;

void main() {
    Brick brick = group_brick();
    gather_neighbours(brick);
    ivec2 place = ivec2(gl_LocalInvocationID.xy);
    uvec4 cells = column_at(brick.slot, place);
    Column column = find_column(brick.slot, place);
    vec3 faces[LAYERS];
    [[unroll]] for (int i = 0; i < LAYERS; ++i) {
        int z = int(gl_WorkGroupID.x) * LAYERS + i;
        vec3 gradient = pressure[column.own + z * LAYER] - LOW_NEIGHBOURS(pressure, column, z);
        [[unroll]] for (int axis = 0; LIQUID && axis < 3; ++axis) {
            ivec3 voxel = brick.first + ivec3(place, z);
            gradient[axis] /= wet_share(surface_at(voxel).x, surface_at(voxel - unit(axis)).x);
        }
        faces[i] = load_voxel(velocity, brick, COARSE, ivec3(place, z)).xyz - gradient;
    }
    if (BRICKS) barrier();
    [[unroll]] for (int i = 0; i < LAYERS; ++i) {
        ivec3 voxel = ivec3(place, gl_WorkGroupID.x * LAYERS + i);
        uint cell = cell_in(cells, voxel.z);
        vec3 flow = faces[i];
        [[unroll]] for (int axis = 0; axis < 3; ++axis) {
            if (!is_open(cell, axis, false)) flow[axis] = closed_face_velocity(brick, voxel, axis);
        }
        if (BRICKS && cell == UNSORTED) flow = regions[brick.region].ambient_velocity;
        vec4 value = dithered_half(vec4(flow, 0), voxel_random(brick, COARSE, voxel, 0));
        STORE_VOXEL(projected, brick, COARSE, voxel, value, value);
    }
}
