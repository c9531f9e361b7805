#version 450
// Adds each particle to the sums of a band of rows, as a disc that is smeared along its way. The sums of one particle
// come to its disc's area, however small or fast it is.
#include "render/pixels.glsl"
#include "streaks/shading.glsl"

BUFFER(SLOT_STREAK_SUMS) restrict buffer Sums {
    uint sums[];
};
BUFFER(SLOT_SPARKS) restrict readonly buffer Particles {
    Spark particles[];
};

// In pixels. A smaller disc is drawn as a Gaussian that is just wide enough not to flicker between pixels.
const float SMALL_RADIUS = 1.05, LEAST_VARIANCE = 0.3;

// Places are in pixels, with x and y swapped if it is steep, so that it always runs mostly along x.
struct Streak {
    vec4 seen;
    vec2 tail, way;  // `way` has length 1
    float span, radius;
    float tail_distance, head_distance;  // from the near plane
    float margin;                        // along y, on each side of its line
    int first_column, rows;
    uint pixel_count, key;
    bool is_steep;
};

shared Streak streaks[STREAK_GROUP];
shared uint ends[STREAK_GROUP + 1];  // of each streak's pixels, among all of the workgroup's

float variance_of(float radius) {
    return LEAST_VARIANCE + 0.25 * radius * radius;
}

// The normal distribution's, to within 0.001.
float cumulative(float x) {
    x = clamp(x, -5, 5);
    return 1 / (1 + exp(-x * (1.5976 + 0.070566 * x * x)));
}

// The share of the time and of a pixel that the disc covers. `place` is along and across the streak, from its tail.
float cover_at(vec2 place, float span, float radius) {
    if (radius < SMALL_RADIUS) {
        float variance = variance_of(radius), sigma = sqrt(variance);
        float along = (cumulative(place.x / sigma) - cumulative((place.x - span) / sigma)) / span;
        return PI * radius * radius * along * exp(-0.5 * place.y * place.y / variance) / (sqrt(2 * PI) * sigma);
    }
    float total = 0;
    for (int i = 0; i < 4; ++i) {
        float across = place.y + (i - 1.5) / 4, half_chord = sqrt(max(radius * radius - across * across, 0));
        total += max(min(place.x + half_chord, span) - max(place.x - half_chord, 0), 0);
    }
    return total / (4 * span);
}

// The band's first and last pixels.
ivec4 band_of(bool is_steep) {
    ivec4 band = ivec4(0, args.first_row, args.lens.width - 1, args.end_row - 1);
    return is_steep ? band.yxwz : band;
}

void draw_pixel(Streak streak, uint index) {
    ivec4 band = band_of(streak.is_steep);
    ivec2 pixel = ivec2(streak.first_column + int(index) / streak.rows, 0);
    float line = streak.tail.y + (pixel.x + 0.5 - streak.tail.x) * streak.way.y / streak.way.x;
    pixel.y = int(max(ceil(line - streak.margin - 0.5), float(band.y))) + int(index) % streak.rows;
    vec2 offset = vec2(pixel) + 0.5 - streak.tail;
    vec2 place = vec2(dot(offset, streak.way), offset.y * streak.way.x - offset.x * streak.way.y);
    float cover = cover_at(place, streak.span, streak.radius);
    if (pixel.y > band.w || pixel.y + 0.5 > line + streak.margin || cover <= 0) return;

    if (streak.is_steep) pixel = pixel.yx;
    float away = mix(streak.tail_distance, streak.head_distance, clamp(place.x / streak.span, 0, 1));
    if (away > distance_at(pixel, ray_through(vec2(pixel) + 0.5))) return;
    vec4 amounts = cover * streak.seen * vec4(vec3(STREAK_LIGHT_UNIT), STREAK_COVER_UNIT);
    // Rounded at random, so that a million faint ones still add up.
    float dither = unit_random(hash(ivec3(pixel, 0), streak.key));
    uint first = 4 * ((pixel.y - args.first_row) * args.lens.width + pixel.x);
    uvec4 parts = uvec4(min(amounts + dither, 1e9)), before = uvec4(0);
    [[unroll]] for (int i = 0; i < 4; ++i) {
        if (parts[i] != 0) before[i] = atomicAdd(sums[first + i], parts[i]);
    }
    [[unroll]] for (int i = 0; i < 4; ++i) {
        if (((before[i] | (before[i] + parts[i])) & STREAK_OVERFLOW) != 0) atomicOr(sums[first + i], STREAK_OVERFLOW);
    }
}

