// One ray of the adaptive march. Include it after march_options.glsl.
float ray_stretch = 1, shapes_stretch = 1;

// Steps are longer still in thin smoke that barely glows, and behind thick smoke.
#define BRASA_STEP_SCALE(passed, has_shapes) \
    (ray_stretch > 1 ? (has_shapes ? shapes_stretch : 5 * ray_stretch - 4) * clamp(inversesqrt(4 * passed), 1, 3) : 1)
#include "render/blocks.glsl"

const vec4 NOT_MARCHED = vec4(0, 0, 0, -1);

// A level is marched only where its rays are at most this many voxels apart. Wider, they could miss a wisp. A small
// medium has short rays, and each of its voxels is more of what is seen.
const float WIDEST_SPACING = 1.4, WIDEST_IF_SMALL = 0.3;

// Gas further into a medium than this many voxels is seldom seen.
const float DEEPEST_VOXELS = 160;

// A ray is cut into parts of at least the first of these voxels, and keeps the exact march's steps up to the second.
const float SHORT_VOXELS = 56, EXACT_VOXELS = 80;

// Where the near voxels are from the first to the second share of the picture's height, long steps would draw ripples
// on flames. So their stretch falls, by up to the third.
const float LARGE_VOXEL = 0.005, HUGE_VOXEL = 0.01, STRETCH_GIVEN_UP = 0.75;

float pixel_width_at(float metres) {
    return pixel_width() * (args.lens.orthographic != 0 ? 1 : metres + args.near_plane);
}

bool is_too_sparse(Ray ray) {
    BRASA_FOR_EACH_MEDIUM(medium) {
        float voxel_size = BRASA_MEDIUM(medium).voxel_size;
        BrasaRay own = brasa_ray_in(medium, ray.origin, ray.direction);
        vec3 low = vec3(BRASA_MEDIUM(medium).low), end = vec3(BRASA_MEDIUM(medium).end);
        // Widened, since the whole box may lie between two rays.
        float margin =
            args.pixel_size * pixel_width_at(voxel_size * distance(own.origin, 0.5 * (low + end))) / voxel_size;
        vec2 span = box_span(own.origin, own.inverse, low - margin, end + margin);
        span.x = max(span.x, 0);
        float spacing = args.pixel_size * pixel_width_at(min(span.y, span.x + DEEPEST_VOXELS * voxel_size));
        float widest = distance(low, end) < 2 * SHORT_VOXELS ? WIDEST_IF_SMALL : WIDEST_SPACING;
        if (span.x < span.y && spacing > widest * voxel_size) return true;
    }
    return false;
}

// One of `parts` stretches of a texel's ray.
vec4 march_part(ivec2 texel, uint part, uint parts) {
    ivec2 pixel = texel * int(args.pixel_size);
    Ray ray = ray_through(vec2(pixel) + 0.5);
    if (args.pixel_size > 1 && !has_half_colour() && is_too_sparse(ray)) return part == 0 ? NOT_MARCHED : vec4(0);
    float reach = distance_at(pixel, ray), voxels = 0, voxel_share = 0;
    vec2 whole = vec2(FAR, 0);
    BRASA_FOR_EACH_MEDIUM(medium) {
        vec2 span = brasa_span(medium, brasa_ray_in(medium, ray.origin, ray.direction), reach);
        if (span.x >= span.y) continue;
        whole = vec2(min(whole.x, span.x), max(whole.y, span.y));
        float voxel_size = BRASA_MEDIUM(medium).voxel_size;
        voxels = max(voxels, (span.y - span.x) / voxel_size);
        voxel_share =
            max(voxel_share, voxel_size / (args.lens.height * pixel_width_at(span.x + SHORT_VOXELS * voxel_size)));
    }
    parts = min(parts, max(uint(voxels / SHORT_VOXELS), 1));
    if (part >= parts || voxels == 0) return vec4(0);
    ray_stretch = clamp(voxels / EXACT_VOXELS, 1, step_stretch());
    shapes_stretch = max(ray_stretch - STRETCH_GIVEN_UP * smoothstep(LARGE_VOXEL, HUGE_VOXEL, voxel_share), 1);
    vec2 span = parts == 1 ? vec2(0, reach) : mix(whole.xx, whole.yy, vec2(part, part + 1) / parts);
    // Noise in a coarse level would count as roughness, and be enlarged.
    float jitter = args.pixel_size == 1 && ray_stretch == 1 ? pixel_jitter(uvec2(texel), args.lens.frame) : 0.5;
    vec4 gas = brasa_trace(ray.origin + span.x * ray.direction, ray.direction, span.y - span.x, jitter);
    depth_sum.x += span.x * depth_sum.y;
    return gas;
}

// Where a texel is kept, of a level whose rows start at `first_row`.
ivec2 in_level(ivec2 texel, uint stride, uint first_row) {
    uint index = (texel.y - first_row) * ((args.lens.width + stride - 1) / stride) + texel.x;
    return ivec2(index % LEVEL_ROW, index / LEVEL_ROW);
}

void store_in_level(ivec2 texel, vec4 gas) {
    ivec2 kept = in_level(texel, args.pixel_size, args.first_row);
    imageStore(target, has_half_colour() ? texel : kept, nearest_half(gas));
#ifdef FINDS_DEPTH
    imageStore(gas_depth, kept, vec4(mean_distance()));
#endif
}
