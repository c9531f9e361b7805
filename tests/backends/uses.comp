#version 450
// Declares every buffer and image as writable, and uses each in its own way.
layout(local_size_x_id = 4, local_size_y = 2) in;

layout(std430, binding = 1) buffer Read {
    uint read[];
};
layout(std430, binding = 3) buffer Written {
    uint written[];
};
layout(std430, binding = 4) buffer Unused {
    uint unused[];
};
layout(std430, binding = 17) buffer Counted {
    uint counted;
};
layout(binding = 22) uniform sampler2D flat_image;
layout(binding = 28, r32f) uniform image2D loaded;
layout(binding = 30, rgba16f) uniform image3D stored;

struct Pair {
    vec3 first;
    uint second[3];
};
layout(push_constant) uniform Push {
    layout(offset = 32) Pair pair;
};

void main() {
    written[atomicAdd(counted, 1)] = read[gl_LocalInvocationIndex + pair.second[0]];
    imageStore(stored, ivec3(0), imageLoad(loaded, ivec2(0)) + texelFetch(flat_image, ivec2(0), 0));
}
