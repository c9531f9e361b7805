#version 450
// Stands a few balls of light in for a medium's glowing tiles, by soft k-means. Nothing in it is a choice: the seeds
// follow the fire's covariance, and every tile gives a share to every ball. So the balls move only as the fire does,
// with no memory of earlier frames. One workgroup for each medium. Sums run in a fixed order, so pictures repeat.
#include "render/traced.glsl"

layout(local_size_x = 256) in;

BUFFER(SLOT_TILE_SURVEYS) restrict buffer Surveys {
    TileSurvey surveys[];
};
BUFFER(1) restrict readonly buffer Glowing {
    uint glowing_medium[];
};

BUFFER(SLOT_FOUND_LIGHTS) restrict writeonly buffer FoundLights {
    vec4 found_lights[];
};

const uint RAYS = 32;

// More rounds, or harder shares, fit a fire more closely but follow its wisps more wildly.
const uint ROUNDS = 4;
const float SOFTNESS = 0.67;

// Places are counted from the fire's centre, and power as a share of the fire's.
struct Ball {
    vec3 power, centre;
    float variance;
};
shared Ball balls[32];
shared vec3 seeds[32];

struct Fire {
    vec3 centre;
    float power;
    mat3 covariance;
};

const uint SUMS = 6;
shared vec4 sums[256 * SUMS];

void add_sixteen(bool takes_part, uint first, uint stride) {
    if (takes_part) {
        vec4 total = sums[first];
        [[unroll]] for (uint i = 1; i < 16; ++i)
            total += sums[first + i * stride];
        sums[first] = total;
    }
    barrier();
}

// Over all threads. Total i is left in sums[256 * i].
void add_up(vec4 own[SUMS]) {
    uint thread = gl_LocalInvocationIndex;
    barrier();
    [[unroll]] for (uint i = 0; i < SUMS; ++i)
        sums[256 * i + thread] = own[i];
    barrier();
    add_sixteen(thread < 16 * SUMS, thread / 16 * 256 + thread % 16, 16);
    add_sixteen(thread < SUMS, 256 * thread, 1);
}

// Each thread chains together the glowing tiles of every 256th slot.
uint chain_tiles(uint medium) {
    uint head = NOBODY;
    for (uint slot = BRASA_MEDIUM(medium).first_slot + gl_LocalInvocationIndex; slot < BRASA_MEDIUM(medium).end_slot;
         slot += 256) {
        if (glowing_medium[slot] != medium + 1) continue;
        surveys[slot].next = head;
        head = slot;
    }
    return head;
}

// Moments are taken about a point near the fire, or a far fire's would drown in rounding.
Fire measure_fire(uint head, vec3 about) {
    vec4 own[SUMS];
    [[unroll]] for (uint i = 0; i < SUMS; ++i)
        own[i] = vec4(0);
    for (uint slot = head; slot != NOBODY;) {
        TileSurvey tile = surveys[slot];
        vec3 offset = tile.centre - about;
        own[0] += sum(tile.power) * vec4(offset, 1);
        own[1].xyz += sum(tile.power) * (offset * offset + tile.spread / 3);
        own[2].xyz += sum(tile.power) * offset * offset.yzx;
        slot = tile.next;
    }
    add_up(own);
    float power = max(sums[0].w, 1e-30);
    vec3 mean = sums[0].xyz / power;
    vec3 squares = max(sums[256].xyz / power - mean * mean, 1e-12), mixed = sums[512].xyz / power - mean * mean.yzx;
    return Fire(about + mean, power,
                mat3(squares.x, mixed.x, mixed.z, mixed.x, squares.y, mixed.y, mixed.z, mixed.y, squares.z));
}

// An even pattern in a cube, stretched to the fire's covariance by its Cholesky factor. Most fires are tall, so the
// pattern is most even along Y.
vec3 seed_of(Fire fire, uint index, uint count) {
    float rank = index - 0.5 * (count - 1);
    vec3 pattern =
        sqrt(12.0) * vec3(fract(0.5 + 0.618034 * rank) - 0.5, rank / count, fract(0.5 + 0.754878 * rank) - 0.5);
    mat3 rest = fire.covariance;
    vec3 seed = vec3(0);
    [[unroll]] for (int i = 1; i < 4; ++i) {
        int axis = i % 3;
        vec3 column = rest[axis] * inversesqrt(max(rest[axis][axis], 1e-4 * fire.covariance[axis][axis]));
        seed += pattern[axis] * column;
        rest -= outerProduct(column, column);
    }
    return seed;
}

// A tile's share in a ball is exp(closeness - log_total).
float closeness(vec3 offset, float sharpness) {
    return -sharpness * dot(offset, offset);
}

