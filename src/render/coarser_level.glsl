// The level before this one, around a block: whether it is smooth enough to interpolate, and what that gives.
SAMPLED(2) sampler2D coarser_gas;
#ifdef FINDS_DEPTH
SAMPLED(3) sampler2D coarser_distances;
#endif

// Depths within this share of each other are of one surface.
const float SIMILAR_DEPTH = 0.03;

// Across the outline of a solid, the eye sees a far smaller error as a halo.
const float OUTLINE_TOLERANCE = 0.015;

// The block covers 8^2 cells of that level. These are their corners, and the gas also has a ring around those.
const int CORNERS = PIXEL_GROUP / 2 + 1, RINGED = CORNERS + 2;
shared uvec2 gas_around[RINGED * RINGED];
shared vec3 corners[CORNERS * CORNERS];  // roughness, the distance to the solids, and the gas's mean distance

ivec2 in_coarser_level(ivec2 point) {
    return clamp(point, ivec2(0), last_pixel() / int(2 * args.pixel_size));
}

// Its first row is as coarser() in marcher.cpp has it.
ivec2 kept_at(ivec2 point) {
    return in_level(point, 2 * args.pixel_size, max(args.first_row / PIXEL_GROUP * (PIXEL_GROUP / 2), 1) - 1);
}

vec4 coarser_gas_at(ivec2 point) {
    point = in_coarser_level(point);
    return texelFetch(coarser_gas, has_half_colour() ? point : kept_at(point), 0);
}

// Roughly as a screen shows it.
vec4 shown_at(ivec2 point) {
    vec4 gas = coarser_gas_at(point);
    return vec4(sqrt(max(gas.rgb, 0) / (1 + gas.rgb) + 0.004), gas.a);
}

// The largest second difference, which a cubic's error stays well under.
float roughness_at(ivec2 point) {
    vec4 own = shown_at(point), left = shown_at(point - ivec2(1, 0)), right = shown_at(point + ivec2(1, 0)),
         above = shown_at(point - ivec2(0, 1)), below = shown_at(point + ivec2(0, 1));
    vec4 bend = max(abs(left + right - 2 * own), abs(above + below - 2 * own));
    return min(min(min(left.a, right.a), min(above.a, below.a)), own.a) < 0 ? FAR
                                                                            : max(largest(bend.rgb), 0.7 * bend.a);
}

float solids_distance(ivec2 pixel) {
    if (args.depth == DEPTH_NONE) return FAR;
    Ray ray = ray_through(vec2(pixel) + 0.5);
    return distance_at(pixel, ray) + abs(args.near_plane);
}

// It passes a barrier.
void load_coarser_level() {
    ivec2 first = first_in_block() / 2;
    int thread = int(gl_LocalInvocationIndex), corner = thread - 128;
    if (thread < RINGED * RINGED) {
        ivec2 point = first + ivec2(thread % RINGED, thread / RINGED) - 1;
        gas_around[thread] = pack_halves(coarser_gas_at(point));
    } else if (corner >= 0 && corner < CORNERS * CORNERS) {
        ivec2 point = in_coarser_level(first + ivec2(corner % CORNERS, corner / CORNERS));
        vec3 found = vec3(roughness_at(point), solids_distance(point * int(2 * args.pixel_size)), 0);
#ifdef FINDS_DEPTH
        found.z = texelFetch(coarser_distances, kept_at(point), 0).x;
#endif
        corners[corner] = found;
    }
    barrier();
}

// Of the corners that a texel lies between. They are all the same one if it lies on that.
ivec2 corner_near(ivec2 place, int which) {
    return (place + ivec2(which & 1, which >> 1)) / 2;
}

vec4 gas_at(ivec2 corner) {
    return unpack_halves(gas_around[(corner.y + 1) * RINGED + corner.x + 1]);
}

bool can_interpolate(ivec2 place) {
    if ((place & 1) == ivec2(0)) return gas_at(place / 2).a >= 0;
    vec2 most = vec2(0);
    float nearest = FAR;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        ivec2 corner = corner_near(place, i);
        vec2 found = corners[corner.y * CORNERS + corner.x].xy;
        most = max(most, found);
        nearest = min(nearest, found.y);
    }
    // A ray that ends between where its neighbours do meets an amount of gas that is between theirs.
    float own = solids_distance((first_in_block() + place) * int(args.pixel_size));
    if (own < (1 - SIMILAR_DEPTH) * nearest || own > (1 + SIMILAR_DEPTH) * most.y) return false;
    bool is_outline = most.y > (1 + 2 * SIMILAR_DEPTH) * nearest;
    // What a coarse level gets wrong spreads over more pixels.
    float allowed = has_half_colour() ? FAR : tolerance() / args.pixel_size;
    return most.x < (is_outline ? min(allowed, OUTLINE_TOLERANCE) : allowed);
}

// By a Catmull-Rom spline, kept within the nearest corners so that a flame's edge does not ring.
vec4 interpolate(ivec2 place) {
    const vec4 MIDWAY = vec4(-1, 9, 9, -1) / 16, ON = vec4(0, 1, 0, 0);
    vec4 along_x = (place.x & 1) != 0 ? MIDWAY : ON, along_y = (place.y & 1) != 0 ? MIDWAY : ON;
    vec4 total = vec4(0), low = vec4(FAR), high = vec4(0);
    [[unroll]] for (int i = 0; i < 16; ++i) {
        float weight = along_x[i % 4] * along_y[i / 4];
        if (weight != 0) total += weight * gas_at(place / 2 + ivec2(i % 4, i / 4) - 1);
    }
    [[unroll]] for (int i = 0; i < 4; ++i) {
        ivec2 corner = corner_near(place, i);
        vec4 gas = gas_at(corner);
        low = min(low, gas);
        high = max(high, gas);
        depth_sum += max(min(largest(gas.rgb), 1), gas.a) * vec2(corners[corner.y * CORNERS + corner.x].z, 1);
    }
    return clamp(total, low, high);
}
