// Decides whether a tile keeps the light that it has. Tiles take turns at being lit, and one that has changed much
// since its turn is lit at once. Include it after tile_list.glsl and the cells.
layout(push_constant) uniform Push {
    TurnArgs args;
};

// Of the light of the fires and of the tile itself, as a share of all; and of the smoke's opacity, as an RMS over the
// tile's cells.
const float MOST_LIGHT_CHANGE = 0.25, MOST_SMOKE_CHANGE = 0.035;

// The eye may go 6 degrees round a tile.
const float LEAST_VIEW_COSINE = 0.9945;

shared vec2 change_parts[TILE_CELLS];

// The same for all threads. It passes barriers.
bool takes_turn(Tile tile) {
    uint thread = gl_LocalInvocationIndex, slot = tile.slot;
    if (args.turns == 0) {
        if (thread == 0) histories[slot].keeps_light = 0;
        return true;
    }
    vec3 view = brasa_to_voxels(tile.medium, vec4(BRASA_SETTINGS.eye, 1)) - TILE_SIDE * (tile.place + 0.5);
    view *= inversesqrt(max(dot(view, view), 1e-20));
    ivec4 owner = ivec4(tile.place, tile.medium);
    bool is_due = uint(tile.place.x + 3 * tile.place.y + 2 * tile.place.z + args.lighting) % args.turns == 0 ||
                  histories[slot].owner != owner || histories[slot].seen_in != args.lighting - 1 ||
                  dot(histories[slot].view, view) < LEAST_VIEW_COSINE;
    vec4 cell = unpack_halves(cells[slot * TILE_CELLS + thread % TILE_CELLS]);
    float light_then = histories[slot].light, opacity = 1 - exp(-4 * cell.a);
    if (thread < TILE_CELLS) {
        // The balls of light are still those of the lighting before, if there was one.
        vec3 centre = tile_to_world(tile, vec3(TILE_SIDE / 2)), light = vec3(0);
        for (uint i = thread; i < (args.turns > 1 ? brasa_fire_light_count() : 0); i += TILE_CELLS)
            light += brasa_fire_light_at(i, centre).light;
        float change = opacity - histories[slot].opacities[thread];
        change_parts[thread] =
            vec2(sum(FIRE_ON_SMOKE * light + cell.rgb * (TILE_SIDE / float(TILE_CELLS))), change * change);
    }
    barrier();
    if (thread < 8) {
        vec2 part = change_parts[thread];
        [[unroll]] for (uint i = 8; i < TILE_CELLS; i += 8)
            part += change_parts[thread + i];
        change_parts[thread] = part;
    }
    barrier();
    vec2 total = vec2(0);
    [[unroll]] for (uint i = 0; i < 8; ++i)
        total += change_parts[i];
    float light = total.x + sum(brasa_ambient_light()) + 1e-3;
    is_due = is_due || abs(light - light_then) > MOST_LIGHT_CHANGE * max(light, light_then) ||
             total.y > MOST_SMOKE_CHANGE * MOST_SMOKE_CHANGE * TILE_CELLS;

    if (is_due && thread < TILE_CELLS) histories[slot].opacities[thread] = opacity;
    if (thread != 0) return is_due;
    histories[slot].seen_in = args.lighting;
    histories[slot].keeps_light = uint(!is_due);
    if (is_due) {
        histories[slot].owner = owner;
        histories[slot].view = view;
        histories[slot].light = light;
    }
    return is_due;
}
