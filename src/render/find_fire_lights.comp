#version 450
// Stands a few balls of light in for a medium's glowing tiles: the widest, brightest cluster is cut in two until there
// are enough. One workgroup for each medium. Sums run in a fixed order, so pictures repeat.
#define BRASA_TRACE_ACCESS
#include "render/traced.glsl"

layout(local_size_x = 256) in;

BUFFER(SLOT_TILE_SURVEYS) restrict buffer Surveys {
    TileSurvey surveys[];
};
BUFFER(1) restrict readonly buffer Glowing {
    uint glowing_medium[];
};

const uint RAYS = 32;

struct Cluster {
    vec3 power, centre;
    vec3 variance;  // among its tiles' centres
    float spread;   // within them
};
shared Cluster clusters[32];

// Power, and its first and second moments, for each side of a cut.
const uint SUMS = 6;
shared vec4 sums[256 * SUMS];

void add_up(bool takes_part, uint first, uint stride) {
    if (takes_part) {
        vec4 total = sums[first];
        [[unroll]] for (uint i = 1; i < 16; ++i)
            total += sums[first + i * stride];
        sums[first] = total;
    }
    barrier();
}

// Each thread chains together the glowing tiles of every 256th slot.
uint chain_tiles(uint medium) {
    uint head = NOBODY;
    for (uint slot = BRASA_MEDIUM(medium).first_slot + gl_LocalInvocationIndex; slot < BRASA_MEDIUM(medium).end_slot;
         slot += 256) {
        if (glowing_medium[slot] != medium + 1) continue;
        surveys[slot].next = head;
        surveys[slot].cluster = 0;
        head = slot;
    }
    return head;
}

// Moves a cluster's tiles that lie beyond `about`, along `axis`, to the cluster `other`, and measures both. Moments are
// taken about that point, or a far fire's would drown in rounding.
void cut(uint head, uint cluster, uint other, vec3 about, vec3 axis) {
    vec4 own[SUMS];
    [[unroll]] for (uint i = 0; i < SUMS; ++i)
        own[i] = vec4(0);
    for (uint slot = head; slot != NOBODY;) {
        TileSurvey tile = surveys[slot];
        vec3 offset = tile.centre - about;
        bool moves = tile.cluster == cluster && dot(offset, axis) > 0;
        if (moves) surveys[slot].cluster = other;
        [[unroll]] for (uint side = 0; side < 2; ++side) {
            vec3 power = tile.cluster == cluster && moves == (side == 1) ? tile.power : vec3(0);
            own[3 * side] += vec4(power, sum(power) * tile.spread);
            own[3 * side + 1].xyz += sum(power) * offset;
            own[3 * side + 2].xyz += sum(power) * offset * offset;
        }
        slot = tile.next;
    }
    uint thread = gl_LocalInvocationIndex;
    [[unroll]] for (uint i = 0; i < SUMS; ++i)
        sums[256 * i + thread] = own[i];
    barrier();
    add_up(thread < 16 * SUMS, thread / 16 * 256 + thread % 16, 16);
    add_up(thread < SUMS, 256 * thread, 1);
    if (thread < (other == NOBODY ? 1 : 2)) {
        vec4 power = sums[768 * thread];
        float weight = max(sum(power.rgb), 1e-30);
        vec3 mean = sums[768 * thread + 256].xyz / weight, squares = sums[768 * thread + 512].xyz / weight;
        clusters[thread == 0 ? cluster : other] =
            Cluster(power.rgb, about + mean, max(squares - mean * mean, 0), power.a / weight);
    }
    barrier();
}

// Returns whether there was one to cut.
bool cut_widest(uint head, uint count) {
    uint widest = 0;
    float most = 0;
    for (uint i = 0; i < count; ++i) {
        float score = sum(clusters[i].power) * (largest(clusters[i].variance) - 0.1 * clusters[i].spread);
        widest = score > most ? i : widest;
        most = max(most, score);
    }
    vec3 variance = clusters[widest].variance;
    int axis = variance.y == largest(variance) ? 1 : (variance.x >= variance.z ? 0 : 2);
    cut(head, widest, count, clusters[widest].centre, most > 0 ? vec3(unit(axis)) : vec3(0));
    return most > 0;
}

float radius_of(uint cluster) {
    return sqrt(sum(clusters[cluster].variance) + clusters[cluster].spread);
}

// The share of light, given off evenly along one ray from the middle, that gets out of the ball.
float escape(uint medium, uint cluster, uint ray) {
    float y = 1 - (2 * ray + 1.0) / RAYS, around = 2.39996323 * ray;
    vec3 direction = vec3(sqrt(1 - y * y) * vec2(cos(around), sin(around)), y).xzy;
    float reach = BRASA_SETTINGS.shadows != 0 ? 1.3 * radius_of(cluster) : 0;
    float depth =
        brasa_medium_depth(medium, clusters[cluster].centre, direction, reach, BrasaShadowSteps(4, 1.3, 32), 0.5);
    return depth > 1e-3 ? (1 - exp(-depth)) / depth : 1;
}

void main() {
    uint medium = gl_WorkGroupID.x, wanted = BRASA_MEDIUM(medium).light_count, thread = gl_LocalInvocationIndex;
    if (wanted == 0) return;
    uint head = chain_tiles(medium), count = 1;
    vec3 middle = 0.5 * (vec3(BRASA_MEDIUM(medium).low) + vec3(BRASA_MEDIUM(medium).end));
    cut(head, 0, NOBODY, medium_to_world(medium, vec4(middle, 1)), vec3(0));
    for (bool more = true; more && count < wanted; count += uint(more)) more = cut_widest(head, count);

    for (uint first = 0; first < wanted; first += 256 / RAYS) {
        uint cluster = first + thread / RAYS;
        bool shines = cluster < count && sum(clusters[cluster].power) > 0;
        barrier();
        sums[thread].x = shines ? escape(medium, cluster, thread % RAYS) : 0;
        barrier();
        if (thread % RAYS != 0 || cluster >= wanted) continue;
        float share = 0;
        for (uint i = 0; i < RAYS; ++i) share += sums[thread + i].x / RAYS;
        uint light = BRASA_MEDIUM(medium).first_light + cluster;
        brasa_scene.fire_lights[2 * light] =
            shines ? vec4(clusters[cluster].centre, radius_of(cluster)) : vec4(0, 0, 0, 1);
        brasa_scene.fire_lights[2 * light + 1] =
            shines ? vec4(share * BRASA_MEDIUM(medium).firelight * clusters[cluster].power, 0) : vec4(0);
    }
}
