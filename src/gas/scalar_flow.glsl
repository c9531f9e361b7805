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

shared uint block_reach[3 + 2], block_is_blocked;  // with spare words, as in SET_WORDS

// Whether a path from the block may meet a solid, where the thread's own go at most `reach` each way. Most blocks of a
// brick that is near solids are clear of them. It passes barriers.
bool block_meets_solids(Brick brick, vec3 reach) {
    uint thread = gl_LocalInvocationIndex;
    if (thread < 3) block_reach[thread] = 0;
    if (thread == 0) block_is_blocked = 0;
    barrier();
    [[unroll]] for (int axis = 0; axis < 3; ++axis) {
        uint voxels = uint(min(reach[axis], REACH) + 1.5);
        if (voxels > block_reach[axis]) atomicMax(block_reach[axis], voxels);
    }
    barrier();
    ivec3 margin = ivec3(block_reach[0], block_reach[1], block_reach[2]), size = 8 / FINE + 2 * margin;
    ivec3 low = block_corner(FINE) / FINE - margin;
    bool is_blocked = false;
    [[unroll]] for (int i = 0; i < RUN; ++i)
        is_blocked = is_blocked || sweep_over(brick, (run_voxel(i) + 0.5) / FINE) != 0;
    for (int i = int(thread); i < size.x * size.y * size.z && !is_blocked; i += 128) {
        ivec3 voxel = low + ivec3(i % size.x, i / size.x % size.y, i / (size.x * size.y));
        is_blocked = (old_cell(brick, voxel) & ALL_FACES) != ALL_FACES;
    }
    if (is_blocked) block_is_blocked = 1;
    barrier();
    return block_is_blocked != 0;
}

// As coarse_at(), but beside a thin wall it does not blend in the flow of the other side.
vec4 coarse_among_walls(sampler3D field, Brick brick, ivec3 voxel) {
    bool is_parted = FINE > 1 && thin_walls(brick, voxel / FINE) != 0;
    return is_parted ? load_voxel(field, brick, COARSE, voxel / FINE) : coarse_at(field, brick, voxel);
}
