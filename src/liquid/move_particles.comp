#version 450
// From the grid to the particles (FLIP; Zhu and Bridson 2005), and on through the substep. Counts each into its new
// voxel.
#include "liquid/sorting.glsl"

#include "grid/touches.glsl"

layout(local_size_x = PARTICLE_GROUP) in;

BUFFER(5) restrict readonly buffer Colliders {
    Shape colliders[];
};
SAMPLED(0) sampler3D velocity;
SAMPLED(1) sampler3D change;
SAMPLED(2) sampler3D contents;

// In voxels: the gap that a particle keeps from a closed face, and the most that it moves in a substep.
const float GAP = 0.02, LONGEST_MOVE = 12;

// Liquid foams where it meets other liquid at over this many m/s, with air near. Foam lasts about this many seconds
// on the surface, and bubbles this long under it.
const float CHURNING = 0.35, FOAM_LIFE = 0.5, BUBBLE_LIFE = 0.1;

// A flow that stretches presses particles into clumps too fine for the grid to part, and the gaps between would swallow
// volume. Above this density, they are shaken by up to this many voxels.
const float CROWDED = 1.15, SCATTER = 0.6;

// The space around a particle that thin walls leave it. Faces beyond that belong to the liquid on their other side.
vec3 lowest = vec3(-1e9), highest = vec3(1e9);

vec3 staggered(sampler3D field, vec3 place) {
    vec3 flow;
    [[unroll]] for (int axis = 0; axis < 3; ++axis) {
        vec3 room = 0.5 * vec3(unit(axis));
        flow[axis] = filtered(field, (SOLIDS ? clamp(place, lowest - room, highest + room) : place) + room)[axis];
    }
    return flow;
}

// Under this density, tension gathers liquid into beads and threads, which are too fine for the grid to see to.
const float LOOSE = 0.55;

// To the middle of the liquid nearby.
vec3 toward_company(vec3 place) {
    vec4 total = vec4(0, 0, 0, 1e-3);
    for (uint i = 0; i < 8; ++i) {
        vec3 way = 2 * vec3(unflatten(i, 2)) - 1;
        total += filtered(contents, place + 0.8 * way).x * vec4(way, 1);
    }
    return total.xyz / total.w;
}

// The box keeps no high faces. This is how much of a sample comes from the faces that it does keep.
vec3 clear_of_high_walls(vec3 place) {
    bool held = (cell_of(ivec3(place)) & FLUID) != 0;
    return mix(vec3(1), clamp(vec3(box_size()) - place, 0, 1),
               bvec3(uvec3(high_walls(brick_at(ivec3(0), 0, args.region))) * uint(held)));
}

Brick brick_holding(ivec3 voxel) {
    return brick_at(voxel & ~(BRICK_SIDE - 1), find_brick(args.region, voxel), args.region);
}

// A solid that has moved over a particle takes it along, to the side that it was on.
void escape_solids(inout Particle particle) {
    ivec3 voxel = ivec3(particle.place);
    Brick brick = brick_holding(voxel);
    if (!brick.near_solids) return;
    uint sweep = solid_word(brick, voxel - brick.first, SWEPT);
    vec3 behind = vec3(sweep_offset(sweep));
    if (cell_of(voxel) == 0) {
        float voxel_size = regions[args.region].voxel_size;
        for (uint i = 0; i < args.collider_count; ++i) {
            Shape shape = colliders[i];
            vec3 local = to_local(shape, regions[args.region].origin + particle.place * voxel_size);
            float away = shape_distance(shape, local, 0) / voxel_size;
            if (shape.kind == SHAPE_MESH || !meets(shape.region, args.region) || away > 0.9) continue;
            vec3 normal = shape_normal(shape, local, 0.05 * voxel_size);
            // The nearest way out of a thin solid may lead through it. The voxel's centre knows the side that it was
            // on.
            vec3 centre = regions[args.region].origin + (vec3(voxel) + 0.5) * voxel_size,
                 was = to_old_local(shape, centre);
            vec3 old_normal = shape_normal(shape, was, 0.05 * voxel_size);
            if (shape_distance(shape, was, 0) > 0 && dot(normal, old_normal) < 0) {
                vec3 now = to_local(shape, centre);
                normal = old_normal;
                away = (shape_distance(shape, now, 0) + dot(local - now, normal)) / voxel_size;
            }
            particle.place += (0.9 - away) * rotate(shape.rotation, normal);
        }
    } else if (sweep != 0 && largest(abs(behind)) < 100) {
        particle.place -= behind * step(0.7 * largest(abs(behind)), abs(behind));
    }
    particle.place = clamp(particle.place, vec3(GAP), vec3(box_size()) - GAP);
}

