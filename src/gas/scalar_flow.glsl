// The passes over the scalars, where they do not ride on the velocity's. A workgroup takes 8^3 voxels, four a thread.
#include "fluid/empty_blocks.glsl"
#include "gas/scalar_steps.glsl"
#include "gas/walls.glsl"

layout(local_size_x = 8, local_size_y = 8, local_size_z = 2) in;

const int RUN = 4;

// From predict_velocity.comp: how far each voxel's gas came, and in w how far detail noise may move it.
SAMPLED(4) sampler3D trails;

ivec3 run_voxel(int i) {
    return block_corner(FINE) + ivec3(gl_LocalInvocationID) + ivec3(0, 0, 2 * i);
}

vec4 coarse_at(sampler3D field, Brick brick, ivec3 voxel) {
    return FINE == 1 ? load_voxel(field, brick, COARSE, voxel) : sample_own(field, brick, COARSE, (voxel + 0.5) / FINE);
}

// The same, but beside a thin wall it does not blend in the flow of the other side.
vec4 coarse_among_walls(sampler3D field, Brick brick, ivec3 voxel) {
    bool is_parted = FINE > 1 && thin_walls(brick, voxel / FINE) != 0;
    return is_parted ? load_voxel(field, brick, COARSE, voxel / FINE) : coarse_at(field, brick, voxel);
}
