#version 450
#include "slice.glsl"

layout(location = 0) flat out vec4 low;
layout(location = 1) flat out vec4 high;

void main() {
    low.w = float(brasa_gas_bounds(slice.gas, low.xyz, high.xyz));
    high.w = brasa_gas_voxel_size(slice.gas);
    gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);
}
