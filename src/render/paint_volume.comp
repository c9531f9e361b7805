#version 450
// Paints a batch of a volume's tiles. One workgroup for each.
#include "render/traced.glsl"

#include "render/paint.glsl"

layout(push_constant) uniform Push {
    GatherArgs args;
};

BUFFER(2) restrict readonly buffer Colours {
    uvec2 colours[];
};

vec4 source_node(ivec3 node) {
    return unpack_halves(colours[gl_WorkGroupID.x * NODES + flatten(node, PAINT_SIDE)]);
}

void main() {
    paint(args.medium, args.first_slot + gl_WorkGroupID.x);
}
