// The flow that carries the scalars, for the two passes over them. A workgroup takes 8^3 voxels, four a thread.
#include "gas/gas.glsl"
#include "gas/walls.glsl"

layout(local_size_x = 8, local_size_y = 8, local_size_z = 2) in;

const int RUN = 4;

SAMPLED(3) sampler3D centred;

ivec3 run_voxel(int i) { return block_corner(FINE) + ivec3(gl_LocalInvocationID) + ivec3(0, 0, 2 * i); }

// The width of the eddies that detail noise adds, in fine voxels.
const float EDDY_VOXELS = 5;

// How far the gas of a fine voxel came in the step, and how far it will go in the next, in velocity voxels.
struct Paths {
    vec3 behind, ahead;
};

// By the midpoint rule. Under Euler's, the limiter would keep MacCormack from undoing the drift toward an eddy's centre.
Paths scalar_paths(Brick brick, ivec3 voxel) {
    vec3 point = (voxel + 0.5) / FINE;
    vec4 flow = FINE == 1 ? load_voxel(centred, brick, COARSE, voxel) : sample_own(centred, brick, COARSE, point);
    Site middle = locate(brick, COARSE, point - 0.5 * travel(brick, flow.xyz));
    vec3 bend = (sample_at(centred, middle).xyz - flow.xyz) * middle.inside;
    // The curl across one voxel is the speed of the eddies that the velocity grid is too coarse to hold.
    if (FINE > 1 && gases[brick.region].detail_noise > 0) {
        vec3 lattice = vec3((brick.first + regions[brick.region].offset) * FINE + voxel);
        flow.xyz += gases[brick.region].detail_noise * flow.w * noise_octave(lattice / EDDY_VOXELS, gases[brick.region].detail_drift).xyz;
    }
    return Paths(travel(brick, flow.xyz + bend), travel(brick, flow.xyz - bend));
}
