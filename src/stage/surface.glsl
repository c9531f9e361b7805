// From a hit to the surface there: its normals, and its finish with grain, flagstones and embers.
#include "stage/patterns.glsl"

#include "stage/embers.glsl"

struct Surface {
    vec3 point;       // lifted clear, for rays to start from
    vec3 face;        // the true normal, toward the viewer
    vec3 normal;      // smoothed and bumped
    float curvature;  // 1 / metres
    uint prop;
    Finish finish;
    vec3 glow;
};

// A place in the body's own metres, which patterns stick to, and how it changes with a step in the world.
struct Anchor {
    vec3 place;
    mat3 per_metre;
};

void on_triangle(Hit hit, Ray local, inout Surface surface, inout Anchor anchor) {
    vec4 rotation = props[hit.prop].shape.rotation;
    float scale = props[hit.prop].scale;
    mat3 corners = corners_of(hit.triangle);
    vec2 met = meet_plane(mesh_ray(hit.prop, local), corners).xy;
    vec3 weights = vec3(1 - met.x - met.y, met), point = corners * weights;
    vec3 face = normalize(cross(corners[1] - corners[0], corners[2] - corners[0]));
    float side = dot(face, local.direction) < 0 ? 1 : -1;
    vec3 normal = vec3(0), bulge = vec3(0);
    [[unroll]] for (int i = 0; i < 3; ++i) {
        vec3 own = side * corner_normal(hit.triangle, i);
        normal += weights[i] * own;
        // Rays leave from the curved surface that the normals imply, or shadows would show the facets (Hanika 2021).
        bulge += weights[i] * max(dot(corners[i] - point, own), 0) * own;
    }
    surface.point += rotate(rotation, scale * bulge);
    surface.face = rotate(rotation, side * face);
    surface.normal = rotate(rotation, normalize(normal + 1e-4 * side * face));
    if (!PATTERNS) return;
    mat3 rest = mat3(triangles[hit.triangle].corners[0].rest, triangles[hit.triangle].corners[1].rest,
                     triangles[hit.triangle].corners[2].rest);
    mat3 from_posed = mat3(rest[1] - rest[0], rest[2] - rest[0], vec3(0)) *
                      inverse(mat3(corners[1] - corners[0], corners[2] - corners[0], face));
    anchor = Anchor(scale * (rest * weights), from_posed * anchor.per_metre);
}

void bump(inout Surface surface, vec3 slope) {
    surface.normal = normalize(surface.normal - slope + dot(slope, surface.normal) * surface.normal);
}

