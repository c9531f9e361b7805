#version 450
// From the grid to the particles (FLIP; Zhu and Bridson 2005), and on through the substep. Counts each into its new
// voxel. Where they churn, they shed white water.
#include "liquid/walking.glsl"

#include "liquid/flecks.glsl"

layout(local_size_x = PARTICLE_GROUP) in;

SAMPLED(1) sampler3D change;

// Liquid foams where it meets other liquid at over this many m/s, with air near.
const float CHURNING = 0.35;

// A flow that stretches presses particles into clumps too fine for the grid to part, and the gaps between would swallow
// volume. Above this density, they are shaken by up to this many voxels.
const float CROWDED = 1.15, SCATTER = 0.6;

// It would also draw their rows apart into ribs. So as it stretches them e times, they slip this many voxels along it.
const float STIRRED = 1;

// Under this density, tension gathers liquid into beads and threads, which are too fine for the grid to see to.
const float LOOSE = 0.55;

// The warmth of a liquid that is not hot.
const uint FRESH = 0xffffu;

// With no box and no floor, liquid is gone once it has fallen this many voxels.
const float LONGEST_FALL = 2048;

// To the middle of the liquid nearby.
vec3 toward_company(vec3 place) {
    vec4 total = vec4(0, 0, 0, 1e-3);
    for (uint i = 0; i < 8; ++i) {
        vec3 way = 2 * vec3(unflatten(i, 2)) - 1;
        total += filtered(contents, place + 0.8 * way).x * vec4(way, 1);
    }
    return total.xyz / total.w;
}

// `first_guess` is the path by the velocity at its start.
vec3 shake(vec3 path, vec3 first_guess, float density, uint bits) {
    bool is_thick = args.share_calmed > 0.12;
    float stretch = is_thick ? 0 : clamp(2 * dot(path - first_guess, path) / (dot(path, path) + 0.01), 0, 0.2);
    return STIRRED * sqrt(stretch) * normalize(path + 1e-9) * luck_of(scramble(bits + 1)).x +
           SCATTER * (1 - args.share_calmed) * sqrt(clamp(density - CROWDED, 0, 1)) * luck_of(bits);
}

vec3 path_of(vec3 place, vec3 flow, float density, uint bits) {
    float voxels_per_speed = grid.dt / voxel_size();
    // An emitter fills every gap that opens in it. To pour only its due, it carries its particles itself, unless
    // something holds them back.
    float poured_in = args.emits != 0 ? filtered(marks, place).y : 0;
    if (poured_in > 0.25) {
        vec4 given = fetch(poured, voxel_holding(place));
        if (given.w > 0 && distance(flow, given.xyz) < 0.3 * length(given.xyz) + 2 * length(args.fall))
            return voxels_per_speed * given.xyz;
    }
    // By the midpoint rule, unless that point is out in the air, where the grid knows nothing.
    vec3 path = voxels_per_speed * flow, middle = place + 0.5 * path;
    if (in_liquid_box(voxel_holding(middle)) && filtered(contents, middle).x > 0.5)
        path = voxels_per_speed * clear_of_high_walls(middle) * staggered(velocity, middle);
    if (poured_in > 0) return path;
    path += shake(path, voxels_per_speed * flow, density, bits);
    if (density < LOOSE) path += (args.has_spray != 0 ? 0.3 : 1) * (1 - density / LOOSE) * toward_company(place);
    return path;
}

// Births thin out as the room for them runs out.
void shed_white_water(Particle particle, float chance, float churn, uint bits) {
    if (chance <= 0 || unit_random(bits) * white.capacity >= chance * (white.capacity - white.survivors)) return;
    uint index = white.survivors + atomicAdd(white.born, 1), id = scramble(bits);
    if (index >= white.capacity) return;
    flecks[2 * index + white.side] = Fleck(particle.place, 0, particle.velocity + 0.6 * churn * luck_of(id), id);
}

