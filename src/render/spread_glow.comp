#version 450
// Writes a tile's cells to the shadow atlas, and decides whether it is lit anew. If so, it blurs emission and smoke
// together at two widths: the glow that the fire nearby spreads through the smoke, at 4^3 nodes.
#include "render/tile_list.glsl"

layout(local_size_x = 256) in;

BUFFER(0) restrict readonly buffer Cells {
    uvec2 cells[];
};
BUFFER(1) restrict writeonly buffer Glows {
    uvec2 glows[];
};
FIELD_OUT(0) shadow_atlas;

#include "render/light_turns.glsl"

// Over the 8 cells around a node. Each blur stands for a shell around it, this many voxels thick.
const float NARROW[8] = {0, 0, 0.125, 0.375, 0.375, 0.125, 0, 0};
const float WIDE[8] = {0.045, 0.105, 0.16, 0.19, 0.19, 0.16, 0.105, 0.045};
const float NARROW_VOXELS = 7, WIDE_VOXELS = 12;

// Scattered light is dimmed by this share of the optical depth.
const float DIFFUSION = 0.3;

// Cells -4 to 6 on each axis, and then those blurred along x, and along x and y: narrow in xy and wide in zw.
shared uvec2 near[11 * 11 * 11];
shared uvec4 rows[4 * 11 * 11], sheets[4 * 4 * 11];

uvec4 pack_both(vec4 a, vec4 b) {
    return uvec4(packHalf2x16(a.xy), packHalf2x16(a.zw), packHalf2x16(b.xy), packHalf2x16(b.zw));
}

uvec2 cell_at(ivec3 cell) {
    uint index = index_around(cell, 4);
    return index == NOBODY ? uvec2(0) : cells[index];
}

void main() {
    Tile tile = group_tile();
    if ((tile.entry & BRASA_HOLDS_SMOKE) == 0) return;
    find_tiles_around(tile, BRASA_HOLDS_LIGHT | BRASA_HOLDS_SMOKE);
    uint thread = gl_LocalInvocationIndex;

    // Beyond the medium's box a cell repeats the last inside, so that smoke at a wall keeps its full shadow.
    ivec3 low = (BRASA_MEDIUM(tile.medium).low >> 2) - 4 * tile.place,
          last = ((BRASA_MEDIUM(tile.medium).end - 1) >> 2) - 4 * tile.place;
    if (thread < 6 * 6 * 6) {
        ivec3 texel = unflatten(thread, 6);
        imageStore(shadow_atlas, 6 * brasa_atlas_tile(tile.entry) + texel,
                   unpack_halves(cell_at(clamp(texel - 1, low, last))));
    }

    if (!takes_turn(tile)) return;

    uint around = 0;
    for (uint i = 0; i < 27; ++i) around |= entries_around[i];
    if ((around & BRASA_HOLDS_LIGHT) == 0) {
        if (thread < TILE_CELLS) glows[tile.slot * TILE_CELLS + thread] = pack_halves(vec4(0, 0, 0, 1));
        return;
    }
    for (uint i = thread; i < 11 * 11 * 11; i += 256) near[i] = cell_at(unflatten(i, 11) - 4);
    barrier();
    for (uint i = thread; i < 4 * 11 * 11; i += 256) {
        vec4 narrow = vec4(0), wide = vec4(0);
        [[unroll]] for (uint k = 0; k < 8; ++k) {
            vec4 cell = unpack_halves(near[i / 4 * 11 + i % 4 + k]);
            narrow += NARROW[k] * cell;
            wide += WIDE[k] * cell;
        }
        rows[i] = pack_both(narrow, wide);
    }
    barrier();
    for (uint i = thread; i < 4 * 4 * 11; i += 256) {
        vec4 narrow = vec4(0), wide = vec4(0);
        [[unroll]] for (uint k = 0; k < 8; ++k) {
            uvec4 row = rows[i / 16 * 44 + i % 16 + 4 * k];
            narrow += NARROW[k] * unpack_halves(row.xy);
            wide += WIDE[k] * unpack_halves(row.zw);
        }
        sheets[i] = pack_both(narrow, wide);
    }
    barrier();
    if (thread >= TILE_CELLS) return;
    vec4 narrow = vec4(0), wide = vec4(0), seen = vec4(0, 0, 0, 1), dimming = vec4(1, 1, 1, DIFFUSION);
    [[unroll]] for (uint k = 0; k < 8; ++k) {
        narrow += NARROW[k] * unpack_halves(sheets[thread + 16 * k].xy);
        wide += WIDE[k] * unpack_halves(sheets[thread + 16 * k].zw);
    }
    brasa_add_step(seen, narrow * dimming * NARROW_VOXELS);
    brasa_add_step(seen, wide * dimming * WIDE_VOXELS);
    glows[tile.slot * TILE_CELLS + thread] =
        pack_halves(vec4(seen.rgb * BRASA_MEDIUM(tile.medium).multiple_scattering, 1));
}