// From voxel to voxel, stopping along each axis at a closed face, so that no wall is too thin.
void walk(inout Particle particle, vec3 path) {
    ivec3 voxel = ivec3(particle.place), way = 2 * ivec3(greaterThan(path, vec3(0))) - 1;
    vec3 pace = 1 / max(abs(path), 1e-9), crossing = abs(vec3(voxel + max(way, 0)) - particle.place) * pace;
    vec3 end = particle.place + path;
    crossing = mix(crossing, vec3(2), equal(path, vec3(0)));
    while (smallest(crossing) < 1) {
        int axis = crossing.x == smallest(crossing) ? 0 : crossing.y <= crossing.z ? 1 : 2;
        bvec3 along = bvec3(unit(axis));
        bool open = is_open(cell_of(voxel), axis, way[axis] > 0);
        if (!open) {
            Brick brick = brick_holding(clamp(voxel, ivec3(0), box_size() - 1));
            float solid = closed_face_velocity(brick, voxel - brick.first + max(way, 0) * unit(axis), axis);
            particle.velocity =
                mix(particle.velocity, vec3(way) * min(vec3(way) * particle.velocity, vec3(way) * solid), along);
            end = mix(end, vec3(voxel) + 0.5 + vec3(way) * (0.5 - GAP), along);
        }
        voxel += int(open) * way * unit(axis);
        crossing = mix(crossing, open ? crossing + pace : vec3(2), along);
    }
    particle.place = clamp(end, vec3(voxel) + 1e-3, vec3(voxel) + (1 - 1e-3));
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= counts.sorted) return;
    Particle particle = sorted[index];
    if (SOLIDS && args.is_first != 0) escape_solids(particle);
    uint thin = thin_walls(ivec3(particle.place));
    lowest = mix(lowest, floor(particle.place) + 0.5, on_side(thin, false));
    highest = mix(highest, floor(particle.place) + 0.5, on_side(thin, true));

    vec3 clear = clear_of_high_walls(particle.place), flow = clear * staggered(velocity, particle.place);
    vec3 gained = mix(-particle.velocity, staggered(change, particle.place), clear);
    particle.velocity = mix(particle.velocity + gained, flow, args.share_calmed);
    float density = filtered(contents, particle.place).x, churn = distance(particle.velocity, flow) - CHURNING;
    uint bits = hash(floatBitsToInt(particle.place), regions[args.region].random);
    vec3 luck = vec3(uvec3(bits) >> uvec3(0, 10, 20) & 1023u) / 511.5 - 1;
    float sunk = smoothstep(0.65, 0.9, density);
    particle.foam = min(particle.foam * exp(-grid.dt / mix(FOAM_LIFE, BUBBLE_LIFE, sunk)) +
                            args.foaming * (1 + luck.x) * max(churn, 0) * (1 - sunk),
                        1);

    // By the midpoint rule, unless that point is out in the air, where the grid knows nothing.
    float voxels_per_speed = grid.dt / regions[args.region].voxel_size;
    vec3 middle = particle.place + 0.5 * voxels_per_speed * flow;
    if (in_liquid_box(ivec3(floor(middle))) && filtered(contents, middle).x > 0.5)
        flow = clear_of_high_walls(middle) * staggered(velocity, middle);
    vec3 path =
        voxels_per_speed * flow + SCATTER * (1 - args.share_calmed) * sqrt(clamp(density - CROWDED, 0, 1)) * luck;
    if (density < LOOSE)
        path += (args.has_spray != 0 ? 0.3 : 1) * (1 - density / LOOSE) * toward_company(particle.place);
    walk(particle, largest(abs(path)) < 1e9 ? path * min(1, LONGEST_MOVE / max(largest(abs(path)), 1e-9)) : vec3(0));

    ivec3 voxel = ivec3(floor(particle.place));
    bool stays = in_liquid_box(voxel);
    if (args.emits != 0) {
        vec4 mark = filtered(marks, particle.place), given = fetch(poured, voxel);
        stays = stays && mark.x < 0.5;
        if (mark.y >= 0.5 && given.w > 0) particle.velocity = given.xyz;
        if (stays) atomicOr(arrivals[voxel_index(voxel)].y, 1u << flatten(ivec3(2 * fract(particle.place)), 2));
    }
    particle.rank = NOBODY;
    if (stays) particle.rank = atomicAdd(arrivals[voxel_index(voxel)].x, 1);
    moved[index] = particle;
}
