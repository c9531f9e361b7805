// A host's own shaders: they draw a plane through a gas, with sample.glsl in a set and at bindings of their choice.
#define BRASA_SAMPLE_SET 1
#define BRASA_SAMPLE_BINDING 3
#include <brasa/sample.glsl>

layout(push_constant) uniform Slice {
    vec3 corner;
    uint gas;
    vec3 across;  // from one pixel to the next
    uint shown;
    vec3 down;
}
slice;
