// The passes over the scalars, where they do not ride on the velocity's. A workgroup takes 8^3 voxels, four a thread.
#include "gas/empty_blocks.glsl"
#include "gas/scalar_steps.glsl"
#include "gas/walls.glsl"

layout(local_size_x = 8, local_size_y = 8, local_size_z = 2) in;

const int RUN = 4;

// From predict_velocity.comp: how far each voxel's gas came, and in w how far detail noise may move it.
SAMPLED(4) sampler3D trails;

ivec3 run_voxel(int i) { return block_corner(FINE) + ivec3(gl_LocalInvocationID) + ivec3(0, 0, 2 * i); }

// The width of the eddies that detail noise adds, in fine voxels.
const float EDDY_VOXELS = 5;

vec4 coarse_at(sampler3D field, Brick brick, ivec3 voxel) {
    return FINE == 1 ? load_voxel(field, brick, COARSE, voxel) : sample_own(field, brick, COARSE, (voxel + 0.5) / FINE);
}

// The curl across one voxel is the speed of the eddies that the velocity grid is too coarse to hold.
vec3 eddy_at(Brick brick, ivec3 voxel) {
    if (FINE == 1 || gases[brick.region].detail_noise == 0) return vec3(0);
    vec3 lattice = vec3((brick.first + regions[brick.region].offset) * FINE + voxel);
    return noise_octave(lattice / EDDY_VOXELS, gases[brick.region].detail_drift).xyz;
}
