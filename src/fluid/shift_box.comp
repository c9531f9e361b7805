#version 450
// Moves a field with its dense box, by whole voxels. The scalars come in as clear air; velocity
// comes in as it was at the old edge.
#include "fluid/fluid.glsl"

layout(constant_id = CONSTANT_SWITCH) const bool ON_SCALARS = false;

layout(local_size_x = 8, local_size_y = 8, local_size_z = 2) in;

SAMPLED(0) sampler3D field;
FIELD_OUT(0) shifted;

void main() {
    Brick brick = group_brick();
    int scale = ON_SCALARS ? FINE : COARSE;
    for (int z = 0; z < 8; z += 2) {
        ivec3 voxel = block_corner(scale) + ivec3(gl_LocalInvocationID) + z * unit(2);
        ivec3 source = voxel + brick.shift * scale;
        vec4 value = ON_SCALARS && !in_box(brick, scale, source) ? vec4(0) : load_voxel(field, brick, scale, source);
        STORE_VOXEL(shifted, brick, scale, voxel, value, value);
    }
}
