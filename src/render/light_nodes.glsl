// The light's nodes are the corners of LIGHT_SIDE^3 cells in each tile. A workgroup takes a block of them.
#include "render/tile_list.glsl"

layout(constant_id = CONSTANT_LIGHT_SIDE) const int LIGHT_SIDE = 8;
const int BLOCK = LIGHT_SIDE < 8 ? LIGHT_SIDE : 8;

ivec3 block_corner() {
    return BLOCK * unflatten(gl_WorkGroupID.z, 2);
}
