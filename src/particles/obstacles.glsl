// Finds the first wall or collider on a particle's way. Each test is swept, so nothing is too thin or too fast.
#include "particles/particles.glsl"
#include "grid/triangles.glsl"

BUFFER(SLOT_PARTICLE_COLLIDERS) restrict readonly buffer Colliders {
    Shape colliders[];
};

// A straight way that ends with the step.
struct Way {
    vec3 from, to;
    float start;  // the share of the step that has passed at `from`
    float radius;
};

struct Hit {
    float share;  // of the way; over 1 if there is no hit
    vec3 normal;
    float overlap;  // how far the particle must move along that to be clear
    vec3 velocity;  // of the surface
};

// A particle may sink in by this share of its radius, so that one that slides along a surface does not keep hitting it.
const float SLACK = 0.02;

// Where a gap that closes evenly reaches the particle's radius; 2 if it stays open.
float contact_share(float gap_before, float gap_after, float radius) {
    if (gap_after >= (1 - SLACK) * radius) return 2;
    return gap_before > radius ? min((gap_before - radius) / (gap_before - gap_after), 1) : 0;
}

// Walls are met from inside the box. The floor goes on beyond it.
void meet_walls(Way way, inout Hit hit) {
    for (uint face = 0; face < 6; ++face) {
        if ((system.walls >> face & 1u) == 0) continue;
        bool is_high = (face & 1u) != 0;
        vec3 normal = (is_high ? -1 : 1) * vec3(unit(int(face / 2))),
             corner = is_high ? system.box_high : system.box_low;
        float gap = dot(way.from - corner, normal),
              share = contact_share(gap, dot(way.to - corner, normal), way.radius);
        vec3 place = mix(way.from, way.to, share);
        bool is_there = face == 2 || overlap(place - way.radius, place + way.radius, system.box_low, system.box_high);
        if (gap >= 0 && is_there && share < hit.share) hit = Hit(share, normal, max(way.radius - gap, 0), vec3(0));
    }
}

// Primitives are convex, so Newton's method never steps past the first contact. One that is born inside flies out.
void meet_primitive(Shape shape, Way way, inout Hit hit) {
    vec3 from = mix(to_old_local(shape, way.from), to_local(shape, way.from), way.start);
    vec3 path = to_local(shape, way.to) - from, normal = vec3(0);
    float share = 0, gap = shape_distance(shape, from, 0);
    if (gap < 0) return;
    for (int i = 0; i < 8; ++i) {
        normal = shape_normal(shape, from + share * path, 0.2 * way.radius + 0.01 * gap);
        float part = contact_share(gap, gap + dot(normal, path) * (1 - share), way.radius);
        if (part > 1) return;
        if (gap < (1 + SLACK) * way.radius) break;
        share += part * (1 - share);
        gap = shape_distance(shape, from + share * path, 0);
    }
    if (share >= hit.share) return;
    hit = Hit(share, rotate(shape.rotation, normal), max(way.radius - gap, 0),
              displacement(shape, mix(way.from, way.to, share)) / system.dt);
}

void meet_triangle(mat3 first, mat3 last, Way way, inout Hit hit) {
    mat3 before = blend(first, last, way.start);
    vec3 old_normal = area_normal(before), normal = area_normal(last);
    if (dot(old_normal, old_normal) == 0 || dot(normal, normal) == 0) return;
    float gap = dot(way.from - before[0], normalize(old_normal)), side = gap < 0 ? -1 : 1;
    gap *= side;
    normal = side * normalize(normal);
    float gap_after = dot(way.to - last[0], normal), share = contact_share(gap, gap_after, way.radius);
    if (share >= hit.share) return;
    // The centre decides, where it comes nearest to the plane. So no way leads between two triangles that share an
    // edge.
    float nearest = gap_after < 0 ? gap / (gap - gap_after) : 1;
    vec3 weights = projected_weights(blend(before, last, nearest), mix(way.from, way.to, nearest));
    if (smallest(weights) < -1e-3) return;
    hit = Hit(share, normal, max(way.radius - gap, 0), (last - first) * weights / system.dt);
}

Hit first_hit(Way way) {
    Hit hit = Hit(2, vec3(0), 0, vec3(0));
    meet_walls(way, hit);
    vec3 low = min(way.from, way.to) - way.radius, high = max(way.from, way.to) + way.radius;
    for (uint i = 0; i < system.collider_count; ++i) {
        uint region = colliders[i].region;
        if (region != system.gas && region != system.also_meets) continue;
        if (!overlap(low, high, colliders[i].low, colliders[i].high)) continue;
        if (colliders[i].kind != SHAPE_MESH) {
            meet_primitive(colliders[i], way, hit);
            continue;
        }
        for (uint run = colliders[i].first_run; run < colliders[i].first_run + colliders[i].run_count; ++run) {
            uint count = overlap(low, high, runs[run].low, runs[run].high) ? runs[run].count : 0;
            for (uint index = 0; index < count; ++index) {
                mat3 first = load_triangle(run, index, 0), last = load_triangle(run, index, 1);
                if (overlap(low, high, min(low_corner(first), low_corner(last)),
                            max(high_corner(first), high_corner(last))))
                    meet_triangle(first, last, way, hit);
            }
        }
    }
    return hit;
}
