#version 450
// Copies a pool's table and its gases' bounds into the map of sample.glsl, whose hash is the same as ours.
#include "grid/bricks.glsl"
#define BRASA_MAP_ACCESS
#include "fluid/mapped.glsl"

layout(local_size_x = 256) in;

BUFFER(1) restrict readonly buffer Censuses {
    Census census[];
};

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index <= grid.table_mask) {
        int slot = int(table[index]) - 1;
        ivec4 owner = owners[max(slot, 0)];
        brasa_map.table[index] = ivec4(owner.xyz, slot < 0 ? -1 : slot | owner.w << 16);
    }
    if (index < brasa_map.gas_count) {
        brasa_map.gases[index].low.xyz = census[index].low;
        brasa_map.gases[index].end.xyz = census[index].end;
    }
}
