// For kernels with a thread for each pixel of a host's target: its ray, and how far that goes.
#include "render/lens.glsl"
#include "render/traced.glsl"

#ifndef PIXEL_GROUP
#define PIXEL_GROUP 8
#endif
layout(local_size_x = PIXEL_GROUP, local_size_y = PIXEL_GROUP) in;

layout(push_constant) uniform Push {
    MarchArgs args;
};
SAMPLED(0) sampler2D scene_depth;
layout(binding = SLOT_IMAGE, rgba16f) uniform restrict image2D target;

const float FAR = 1e20;

ivec2 last_pixel() {
    return ivec2(args.lens.width, args.lens.height) - 1;
}

// Where a pixel of the viewport lies in the host's images.
ivec2 in_image(ivec2 pixel) {
    return pixel + ivec2(args.corner_x, args.corner_y);
}

// The thread's texel of the image that is written. False if it lies outside the rows to draw.
bool find_texel(out ivec2 texel) {
    texel = ivec2(gl_GlobalInvocationID.xy) + ivec2(0, args.first_row);
    return texel.x < args.lens.width && texel.y < args.end_row;
}

// At a metre's distance, or without perspective at any.
float pixel_width() {
    return 2 * length(args.lens.up) / args.lens.height;
}

float eye_to_near_plane(Ray ray) {
    return args.near_plane / dot(ray.direction, args.lens.forward);
}

// It starts on the near plane, and all distances along it are measured from there.
Ray ray_through(vec2 place) {
    Ray ray = pixel_ray(args.lens, place + vec2(args.offset_x, args.offset_y));
    return Ray(ray.origin + eye_to_near_plane(ray) * ray.direction, ray.direction);
}

// `kind` is one of the DEPTH_ values.
float distance_of(float held, uint kind, Ray ray) {
    if (kind == DEPTH_BUFFER) {
        held = args.depth_base + args.depth_slope * held;
        if (args.lens.orthographic == 0) held = 1 / max(held * dot(ray.direction, args.lens.forward), 1 / FAR);
    }
    return held < FAR ? max(held - eye_to_near_plane(ray), 0) : FAR;
}

float distance_at(ivec2 pixel, Ray ray) {
    if (args.depth == DEPTH_NONE) return FAR;
    return distance_of(texelFetch(scene_depth, in_image(pixel), 0).x, args.depth, ray);
}

// The reverse of distance_of(), for the image of the gas's depth.
float gas_depth_of(float distance, Ray ray) {
    float held = distance + eye_to_near_plane(ray);
    if (args.gas_depth != DEPTH_BUFFER) return held;
    if (args.lens.orthographic == 0) held = 1 / (held * dot(ray.direction, args.lens.forward));
    return clamp((held - args.depth_base) / args.depth_slope, 0, 1);
}

// What that image holds where there is no gas.
float depth_without_gas(ivec2 pixel, Ray ray) {
    return args.depth != DEPTH_NONE ? texelFetch(scene_depth, in_image(pixel), 0).x : gas_depth_of(FAR, ray);
}
