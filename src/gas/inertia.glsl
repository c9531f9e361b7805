// For the two passes around the projection that give a gas variable density. With d its density over the air's, and a
// its acceleration, Newton's law can be written as  a = -grad p + (1 - d) (a - g).  Taking the last step's a on the
// right leaves a projection at constant density, and settles in a few steps.
//
// A workgroup takes 8^3 voxels. Accelerations are kept as the velocity that one step gains.
#include "gas/scalar_steps.glsl"

layout(local_size_x = 8, local_size_y = 8, local_size_z = 4) in;

const int RUN = 2;

ivec3 run_voxel(int i) {
    return block_corner(COARSE) + ivec3(gl_LocalInvocationID) + 4 * i * unit(2);
}

bool is_idle(Brick brick) {
    return gases[brick.region].expansivity == 0 || block_is_idle(brick, COARSE, block_corner(COARSE));
}
