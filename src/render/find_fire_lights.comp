#version 450
// Stands a few balls of light in for a medium's glowing tiles: the widest, brightest cluster is cut in two until there are
// enough. One workgroup for each medium. Sums run in a fixed order, so pictures repeat.
#define BRASA_TRACE_ACCESS
#include "render/traced.glsl"

layout(local_size_x = 256) in;

#include "grid/group_sum.glsl"

BUFFER(SLOT_TILE_SURVEYS) restrict buffer Surveys { TileSurvey surveys[]; };
BUFFER(1) restrict readonly buffer Glowing { uint glowing_medium[]; };

const uint RAYS = 32;

struct Cluster {
    vec3 power, centre;
    vec3 variance;  // among its tiles' centres
    float spread;   // within them
};
shared Cluster clusters[32];

// Each thread chains together the glowing tiles of every 256th slot.
uint chain_tiles(uint medium) {
    uint head = NOBODY;
    for (uint slot = BRASA_MEDIUM(medium).first_slot + gl_LocalInvocationIndex; slot < BRASA_MEDIUM(medium).end_slot; slot += 256) {
        if (glowing_medium[slot] != medium + 1) continue;
        surveys[slot].next = head;
        surveys[slot].cluster = 0;
        head = slot;
    }
    return head;
}

// Moments are taken about a point nearby, or a far fire's would drown in rounding.
void measure(uint head, uint cluster, vec3 about) {
    vec4 power = vec4(0), first = vec4(0), second = vec4(0);
    for (uint slot = head; slot != NOBODY; slot = surveys[slot].next) {
        if (surveys[slot].cluster != cluster) continue;
        vec3 offset = surveys[slot].centre - about;
        float weight = sum(surveys[slot].power);
        power += vec4(surveys[slot].power, weight * surveys[slot].spread);
        first.xyz += weight * offset;
        second.xyz += weight * offset * offset;
    }
    power = group_sum(power);
    float weight = max(sum(power.rgb), 1e-30);
    vec3 mean = group_sum(first).xyz / weight, squares = group_sum(second).xyz / weight;
    if (gl_LocalInvocationIndex == 0) clusters[cluster] = Cluster(power.rgb, about + mean, max(squares - mean * mean, 0), power.a / weight);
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
    vec3 centre = clusters[widest].centre, variance = clusters[widest].variance;
    int axis = variance.y == largest(variance) ? 1 : (variance.x >= variance.z ? 0 : 2);
    for (uint slot = most > 0 ? head : NOBODY; slot != NOBODY; slot = surveys[slot].next) {
        if (surveys[slot].cluster == widest && surveys[slot].centre[axis] > centre[axis]) surveys[slot].cluster = count;
    }
    for (uint i = 0; i < 2; ++i) measure(head, i == 0 ? widest : count, centre);
    return most > 0;
}

float radius_of(uint cluster) { return sqrt(sum(clusters[cluster].variance) + clusters[cluster].spread); }

// The share of light, given off evenly along one ray from the middle, that gets out of the ball.
float escape(uint medium, uint cluster, uint ray) {
    float y = 1 - (2 * ray + 1.0) / RAYS, around = 2.39996323 * ray;
    vec3 direction = vec3(sqrt(1 - y * y) * vec2(cos(around), sin(around)), y).xzy;
    float reach = BRASA_SETTINGS.shadows != 0 ? 1.3 * radius_of(cluster) : 0;
    float depth = brasa_medium_depth(medium, clusters[cluster].centre, direction, reach, BrasaGait(4, 1.3, 32), 0.5);
    return depth > 1e-3 ? (1 - exp(-depth)) / depth : 1;
}

void main() {
    uint medium = gl_WorkGroupID.x, wanted = BRASA_MEDIUM(medium).light_count, thread = gl_LocalInvocationIndex;
    if (wanted == 0) return;
    uint head = chain_tiles(medium), count = 1;
    vec3 middle = 0.5 * (vec3(BRASA_MEDIUM(medium).low) + vec3(BRASA_MEDIUM(medium).end));
    measure(head, 0, medium_to_world(medium, vec4(middle, 1)));
    for (bool cut = true; cut && count < wanted; count += uint(cut)) cut = cut_widest(head, count);

    for (uint first = 0; first < wanted; first += 256 / RAYS) {
        uint cluster = first + thread / RAYS;
        bool shines = cluster < count && sum(clusters[cluster].power) > 0;
        barrier();
        partial_sums[thread].x = shines ? escape(medium, cluster, thread % RAYS) : 0;
        barrier();
        if (thread % RAYS != 0 || cluster >= wanted) continue;
        float share = 0;
        for (uint i = 0; i < RAYS; ++i) share += partial_sums[thread + i].x / RAYS;
        brasa_scene.fire_lights[BRASA_MEDIUM(medium).first_light + cluster] =
            shines ? BrasaFireLight(clusters[cluster].centre, radius_of(cluster), share * clusters[cluster].power, 0) : BrasaFireLight(vec3(0), 1, vec3(0), 0);
    }
}
