// Copies one tile into the renderer's atlas, surveys it, and lists it if it holds anything. One workgroup.
// The kernel defines HAS_LIQUID; source_voxel(), for -1 to 16 on each axis, and source_mean(), of the 2^3 voxels around
// a corner.

BUFFER(SLOT_TILE_LIST) restrict buffer TileList {
    TileListHeader header;
    ivec4 listed[];
};
BUFFER(SLOT_TILE_SURVEYS) restrict writeonly buffer Surveys {
    TileSurvey surveys[];
};
BUFFER(0) restrict writeonly buffer Cells {
    uvec2 cells[];
};
BUFFER(1) restrict writeonly buffer Glowing {
    uint glowing_medium[];
};  // by slot: 1 + its medium, if it glows
FIELD_OUT(0) atlas;

vec4 source_voxel(ivec3 voxel);
vec4 source_mean(ivec3 corner);

// Under these, a whole tile's optical depth, light and haze do not show.
const float FAINTEST_DEPTH = 4e-4, FAINTEST_LIGHT = 2e-5, FAINTEST_KELVIN = 8;

// Of a whole tile's light: under this it shows as a haze.
const float FAINTEST_BLAZE = 0.1;

// Of one voxel: smoke above this optical depth has a surface, on which long steps would draw contours.
const float THICK_DEPTH = 0.1;

// A solid's shadow is cast by this optical depth in each voxel, since more would only swell it.
const float SOLID_DEPTH = 1.5;

shared uint tile_contents;
shared vec4 parts[256];

// Of white water, the share that is drawn as mist beside the drops, and as bubbles under the foam.
const float MIST = 0.15, BUBBLES = 0.3;

// From heat, fade, smoke and flame to what brasa_fields holds. A liquid gives a drop, heat, fullness and white
// water. One that glows has its temperature in place of its foam.
vec4 to_atlas(uint medium, vec4 gas) {
    float scale = BRASA_MEDIUM(medium).flame_scale, cloud = BRASA_MEDIUM(medium).cloud;
    float glow_place =
        (BRASA_SETTINGS.ambient_temperature + (HAS_LIQUID ? gas.y : gas.x) * BRASA_MEDIUM(medium).kelvin_per_heat) /
        BRASA_GLOW_KELVIN_STEP;
    if (HAS_LIQUID) {
        // The cloud of one that glows keeps under its skin.
        bool glows = BRASA_MEDIUM(medium).smoke_brightness > 0;
        float thickness = gas.w * mix(MIST, BUBBLES, smoothstep(0.5, 0.9, gas.z)) +
                          cloud * smoothstep(0.35, 0.6, gas.z - (glows ? 0.25 : 0));
        return vec4(glows ? glow_place : gas.w, gas.x, thickness * BRASA_MEDIUM(medium).extinction, gas.z);
    }
    return min(
        vec4(glow_place, gas.y, (gas.z - BRASA_MEDIUM(medium).threshold) * BRASA_MEDIUM(medium).extinction * gas.y,
             gas.w * (scale > 0 ? scale : 1)),
        6e4);
}

uint contents_of(uint medium, BrasaLook look, vec4 peak) {
    float soot = look.has_skin ? 60 * step(0.3, peak.w) : 30 * peak.w;
    // A ramp may be brighter at a lower temperature, so the black body stands in for it.
    look.glow_table = 0;
    float light = (look.flame_brightness * soot + look.smoke_brightness * peak.z) * largest(brasa_glow(look, peak.x));
    float warmth = peak.x * BRASA_GLOW_KELVIN_STEP - BRASA_SETTINGS.ambient_temperature;
    return (light * TILE_SIDE > FAINTEST_LIGHT ? BRASA_HOLDS_LIGHT : 0) |
           (light * TILE_SIDE > FAINTEST_BLAZE || peak.z > THICK_DEPTH ? BRASA_HOLDS_SHAPES : 0) |
           (peak.z * TILE_SIDE > FAINTEST_DEPTH ? BRASA_HOLDS_SMOKE : 0) |
           (HAS_LIQUID && (peak.w > 0.25 || peak.y > 0) ? BRASA_HOLDS_LIQUID : 0) |
           (warmth * BRASA_MEDIUM(medium).haze > FAINTEST_KELVIN ? BRASA_HOLDS_HEAT : 0);
}

void list_tile(uint medium, ivec3 tile, uint entry, ivec3 low, ivec3 end) {
    uint bits = BRASA_SETTINGS.table_bits, probe = brasa_tile_hash(medium, tile) >> (32 - bits);
    while (atomicCompSwap(brasa_tiles[probe].w, 0, int(entry)) != 0) probe = (probe + 1) & ((1u << bits) - 1);
    uint cube = brasa_cube_bit(medium, tile);
    atomicOr(brasa_cubes[cube >> 5], 1u << (cube & 31u));
    [[unroll]] for (int axis = 0; axis < 3; ++axis) {
        brasa_tiles[probe][axis] = tile[axis];
        atomicMin(BRASA_MEDIUM(medium).low[axis], TILE_SIDE * tile[axis] + low[axis]);
        atomicMax(BRASA_MEDIUM(medium).end[axis], TILE_SIDE * tile[axis] + end[axis]);
    }
    uint index = atomicAdd(header.count, 1);
    listed[index] = ivec4(tile, entry);
    uvec2 groups = uvec2(min(index + 1, TILE_ROW), index / TILE_ROW + 1);
    if (index >= TILE_ROW && index % TILE_ROW != 0) return;
    atomicMax(header.groups.x, groups.x);
    atomicMax(header.groups.y, groups.y);
    atomicMax(header.light_groups.x, groups.x);
    atomicMax(header.light_groups.y, groups.y);
}