vec3 to_world(vec4 own) {
    return vec3(dot(look.to_world[0], own), dot(look.to_world[1], own), dot(look.to_world[2], own));
}

float depth_of(vec3 point) {
    return dot(point - args.lens.origin, args.lens.forward);
}

// From the eye, or without perspective from the lens's plane.
float eye_distance(vec3 point) {
    return args.lens.orthographic != 0 ? depth_of(point) : distance(point, args.lens.origin);
}

float near_distance(vec3 point) {
    float depth = depth_of(point);
    return args.lens.orthographic != 0 ? depth - args.near_plane : eye_distance(point) * (1 - args.near_plane / depth);
}

// It has no pixels if it misses the band.
Streak streak_of(Spark particle) {
    Streak streak = Streak(vec4(0), vec2(0), vec2(1, 0), 1, 0, 0, 0, 0, 0, 1, 0, scramble(particle.id), false);
    bool is_flat = args.lens.orthographic != 0;
    float radius = 0.5 * particle.size * look.scale;
    vec3 head = to_world(vec4(particle.position, 1));
    vec3 back = to_world(vec4(-particle.velocity * min(look.seconds, particle.flight), 0));
    float nearest = is_flat ? args.near_plane : max(args.near_plane, 2 * radius), clearance = depth_of(head) - nearest;
    if (clearance <= 0) return streak;
    vec3 tail = head + back * min(clearance / max(-dot(back, args.lens.forward), 1e-20), 1),
         middle = 0.5 * (head + tail);

    vec2 lens_shift = vec2(args.offset_x, args.offset_y);
    vec2 from = pixel_place(args.lens, tail) - lens_shift, to = pixel_place(args.lens, head) - lens_shift;
    streak.is_steep = abs(to.y - from.y) > abs(to.x - from.x);
    if (streak.is_steep) {
        from = from.yx;
        to = to.yx;
    }
    streak.radius = radius * 0.5 * args.lens.height / (length(args.lens.up) * (is_flat ? 1 : depth_of(middle)));
    if (distance(from, to) > 1e-3) streak.way = normalize(to - from);
    // A large disc that stands still gets its soft edge from a pixel's worth of smear.
    streak.span = max(distance(from, to), streak.radius < SMALL_RADIUS ? 0.25 : 1);
    streak.tail = 0.5 * (from + to - streak.span * streak.way);

    float reach = streak.radius < SMALL_RADIUS ? 3 * sqrt(variance_of(streak.radius)) : streak.radius + 1;
    vec4 band = vec4(band_of(streak.is_steep));
    vec2 first = max(ceil(min(from, to) - reach - 0.5), band.xy),
         last = min(floor(max(from, to) + reach - 0.5), band.zw);
    if (!all(lessThanEqual(first, last))) return streak;
    streak.margin = reach / abs(streak.way.x);
    streak.first_column = int(first.x);
    streak.rows = int(min(2 * streak.margin + 1, band.w - band.y + 1));
    streak.tail_distance = near_distance(tail) - radius;
    streak.head_distance = near_distance(head) - radius;
    vec3 to_eye = is_flat ? -args.lens.forward : normalize(args.lens.origin - middle);
    streak.seen = seen_of(particle, middle, to_eye, max(eye_distance(middle), 0), near_distance(middle));
    if (streak.seen.a > 1e-5) streak.pixel_count = uint(last.x - first.x + 1) * streak.rows;
    return streak;
}

// Streaks differ a thousandfold in size, so their pixels are dealt evenly among the threads.
void main() {
    uint thread = gl_LocalInvocationIndex,
         slot = (gl_WorkGroupID.y * STREAK_ROW + gl_WorkGroupID.x) * STREAK_GROUP + thread;
    streaks[thread].pixel_count = 0;
    if (slot < look.slot_count && particles[slot].age < particles[slot].life)
        streaks[thread] = streak_of(particles[slot]);
    barrier();
    uint end = 0;
    for (uint i = 0; i <= thread; ++i) end += streaks[i].pixel_count;
    ends[thread] = end;
    barrier();
    uint which = 0;
    for (uint i = thread; i < ends[STREAK_GROUP - 1]; i += STREAK_GROUP) {
        while (i >= ends[which]) ++which;
        draw_pixel(streaks[which], i + streaks[which].pixel_count - ends[which]);
    }
}
