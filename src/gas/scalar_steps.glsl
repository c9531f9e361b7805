// What a step does to one voxel of the scalars.
#include "fluid/fluid.glsl"

// At the velocity's own resolution, and with no solids to walk around, its two passes do the scalars as well.
const bool SCALARS_RIDE = DETAIL == 1 && !SOLIDS;

// Without it, no gas has an eddy_life, radiation, insulation or shear_turbulence.
layout(constant_id = CONSTANT_RICH) const bool RICH = false;

// How far the gas of a voxel came in the step, and how far it will go in the next, in velocity voxels.
struct Paths {
    vec3 behind, ahead;
    float stray;  // how far detail noise may move it
};

// By the trapezoid rule: `change` is how the velocity where the gas came from differs from that here. Under Euler's
// rule, the limiter would keep MacCormack from undoing the drift toward an eddy's centre.
Paths paths_through(Brick brick, vec3 flow, vec3 change) {
    return Paths(travel(brick, flow + 0.5 * change), travel(brick, flow - 0.5 * change), 0);
}

// The width of the eddies that detail noise adds, in fine voxels.
const float EDDY_VOXELS = 5;

// At detail 2 the velocity's lattice holds most of such an eddy. Trails then include it, which saves the prediction a
// fetch, and MacCormack's correction makes up what they missed.
const bool TRAILS_HOLD_EDDIES = DETAIL == 2;

// Where one of the two layers of noise has what is now at `point`, for gas that goes `path` in a step.
#define LAYER_NOISE(noise, region, layer, point, path, drift)                                                       \
    (gases[region].eddy_weights[layer] *                                                                            \
     noise(point - gases[region].eddy_lags[layer] * path, drift + gases[region].eddy_shifts[layer] * vec3(1, 3, 7)) \
         .xyz)

// A macro, since a function cannot be an argument. `point` and `path` are in the noise's features.
#define CARRIED_NOISE(noise, region, point, path, drift)             \
    (!RICH ? noise(point, drift).xyz                                 \
           : LAYER_NOISE(noise, region, 0, (point), (path), drift) + \
                 (gases[region].eddy_weights.y > 0 ? LAYER_NOISE(noise, region, 1, (point), (path), drift) : vec3(0)))

// `point` is in fine voxels, and `path` in the velocity's.
vec3 eddy_at(Brick brick, vec3 point, vec3 path) {
    if (FINE == 1 || gases[brick.region].detail_noise == 0) return vec3(0);
    vec3 lattice = vec3((brick.first + regions[brick.region].offset) * FINE) + point - 0.5;
    return CARRIED_NOISE(noise_octave, brick.region, lattice / EDDY_VOXELS, path * (FINE / EDDY_VOXELS),
                         gases[brick.region].detail_drift);
}

vec4 predict_scalars(sampler3D scalars, Brick brick, ivec3 voxel, vec3 behind) {
    Site site = locate(brick, FINE, voxel + 0.5 - FINE * behind);
    return vec4(nearest_half_in_range(sample_at(scalars, site).xyz * site.inside), 0);
}

// Selle et al. 2008, clamped to the sampled voxels so that no new extreme appears. Where a trace meets open air the
// error cannot be estimated, and the prediction stands.
vec4 correct_scalars(sampler3D minimum, sampler3D maximum, sampler3D predicted, Brick brick, ivec3 voxel, Paths paths,
                     vec4 prediction) {
    Site ahead = locate(brick, FINE, voxel + 0.5 + FINE * paths.ahead),
         behind = locate(brick, FINE, voxel + 0.5 - FINE * paths.behind);
    vec4 corrected = prediction + 0.5 * (load_own(minimum, brick, FINE, voxel) - sample_at(predicted, ahead));
    Range range = source_range(minimum, maximum, behind);
    // Carried noise stretches gas into sheets thinner than a voxel, which would show as hatching along the axes.
    if (RICH)
        corrected = mix(corrected, 0.5 * (range.low + range.high), min(gases[brick.region].mixing * paths.stray, 0.3));
    return min(ahead.inside, behind.inside) < 1 ? prediction : clamp(corrected, range.low, range.high);
}

// The limiter keeps empty air empty, so most voxels need no correction.
bool needs_correction(Brick brick, vec4 prediction) {
    return gases[brick.region].maccormack != 0 && prediction.xyz != vec3(0);
}

const float THIN_FUEL = 0.4;

// Fainter gas is cleared, so that air becomes truly empty.
const float TRACE = 1e-4;

// `shelter` is the smoke that insulates it.
vec4 burn(uint region, vec4 gas, float shelter) {
    float lit = ignited(region, gas);
    gas.xyz += burnt_fuel(region, gas) * vec3(gases[region].burn_heat, -1, gases[region].burn_smoke);
    float heat_kept = gases[region].heat_kept;
    if (RICH && gases[region].radiation + gases[region].insulation > 0) {
        // Both laws are integrated exactly, so that no step is too long.
        float exposed = 1 / (1 + gases[region].insulation * shelter), heat = max(gas.x, 0);
        heat_kept =
            pow(heat_kept, exposed) * pow(1 + 3 * gases[region].radiation * exposed * heat * heat * heat, -1.0 / 3);
    }
    gas.xz *= vec2(heat_kept, gases[region].smoke_kept);
    // Cold, thin fuel is what a flame sheds. It fades like smoke, or a torch would drag an unseen trail without end.
    if (gas.y < THIN_FUEL) gas.y *= mix(gases[region].smoke_kept, 1, lit);
    gas.w = gas.y * lit;
    return gas;
}

// The thinnest smoke at a voxel and around it, so that a cloud's outer layer has little shelter and turns to a crust.
// It looks toward the corners of a tetrahedron that is turned anew in each step.
float shelter_at(sampler3D predicted, Brick brick, ivec3 voxel, float own) {
    if (!RICH || gases[brick.region].insulation == 0) return 0;
    vec4 turn = normalize(unpackSnorm4x8(regions[brick.region].random) + 1e-3);
    float reach = FINE * min(0.15 / gases[brick.region].turbulence_frequency, 4);
    int i = 0;
    [[dont_unroll]] do {
        Site site = locate(brick, FINE, voxel + 0.5 + reach * rotate(turn, tetrahedron_corner(i)));
        own = min(own, sample_at(predicted, site).z * site.inside);
    } while (++i < 4);
    return own;
}

// What is stored.
vec4 finish_scalars(sampler3D predicted, Brick brick, ivec3 voxel, vec4 gas) {
    if (gas.xyz == vec3(0) || !in_box(brick, FINE, voxel)) return vec4(0);
    gas = burn(brick.region, gas, shelter_at(predicted, brick, voxel, gas.z));
    return dithered_half(mix(gas, vec4(0), lessThan(abs(gas), vec4(TRACE))), voxel_random(brick, FINE, voxel, 2));
}
