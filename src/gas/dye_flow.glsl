// The passes that carry dye. A workgroup takes 8^3 velocity voxels.
#include "gas/scalar_steps.glsl"
#include "fluid/dye.glsl"
#include "gas/walls.glsl"

layout(local_size_x = 8, local_size_y = 8, local_size_z = 8) in;

SAMPLED(1) sampler3D old_scalars;
SAMPLED(2) sampler3D scalars;
SAMPLED(3) sampler3D centred;

// False if the thread has nothing to do. It passes a barrier.
bool find_voxel(out Brick brick, out ivec3 voxel) {
    brick = group_brick();
    voxel = block_corner(COARSE) + ivec3(gl_LocalInvocationID);
    gather_neighbours(brick);
    if (BRICKS) barrier();
    return gases[brick.region].dye != DYE_NONE && (BRICKS || in_box(brick, COARSE, voxel));
}

// By the midpoint rule, but not among solids, where the middle may lie across a wall.
Paths paths_of(Brick brick, ivec3 voxel) {
    vec4 own = load_own(centred, brick, COARSE, voxel);
    Site middle = locate(brick, COARSE, voxel + 0.5 - 0.5 * travel(brick, own.xyz));
    vec3 change = brick.near_solids ? vec3(0) : 2 * (sample_at(centred, middle).xyz - own.xyz) * middle.inside;
    Paths paths = paths_through(brick, own.xyz, change);
    if (!TRAILS_HOLD_EDDIES) return paths;
    vec3 stray = own.w * gases[brick.region].detail_noise * gases[brick.region].voxels_per_speed *
                 eddy_at(brick, FINE * (voxel + 0.5), travel(brick, own.xyz));
    return Paths(within_reach(paths.behind + stray), within_reach(paths.ahead + stray));
}