// It loses heat to the air and to solids, and evens it out with the liquid around it.
uint cooled(uint warmth, vec4 around, uint cell) {
    const float SEAM = 0.12, TO_SOLIDS = 0.3, CONDUCTION = 0.3;
    vec2 own = unpackUnorm2x16(warmth);
    float bare = max(1 - smoothstep(0.7, 0.97, around.x), (cell & ALL_FACES) != ALL_FACES ? TO_SOLIDS : 0);
    own.x = mix(around.w, own.x, exp(-CONDUCTION * args.cooling)) * exp(-args.cooling * bare * mix(SEAM, 1, own.y));
    return packUnorm2x16(own);
}

// Between two closed faces a particle goes with the solid. It would otherwise add up the pushes that the liquid beside
// it gets, never spend them, and feed them back.
vec3 held_by_solids(vec3 own_velocity, ivec3 voxel) {
    uint cell = cell_of(voxel);
    if ((cell & ALL_FACES) == ALL_FACES) return own_velocity;
    Brick brick = brick_holding(nearest_in_box(voxel));
    for (int axis = 0; axis < 3; ++axis) {
        if (!is_open(cell, axis, false) && !is_open(cell, axis, true))
            own_velocity[axis] = closed_face_velocity(brick, voxel - brick.first, axis);
    }
    return own_velocity;
}

bool is_lost(Particle particle, uint bits) {
    if (BRICKS && regions[grid.region].walls == 0) {
        float falling = dot(particle.velocity, args.fall), pull = length(args.fall);
        if (falling > pull * sqrt(2 * pull / grid.dt * LONGEST_FALL * voxel_size())) return true;
    }
    return unit_random(bits) < args.soaking && !is_open(cell_of(voxel_holding(particle.place)), 1, false);
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= counts.sorted) return;
    Particle particle = sorted[index];
    // A full pool has taken its brick.
    if (!settle_at(particle.place)) {
        moved[index].rank = NOBODY;
        return;
    }
    keep_from_thin_walls(particle.place);

    vec3 clear = clear_of_high_walls(particle.place), flow = clear * staggered(velocity, particle.place);
    vec3 gained = mix(-particle.velocity, staggered(change, particle.place), clear);
    particle.velocity = mix(particle.velocity + gained, flow, args.share_calmed);
    vec4 around = filtered(contents, particle.place);
    float density = around.x, churn = distance(particle.velocity, flow) - CHURNING;
    uint bits = hash(floatBitsToInt(particle.place), regions[grid.region].random);
    float chance = args.foaming * churn * (1 - smoothstep(0.7, 0.95, density));
    // A state of format 1 has each particle's foam in this word, as a float. Its foam becomes flecks, once.
    if (args.foaming > 0 && particle.warmth > FRESH) {
        chance = uintBitsToFloat(particle.warmth) * FLECKS_FOR_WHITE / PARTICLES_PER_VOXEL;
        particle.warmth = FRESH;
    }
    shed_white_water(particle, chance, max(churn, 0), scramble(bits));
    if (args.heat > 0) particle.warmth = cooled(particle.warmth, around, cell_of(voxel_holding(particle.place)));

    vec3 path = path_of(particle.place, flow, density, bits);
    walk(particle.place, particle.velocity, path);

    ivec3 voxel = voxel_holding(particle.place);
    bool stays = in_liquid_box(voxel) && !is_lost(particle, scramble(~bits));
    if (args.emits != 0) {
        vec4 mark = filtered(marks, particle.place), given = fetch(poured, voxel);
        stays = stays && mark.x < 0.5;
        if (mark.y >= 0.5 && given.w > 0) particle.velocity = given.xyz;
        if (stays) atomicOr(arrivals[voxel_index(voxel)].y, 1u << flatten(ivec3(2 * fract(particle.place)), 2));
    }
    if (SOLIDS) particle.velocity = held_by_solids(particle.velocity, voxel);
    particle.velocity = clamp(particle.velocity, -FASTEST_PARTICLE, FASTEST_PARTICLE);
    particle.rank = NOBODY;
    if (stays) particle.rank = atomicAdd(arrivals[voxel_index(voxel)].x, 1);
    moved[index] = particle;
}
