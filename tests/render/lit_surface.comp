#version 450
// A host's use of brasa_firelight(), at one point of a surface.
#include "render/traced.glsl"

layout(local_size_x = 1) in;

layout(push_constant) uniform Push {
    vec4 point, normal;
};
FIELD_OUT(0) shown;

void main() {
    imageStore(shown, ivec3(0), vec4(brasa_firelight(point.xyz, normal.xyz, 0.5), 1));
}