void find_totals(uint head, Fire fire, uint count, float sharpness) {
    for (uint slot = head; slot != NOBODY; slot = surveys[slot].next) {
        vec3 place = surveys[slot].centre - fire.centre;
        float most = -1e30, total = 0;
        for (uint i = 0; i < count; ++i) {
            float own = closeness(place - seeds[i], sharpness), raised = max(most, own);
            total = total * exp(most - raised) + exp(own - raised);
            most = raised;
        }
        surveys[slot].log_total = most + log(total);
    }
}

// Three at a time, from `first` on.
void measure_balls(uint head, Fire fire, uint first, uint count, float sharpness) {
    vec4 own[SUMS];
    [[unroll]] for (uint i = 0; i < SUMS; ++i)
        own[i] = vec4(0);
    for (uint slot = head; slot != NOBODY;) {
        TileSurvey tile = surveys[slot];
        [[unroll]] for (uint i = 0; i < SUMS / 2; ++i) {
            vec3 offset = tile.centre - fire.centre - seeds[min(first + i, count - 1)];
            vec3 power = tile.power / fire.power * exp(min(closeness(offset, sharpness) - tile.log_total, 0));
            own[2 * i].rgb += power;
            own[2 * i + 1] += sum(power) * vec4(offset, dot(offset, offset) + tile.spread);
        }
        slot = tile.next;
    }
    add_up(own);
    uint thread = gl_LocalInvocationIndex;
    if (thread >= SUMS / 2 || first + thread >= count) return;
    vec3 power = sums[512 * thread].rgb;
    // A ball that gets next to nothing stays where it is.
    vec4 moments = sums[512 * thread + 256] / (sum(power) + 1e-9);
    balls[first + thread] =
        Ball(power, seeds[first + thread] + moments.xyz, max(moments.w - dot(moments.xyz, moments.xyz), 1e-12));
}

void find_balls(uint head, Fire fire, uint count) {
    uint thread = gl_LocalInvocationIndex;
    float variance = (fire.covariance[0].x + fire.covariance[1].y + fire.covariance[2].z) / pow(count, 0.67);
    [[dont_unroll]] for (uint turn = 0; turn < ROUNDS; ++turn) {
        if (thread < count) seeds[thread] = turn == 0 ? seed_of(fire, thread, count) : balls[thread].centre;
        barrier();
        float sharpness = 1 / (SOFTNESS * max(variance, 1e-12));
        find_totals(head, fire, count, sharpness);
        for (uint first = 0; first < count; first += SUMS / 2) measure_balls(head, fire, first, count, sharpness);
        barrier();
        variance = 0;
        for (uint i = 0; i < count; ++i) variance += sum(balls[i].power) * balls[i].variance;
    }
}

// The share of light, given off evenly along one ray from the middle, that gets out of the ball.
float escape(uint medium, vec4 ball, uint ray) {
    float y = 1 - (2 * ray + 1.0) / RAYS, around = 2.39996323 * ray;
    vec3 direction = vec3(sqrt(1 - y * y) * vec2(cos(around), sin(around)), y).xzy;
    float reach = BRASA_SETTINGS.shadows != 0 ? 1.3 * ball.w : 0;
    float depth = brasa_medium_depth(medium, ball.xyz, direction, reach, BrasaShadowSteps(4, 1.3, 32), 0.5);
    return depth > 1e-3 ? (1 - exp(-depth)) / depth : 1;
}

void main() {
    uint medium = gl_WorkGroupID.x, count = BRASA_MEDIUM(medium).light_count, thread = gl_LocalInvocationIndex;
    if (count == 0 || BRASA_MEDIUM(medium).tiles_of != medium || BRASA_MEDIUM(medium).is_hidden != 0) return;
    uint head = chain_tiles(medium);
    vec3 middle = 0.5 * (vec3(BRASA_MEDIUM(medium).low) + vec3(BRASA_MEDIUM(medium).end));
    Fire fire = measure_fire(head, medium_to_world(medium, vec4(middle, 1)));
    find_balls(head, fire, count);

    for (uint first = 0; first < count; first += 256 / RAYS) {
        uint index = first + thread / RAYS;
        Ball found = balls[min(index, count - 1)];
        vec4 ball = vec4(fire.centre + found.centre, sqrt(found.variance));
        bool shines = index < count && sum(found.power) > 1e-7;
        barrier();
        sums[thread].x = shines ? escape(medium, ball, thread % RAYS) : 0;
        barrier();
        if (thread % RAYS != 0 || index >= count) continue;
        float share = 0;
        for (uint i = 0; i < RAYS; ++i) share += sums[thread + i].x / RAYS;
        uint light = BRASA_MEDIUM(medium).first_light + index;
        found_lights[2 * light] = shines ? ball : vec4(0, 0, 0, 1);
        found_lights[2 * light + 1] = vec4(share * BRASA_MEDIUM(medium).firelight * fire.power * found.power, 0);
    }
}
