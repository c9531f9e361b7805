#version 450
// Carries dye along the flow, semi-Lagrangian, to every voxel that now has smoke or fuel.
#include "gas/dye_flow.glsl"

SAMPLED(0) sampler3D dye;
FIELD_OUT(0) predicted;

// How far from its path's end a voxel may look for its dye.
const int FURTHEST_STRAY = 4;

bool holds_anything(Brick brick, ivec3 voxel) {
    if (FINE == 1) return load_own(scalars, brick, FINE, voxel).yz != vec2(0);
    const int PAIRS = FINE / 2 + FINE % 2;
    vec2 total = vec2(0);
    for (uint i = 0; i < PAIRS * PAIRS * PAIRS; ++i)
        total += sample_own(scalars, brick, FINE, vec3(FINE * voxel + 2 * unflatten(i, PAIRS) + 1)).yz;
    return total != vec2(0);
}

Mixture dye_behind(Brick brick, vec3 point, vec3 path) {
    uint joined = 255;
    if (brick.near_solids) {
        uint sweep = sweep_over(brick, point);
        if (sweep != 0) {
            point += within_reach(vec3(sweep_offset(sweep)));
        } else {
            walk(brick, point, -path);
        }
        joined = joined_corners(brick, COARSE, point);
    } else {
        point -= path;
    }
    return sample_dye(dye, old_scalars, brick, point, fuel_weight(brick.region), joined);
}

void main() {
    Brick brick;
    ivec3 voxel;
    if (!find_voxel(brick, voxel)) return;
    vec4 carried = NO_DYE;
    if (in_box(brick, COARSE, voxel) && holds_anything(brick, voxel)) {
        vec3 path = paths_of(brick, voxel).behind;
        Mixture found = NOTHING;
        // Fine voxels stray from this path, so their smoke may have come from around its end. Turn 0 looks at the end
        // itself, and each eight after it at the corners of a larger cube.
        [[dont_unroll]] for (int turn = 0; turn <= 8 * FURTHEST_STRAY; ++turn) {
            vec3 aside = vec3((turn + 7) / 8 * (2 * unflatten(turn % 8, 2) - 1));
            Mixture part = dye_behind(brick, voxel + 0.5, within_reach(path + aside));
            found = Mixture(found.total + part.total, found.weight + part.weight);
            if (turn % 8 == 0 && found.weight > 0) break;
        }
        carried = nearest_half(max(dye_of(found), 0));
    }
    imageStore(predicted, first_texel(brick, COARSE) + voxel, carried);
}