// `width` is that of the ray's beam, in metres.
void add_patterns(inout Surface surface, Anchor anchor, Ray ray, float width) {
    const float WIDEST_FLOOR_PATCH = 12;  // metres
    bool on_floor = surface.prop == FLOOR;
    uint prop = on_floor ? 0 : surface.prop, seed = scramble(surface.finish.seed);
    bool bark = PROPS && !on_floor && is_log(props[prop].shape), burns = surface.finish.embers > 0;
    float size = on_floor || !PROPS ? WIDEST_FLOOR_PATCH : props[prop].size, grain = surface.finish.grain;
    float slant = max(abs(dot(ray.direction, surface.face)), 1e-3);

    if (on_floor && setting.floor_tiles > 0) {
        vec2 widths = width * sqrt(1 + ray.direction.xz * ray.direction.xz / (slant * slant));
        Flagstone stone = flagstone(anchor.place.xz / setting.floor_tiles, widths / setting.floor_tiles);
        surface.finish.colour *= (1 + stone.shade * vec3(0.26, 0.24, 0.21)) * (1 - 0.8 * stone.joint);
        surface.finish.roughness = mix(surface.finish.roughness, 1, stone.joint);
        bump(surface, vec3(stone.slope, 0).xzy);
        // Each stone is cut from another part of the rock.
        size = 0.7 * setting.floor_tiles;
        anchor.place.y = size * float(stone.seed >> 26);
    }

    // A slanting beam covers an ellipse. This is between its two axes.
    width *= pow(slant, -0.7) / size;
    vec3 place = anchor.place / size, stretch = bark ? vec3(2.5, 0.6, 2.5) : vec3(1.3);
    int octaves = size == WIDEST_FLOOR_PATCH && on_floor ? 11 : 6;
    Mottle spots = mottle(place * stretch, width * stretch.x, grain > 0 || burns ? octaves : 0, seed);
    vec3 slope = (on_floor ? 0.1 : 0.13) * spots.slope * stretch / stretch.x;
    vec3 shade = exp(spots.coarse * (on_floor ? 0.45 : 0.85) * vec3(0.5, 0.46, 0.4) + 0.45 * spots.fine);

    vec3 cells = bark ? vec3(3.2, 0.55, 3.2) : vec3(3), wander = 0.14 * vec3(spots.coarse, spots.fine, -spots.coarse);
    if (PROPS && bark && grain > 0) {
        Plates plate = plates(place * cells + wander, seed, bark && grain > 0);
        float across = width * cells.x, wall = smoothstep(0, 0.06, plate.inset) - smoothstep(0.06, 0.3, plate.inset);
        shade *= 1.3 * (1 - 0.85 * crack(plate, 0.16, across)) * (1 + 0.6 * resolved(across) * (plate.shade - 0.5));
        slope += 0.9 * resolved(2 * across) * wall * plate.inward * cells / cells.x;
    }
    surface.finish.colour = min(surface.finish.colour * mix(vec3(1), shade, grain), 1);
    if (PROPS && burns) {
        // Charring wood checks across its grain too.
        cells = bark ? vec3(2.6, 1.2, 2.6) : cells;
        float cracks = crack(plates(place * cells + wander, seed, burns), clamp(0.08 + 0.05 * spots.fine, 0.02, 0.2),
                             width * cells.x);
        Scorch burnt = scorch(surface.point, surface.face, surface.finish.embers, cracks, spots);
        surface.finish.colour = mix(surface.finish.colour, burnt.colour, burnt.charred);
        surface.glow = burnt.glow;
    }
    // Polish levels the bumps.
    bump(surface, grain * surface.finish.roughness * slope * anchor.per_metre);
    float roughness = surface.finish.roughness;
    surface.finish.roughness = clamp(roughness + 0.8 * grain * spots.coarse * roughness * (1 - roughness), 0, 1);
}

Surface surface_at(Hit hit, Ray ray, float width) {
    vec3 point = ray.origin + hit.gone * ray.direction, up = vec3(0, 1, 0);
    Surface surface = Surface(point * (1 - up), up, up, 0, hit.prop, setting.floor, vec3(0));
    Anchor anchor = Anchor(surface.point, mat3(1));
    if (PROPS && hit.prop != FLOOR) {
        Shape shape = props[hit.prop].shape;
        vec4 turn = shape.rotation;
        anchor =
            Anchor(to_local(shape, point), mat3(unrotate(turn, up.yxz), unrotate(turn, up), unrotate(turn, up.xzy)));
        vec3 face = normalize(primitive_normal(shape, anchor.place)), normal = face;
        if (PATTERNS) chipped_normals(shape, props[hit.prop].finish, anchor.place, face, normal);
        float side = dot(rotate(turn, face), ray.direction) < 0 ? 1 : -1;
        bool flat_faced = shape.kind == SHAPE_BOX || shape.kind == SHAPE_PLANE;
        surface = Surface(point, side * rotate(turn, face), side * rotate(turn, normal),
                          flat_faced ? 0 : 1 / props[hit.prop].size, hit.prop, props[hit.prop].finish, vec3(0));
        if (MESHES && shape.kind == SHAPE_MESH) on_triangle(hit, local_ray(shape, ray), surface, anchor);
    }
    // Clear of its own surface by the rounding of its place along the normal, and of the ray's length.
    surface.point += surface.face * (1e-6 * (dot(abs(surface.face), abs(point)) + abs(hit.gone)) +
                                     2e-5 * min(largest(abs(point)) + abs(hit.gone), 10));
    if (PATTERNS) add_patterns(surface, anchor, ray, width);
    return surface;
}
