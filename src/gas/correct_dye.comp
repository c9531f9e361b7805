#version 450
// MacCormack's correction of the dye, in place. It is clamped to the predictions around it, so no new colour appears.
#include "gas/dye_flow.glsl"

SAMPLED(0) sampler3D predicted;
layout(binding = SLOT_IMAGE, rgba16f) uniform restrict image3D dye;

vec4 corrected(Brick brick, ivec3 voxel, vec4 old, vec4 prediction) {
    vec4 low = prediction, high = prediction;
    [[dont_unroll]] for (int face = 0; face < 6; ++face) {
        Site site = locate(brick, COARSE, voxel + 0.5 + vec3(unit(face / 2) * (face % 2 * 2 - 1)));
        vec4 beside = voxel_at(predicted, site);
        if (site.inside < 1 || beside.a < 0) continue;
        low = min(low, beside);
        high = max(high, beside);
    }
    if (low == high) return prediction;

    Paths paths = paths_of(brick, voxel);
    vec3 centre = voxel + 0.5, ahead = centre, behind = centre;
    if (brick.near_solids) {
        bool is_clear = sweep_over(brick, centre) == 0 && walk(brick, behind, -paths.behind) &&
                        walk(brick, ahead, paths.ahead) && joined_corners(brick, COARSE, ahead) == 255;
        if (!is_clear) return prediction;
    } else {
        ahead += paths.ahead;
    }
    Mixture back = sample_dye(predicted, scalars, brick, ahead, fuel_weight(brick.region), 255);
    if (back.weight <= 0) return prediction;
    // The error is that of the smoke that was here, which may be far less than what has come.
    float before = dye_weight(brick.region, sample_own(old_scalars, brick, FINE, FINE * centre));
    float after = dye_weight(brick.region, sample_own(scalars, brick, FINE, FINE * centre));
    float share = min(before / max(after, 1e-9), 1);
    return clamp(prediction + 0.5 * share * (old - dye_of(back)), low, high);
}

void main() {
    Brick brick;
    ivec3 voxel;
    if (!find_voxel(brick, voxel)) return;
    ivec3 texel = first_texel(brick, COARSE) + voxel;
    vec4 old = imageLoad(dye, texel), value = texelFetch(predicted, texel, 0);
    if (old.a < 0 && value.a < 0) return;
    if (gases[brick.region].maccormack != 0 && min(old.a, value.a) >= 0) value = corrected(brick, voxel, old, value);
    imageStore(dye, texel, nearest_half(value));
}