// Sums eight cells' light and its moments, into the unused parts after the first of them.
void sum_cells(uint first) {
    vec4 power = vec4(0), moments = vec4(0);
    [[dont_unroll]] for (uint i = first; i < first + 8; ++i) {
        vec3 place = vec3(4 * unflatten(i, 4) + 2);
        power += parts[4 * i];
        moments += sum(parts[4 * i].rgb) * vec4(place, dot(place, place));
    }
    parts[4 * first + 1] = power;
    parts[4 * first + 2] = moments;
}

void survey_light(uint medium, ivec3 tile, uint slot) {
    vec3 power = vec3(0);
    vec4 moments = vec4(0);
    [[dont_unroll]] for (uint i = 0; i < 8; ++i) {
        power += parts[32 * i + 1].rgb;
        moments += parts[32 * i + 2];
    }
    if (sum(power) < 1e-20) return;
    moments /= sum(power);
    float size = BRASA_MEDIUM(medium).voxel_size;
    float volume = abs(determinant(mat3(BRASA_MEDIUM(medium).to_world[0].xyz, BRASA_MEDIUM(medium).to_world[1].xyz,
                                        BRASA_MEDIUM(medium).to_world[2].xyz)));
    surveys[slot].power = power * (64 * volume / size);
    // A cell's own variance is 4 square voxels.
    surveys[slot].spread = (max(moments.w - dot(moments.xyz, moments.xyz), 0) + 4) * size * size;
    surveys[slot].centre = medium_to_world(medium, vec4(vec3(TILE_SIDE * tile) + moments.xyz, 1));
    glowing_medium[slot] = medium + 1;
}

// Six texels of it. Columns are numbered in squares of 2 x 2, which is how memory is written.
void copy_column(uint medium, ivec3 first, uint column, int from, inout vec4 peak) {
    ivec3 texel = ivec3(column / 4 % 9 * 2 + column % 2, column / 36 * 2 + column / 2 % 2, from);
    vec4 gas[6];
    [[unroll]] for (int z = 0; z < 6; ++z)
        gas[z] = source_voxel(texel + z * unit(2) - 1);
    [[unroll]] for (int z = 0; z < 6; ++z) {
        gas[z] = to_atlas(medium, gas[z]);
        imageStore(atlas, first + texel + z * unit(2), gas[z]);
        peak = max(peak, gas[z]);
    }
}

// Of the tile's voxels, those from `low` to `end` are in the medium.
void gather(uint medium, ivec3 tile, uint slot, ivec3 low, ivec3 end) {
    uint thread = gl_LocalInvocationIndex;
    if (thread == 0)
        tile_contents = args.keeps_empty != 0 ? BRASA_HOLDS_LIGHT | BRASA_HOLDS_SMOKE | BRASA_HOLDS_HEAT : 0;
    barrier();
    ivec3 first = 18 * brasa_atlas_tile(slot << 13);
    vec4 peak = vec4(0);
    // Each thread copies one of the 18^2 columns, and the 68 that are left go in thirds.
    [[dont_unroll]] for (int z = 0; z < 18; z += 6)
        copy_column(medium, first, thread, z, peak);
    if (thread < 3 * 68) copy_column(medium, first, 256 + thread % 68, int(thread / 68) * 6, peak);
    // A filtered sample may blend the heat of one thread's voxel with the flame of another's.
    parts[thread] = peak;
    barrier();
    if (thread < 16) {
        [[dont_unroll]] for (uint i = 16; i < 256; i += 16)
            peak = max(peak, parts[thread + i]);
        parts[thread] = peak;
    }
    barrier();
    if (thread == 0) {
        [[dont_unroll]] for (uint i = 1; i < 16; ++i)
            peak = max(peak, parts[i]);
        tile_contents |= contents_of(medium, brasa_look_of(medium), peak);
    }
    barrier();
    uint contents = tile_contents;
    if (contents == 0) return;

    BrasaLook look = brasa_look_of(medium);
    vec4 part = vec4(0);
    [[unroll]] for (uint i = 0; i < 2; ++i) {
        ivec3 corner = 4 * unflatten(thread / 4, 4) + 2 * unflatten(thread % 4 + 4 * i, 2) + 1;
        vec3 inside = clamp(0.5 * vec3(min(corner - low, end - corner) + 1), 0, 1);
        BrasaLook here = look;
        if (BRASA_MEDIUM(medium).dyed != 0) here = brasa_look_under(look, painted_at(slot << 13, vec3(corner)));
        vec4 met = brasa_emission(here, to_atlas(medium, source_mean(corner)));
        if (BRASA_MEDIUM(medium).threshold > 0) met.a = min(met.a, SOLID_DEPTH);
        part += inside.x * inside.y * inside.z / 8 * met;
    }
    parts[thread] = part;
    barrier();
    if (thread % 4 == 0) {
        parts[thread] = part + parts[thread + 1] + parts[thread + 2] + parts[thread + 3];
        cells[slot * TILE_CELLS + thread / 4] = pack_halves(parts[thread]);
    }
    barrier();
    if (thread < 8) sum_cells(8 * thread);
    barrier();
    if (thread == 0) list_tile(medium, tile, slot << 13 | medium << 4 | contents, low, end);
    if (thread == 32 && (contents & BRASA_HOLDS_LIGHT) != 0) survey_light(medium, tile, slot);
}
