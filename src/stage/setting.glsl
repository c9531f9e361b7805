// What all of the stage's kernels share. One thread for each pixel.
#include "render/lens.glsl"

#include "stage/stage_data.h"

layout(local_size_x = 8, local_size_y = 8) in;

layout(push_constant) uniform Push {
    SampleArgs args;
};
BUFFER(0) restrict readonly buffer SettingBuffer {
    Setting setting;
};

const float FAR = 1e20;

bool find_pixel(out ivec2 pixel) {
    pixel = ivec2(gl_GlobalInvocationID.xy) + ivec2(0, args.first_row);
    return pixel.x < setting.lens.width && pixel.y < args.end_row;
}

float square(float x) {
    return x * x;
}
vec2 heading(float turns) {
    return vec2(cos(2 * PI * turns), sin(2 * PI * turns));
}

// Three numbers from 0 to 1.
vec3 split_random(uint bits) {
    return vec3(uvec3(bits) >> uvec3(0, 10, 20) & 1023u) / 1024;
}
