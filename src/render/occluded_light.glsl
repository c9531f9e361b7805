// How much of each lamp, and of the sky, the occluders leave to a node of light.
#include "render/occluders.glsl"

const uint LAMP_RAYS = 8, SKY_RAYS = 16, LOBE_RAYS = 2;

// The space that a node stands for.
struct Cell {
    vec3 centre;
    mat3 edges;  // to the next nodes
    float side;  // the longest of those
    float jitter;
    bool is_near;  // whether an occluder comes between it and any of the 26 nodes around
};

Cell cell_around(Tile tile, vec3 point, float spacing, float jitter) {
    mat3 edges =
        spacing * transpose(mat3(BRASA_MEDIUM(tile.medium).to_world[0].xyz, BRASA_MEDIUM(tile.medium).to_world[1].xyz,
                                 BRASA_MEDIUM(tile.medium).to_world[2].xyz));
    float side = max(length(edges[0]), max(length(edges[1]), length(edges[2])));
    return Cell(point, edges, side, jitter, is_near_occluder(point, 1.75 * side));
}

// One of `count` points that cover the unit disc evenly (Vogel 1979). Each node has others, which the blur pools.
vec2 disc_point(uint index, uint count, float jitter) {
    float around = 2.39996323 * (index + 34 * jitter);
    return sqrt((index + jitter) / count) * vec2(cos(around), sin(around));
}

// Rays go from all over the cell to all over the lamp, so a shadow's edge shows no cells, and is as soft as it should
// be.
float unoccluded_share(Cell cell, BrasaIncoming incoming, uint index) {
    BrasaLamp lamp = brasa_scene.lamps[index];
    float reach = min(incoming.reach, FAR), radius = 0.7 * cell.side, open = LAMP_RAYS;
    bool may_meet = may_meet_beam(Ray(cell.centre, incoming.toward), reach, radius, incoming.width);
    mat3 frame = frame_about(incoming.toward);
    [[dont_unroll]] for (uint i = 0; i < (may_meet ? LAMP_RAYS : 0); ++i) {
        vec3 aside = frame * vec3(disc_point(i, LAMP_RAYS, cell.jitter), 0);
        // No ray may start beyond a wall.
        float start = is_blocked(Ray(cell.centre, aside), cell.is_near ? radius : 0, lamp) ? 0 : radius;
        vec3 direction = normalize(incoming.toward + (incoming.width - start / (reach + lamp.radius)) * aside);
        open -= float(is_blocked(Ray(cell.centre + start * aside, direction), reach, lamp));
    }
    return open / LAMP_RAYS;
}

// Even light counts by the cosine of its angle from straight up. A lobe's is spread over a cap of the sphere.
vec3 open_sky(Cell cell) {
    uint even_rays = BRASA_SETTINGS.even_light == vec3(0) ? 0 : SKY_RAYS;
    vec3 open = vec3(0);
    [[dont_unroll]] for (uint i = 0; i < even_rays + LOBE_RAYS * BRASA_SETTINGS.sky_lobe_count; ++i) {
        vec2 level = disc_point(i, SKY_RAYS, cell.jitter);
        vec3 direction = vec3(level.x, sqrt(max(1 - dot(level, level), 0)), level.y);
        vec3 light = BRASA_SETTINGS.even_light / SKY_RAYS;
        if (i >= even_rays) {
            BrasaSkyLobe lobe = brasa_scene.sky_lobes[(i - even_rays) / LOBE_RAYS];
            level = disc_point((i - even_rays) % LOBE_RAYS, LOBE_RAYS, cell.jitter);
            float width = max(1 - lobe.focus, 0), drop = width * dot(level, level);
            direction = frame_about(lobe.toward) * vec3(2 * sqrt(width * max(1 - drop, 0)) * level, 1 - 2 * drop);
            light = lobe.light / LOBE_RAYS;
        }
        if (!is_blocked(Ray(cell.centre, direction), FAR, NO_LAMP)) open += light;
    }
    return open / max(brasa_ambient_light(), 1e-30);
}

// What NEAR_OCCLUDER describes, for blur_light.comp.
float describe_near_node(Tile tile, vec3 place, Cell cell) {
    // Edges overlap a little, so that a node on a surface is cut off from both sides.
    const float OVERLAP = 0.01;
    uint cuts = 0;
    [[dont_unroll]] for (uint i = 0; i < 6; ++i) {
        vec3 way = vec3(unit(int(i % 3))) * (i < 3 ? -1 : 1), edge = cell.edges * way;
        if (!is_blocked(Ray(cell.centre - OVERLAP * edge, normalize(edge)), (1 + 2 * OVERLAP) * length(edge), NO_LAMP))
            continue;
        cuts |= 1u << i;
        place -= way;
    }
    float smoke = brasa_fields_near(tile.medium, tile.place, tile.entry, place).z;
    bool is_inside = (cuts & cuts >> 3) != 0;
    vec3 to_eye = BRASA_SETTINGS.eye - cell.centre;
    float away = max(length(to_eye), 1e-20);
    bool is_seen = !is_blocked(Ray(cell.centre, to_eye / away), is_inside ? 0 : away, NO_LAMP);
    uint claim = is_inside ? 0 : uint(clamp(4 * log2(max(smoke, 1e-9)) + 100, 1, 111)) + (is_seen ? 144 : 0);
    return unpackHalf2x16(NEAR_OCCLUDER + (claim << 6 | cuts)).x;
}
