// The floor and the props, for the stage's kernels. One thread for each pixel.
#include "render/lens.glsl"

#include "grid/shapes.glsl"
#include "stage/stage_data.h"

layout(local_size_x = 8, local_size_y = 8) in;

layout(push_constant) uniform Push { SampleArgs args; };
BUFFER(0) restrict readonly buffer SettingBuffer {
    Setting setting;
    StageProp props[];
};

const float FAR = 1e30;

bool find_pixel(out ivec2 pixel) {
    pixel = ivec2(gl_GlobalInvocationID.xy);
    return pixel.x < setting.lens.width && pixel.y < setting.lens.height;
}

Ray sample_ray(ivec2 pixel) { return pixel_ray(setting.lens, pixel + vec2(args.subpixel_x, args.subpixel_y)); }

float prop_distance(uint index, vec3 point) { return shape_distance(props[index].shape, to_local(props[index].shape, point), 0); }

// Close enough to count as a hit.
float prop_tolerance(uint index) { return 2e-4 * distance(props[index].shape.low, props[index].shape.high); }

float hit_prop(uint index, Ray ray) {
    vec2 span = box_span(ray.origin, safe_inverse(ray.direction), props[index].shape.low, props[index].shape.high);
    float gone = max(span.x, 0);
    for (int i = 0; i < 96 && gone <= span.y; ++i) {
        float away = prop_distance(index, ray.origin + gone * ray.direction);
        if (away < prop_tolerance(index)) return gone;
        gone += away;
    }
    return FAR;
}

float hit_floor(Ray ray) {
    bool hits = setting.has_floor != 0 && ray.origin.y > 0 && ray.direction.y < -1e-6;
    return hits ? -ray.origin.y / ray.direction.y : FAR;
}
