// A block of 16 x 8 x 8 velocity voxels with a border, in shared memory: stencils are cheaper from here than through
// the texture units. Each thread takes a run of four voxels along z.
#include "gas/wall_bits.glsl"

layout(local_size_x = 8, local_size_y = 8, local_size_z = 4) in;

const ivec3 TILE = ivec3(16, 8, 8);
const ivec3 TILE_STRIDE = ivec3(1, TILE.x + 2, (TILE.x + 2) * (TILE.y + 2));
const int TILE_TEXELS = TILE_STRIDE.z * (TILE.z + 2);
const int RUN = 4;

shared uvec2 tile[TILE_TEXELS];

ivec3 tile_corner() {
    return TILE * ivec3(0, gl_WorkGroupID.x & 1, gl_WorkGroupID.x >> 1);
}

ivec3 run_start() {
    ivec3 thread = ivec3(gl_LocalInvocationID);
    return ivec3(thread.x + 8 * (thread.z & 1), thread.y, RUN * (thread.z >> 1));
}

int tile_index(ivec3 place) {
    return place.x + 1 + (place.y + 1) * TILE_STRIDE.y + (place.z + 1) * TILE_STRIDE.z;
}

// A staggered field does not store the faces of its high walls, so they are made 0 here.
void load_tile(sampler3D field, Brick brick, bool staggered) {
    // A thread for each column, which keeps the arithmetic out of the loop.
    uint column = gl_LocalInvocationIndex;
    if (column >= TILE_STRIDE.z) return;
    [[unroll]] for (int z = 0; z < TILE.z + 2; ++z) {
        ivec3 voxel = tile_corner() - 1 + ivec3(column % TILE_STRIDE.y, column / TILE_STRIDE.y, z);
        vec4 value = load_voxel(field, brick, COARSE, voxel);
        bvec3 walled = bvec3(uvec3(greaterThanEqual(voxel, brick.end)) & uvec3(high_walls(brick)));
        if (staggered) value = vec4(mix(value.xyz, vec3(0), walled), 0);
        tile[column + z * TILE_STRIDE.z] = uvec2(packHalf2x16(value.xy), packHalf2x16(value.zw));
    }
}

vec4 tile_at(int index) {
    uvec2 halves = tile[index];
    return vec4(unpackHalf2x16(halves.x), unpackHalf2x16(halves.y));
}

// Each component has a lattice of its own, half a voxel lower along its axis. `point` is on that lattice.
Site locate_component(Brick brick, int axis, vec3 point) {
    return locate(brick, COARSE, point, bvec3(unit(axis)));
}

float sample_component(sampler3D field, Brick brick, int axis, vec3 point) {
    Site site = locate_component(brick, axis, point);
    // Toward a high wall, the field fades to that wall's 0 and not to the wind.
    bool meets_wall = high_walls(brick)[axis] && point[axis] > brick.end[axis] - 0.5;
    return mix(meets_wall ? 0 : regions[brick.region].ambient_velocity[axis], sample_at(field, site)[axis],
               site.inside);
}
