#version 450
// Marches each pixel's ray through one gas, and lays the result over what the target holds.
#include "render/medium.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

BUFFER(2) restrict readonly buffer Censuses { Census census[]; };
SAMPLED(1) sampler3D lighting;
SAMPLED(2) sampler2D scene_depth;
layout(binding = SLOT_IMAGE, rgba16f) uniform restrict image2D target;

const float OPAQUE = 0.002;

// Gas fades over this many velocity voxels toward an open face, so that the box does not show.
const float FADE_VOXELS = 5;

float box_fade(vec3 point) {
    Brick box = brick_at(ivec3(0), 0, args.region);
    vec3 below = mix(point - vec3(box.low), vec3(1e9), low_walls(box));
    vec3 above = mix(vec3(box.end) - point, vec3(1e9), high_walls(box));
    float width = min(max(FADE_VOXELS, 0.06 * smallest(vec3(box.end - box.low))), 32);
    return smoothstep(0, width, smallest(min(below, above)));
}

// Distances are in velocity voxels.
vec4 march(vec3 origin, vec3 direction, float furthest, float jitter) {
    uint region = args.region;
    vec3 inverse_direction = safe_inverse(direction);
    vec3 low = vec3(max(census[region].low, regions[region].box_min));
    vec3 high = vec3(min(census[region].end, regions[region].box_end));
    vec2 span = box_span(origin, inverse_direction, low, high);
    span = vec2(max(span.x, 0), min(span.y, furthest));
    if (census[region].live == 0 || span.x >= span.y) return vec4(0);

    Look look = looks[region];
    Cursor cursor = new_cursor(region);
    float step = args.ray_step / FINE, metres = regions[region].voxel_size, through = 1;
    vec3 light = vec3(0), start = origin + span.x * direction;
    float reach = span.y - span.x;
    int steps = int(min(ceil(reach / step), 1e9));
    for (int i = 0; i < steps && through > OPAQUE;) {
        // Cross one octant, or one missing brick.
        vec3 point = start + min((i + jitter) * step, reach) * direction;
        bool exists = move_cursor(cursor, point);
        float side = exists ? 8 : BRICK_SIDE;
        vec3 corner = floor(point / side) * side;
        float leaves = box_span(start, inverse_direction, corner, corner + side).y;
        int last = clamp(int(leaves / step - jitter), i, steps - 1);
        uint contents = exists ? surveys[8 * cursor.slot + flatten((ivec3(corner) >> 3) & 1, 2)].contents : 0;
        for (; contents != 0 && i <= last; ++i) {
            float length = min(step, reach - i * step);
            point = start + (i * step + jitter * length) * direction;
            vec4 gas = sample_cursor(scalars, cursor, FINE, point);
            if (gas.z + gas.w <= 0) continue;
            float path = length * metres * box_fade(point), depth = gas.z * look.extinction * path;
            vec3 source = (contents & HOLDS_LIGHT) != 0 ? emission(look, gas) * path : vec3(0);
            if ((contents & HOLDS_SMOKE) != 0) source += look.albedo * depth * sample_cursor(lighting, cursor, COARSE, point).rgb;
            // Exact for gas that is uniform over the step.
            float passes = exp(-depth);
            light += through * source * (depth > 1e-3 ? (1 - passes) / depth : 1);
            through *= passes;
        }
        i = last + 1;
    }
    return vec4(light, through > OPAQUE ? 1 - through : 1);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (pixel.x >= view.lens.width || pixel.y >= view.lens.height) return;
    Ray ray = pixel_ray(view.lens, pixel + 0.5);
    float voxel_size = regions[args.region].voxel_size;
    float furthest = args.has_depth != 0 ? min(texelFetch(scene_depth, pixel, 0).x, 1e20) / voxel_size : 1e30;
    vec4 gas = march((ray.origin - regions[args.region].origin) / voxel_size, ray.direction, furthest,
                     pixel_jitter(uvec2(pixel), view.lens.frame));
    if (args.is_first == 0) gas += (1 - gas.a) * imageLoad(target, pixel);
    imageStore(target, pixel, nearest_half(gas));
}
