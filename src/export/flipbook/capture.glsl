// For the flipbook's kernels, which have a thread for each pixel.
#include "export/flipbook/capture_data.h"
#include "render/lens.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(constant_id = CAPTURE_LIQUIDS) const bool LIQUIDS = false;
layout(push_constant) uniform Push {
    CaptureArgs args;
};
BUFFER(SLOT_LAYER) restrict buffer Layer {
    uvec2 layer[];
};
BUFFER(SLOT_NUMBERS) restrict buffer Numbers {
    float numbers[];
};

#define BRASA_TRACE_BINDING SLOT_SCENE
#define BRASA_TRACE_IMAGE_BINDING (SLOT_SAMPLED + SAMPLED_FIELDS)
#define BRASA_TRACE_CUBIC false

const float FAR = 1e20;

uvec2 own_pixel() {
    return gl_GlobalInvocationID.xy + uvec2(0, args.first_row);
}
bool is_in_picture() {
    return all(lessThan(own_pixel(), uvec2(args.lens.width, args.end_row)));
}
uint pixel_index() {
    return own_pixel().y * args.lens.width + own_pixel().x;
}
Ray own_ray() {
    return pixel_ray(args.lens, vec2(own_pixel()) + 0.5);
}

vec4 load_layer() {
    return vec4(unpackHalf2x16(layer[pixel_index()].x), unpackHalf2x16(layer[pixel_index()].y));
}

void store_layer(vec4 value) {
    value = nearest_half(value);
    layer[pixel_index()] = uvec2(packHalf2x16(value.xy), packHalf2x16(value.zw));
}
