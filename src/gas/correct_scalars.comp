#version 450
// Finishes the scalars' advection, then burns and cools.
#include "gas/scalar_flow.glsl"

SAMPLED(0) sampler3D scalars_minimum;
SAMPLED(1) sampler3D scalars_maximum;
SAMPLED(2) sampler3D predicted;
FIELD_OUT(0) burnt;

shared uint block_peak;

// Selle et al. 2008, clamped to the sampled voxels so that no new extreme appears. Where a trace meets open air or a
// solid the error cannot be estimated, and the prediction stands.
vec4 maccormack(Brick brick, ivec3 voxel, vec4 prediction) {
    Paths paths = scalar_paths(brick, voxel);
    if (brick.near_solids) {
        vec3 point = (voxel + 0.5) / FINE;
        if (sweep_over(brick, point) != 0) return prediction;
        [[dont_unroll]] for (int way = -1; way <= 1; way += 2) {
            if (!path_is_clear(brick, point, way < 0 ? -paths.behind : paths.ahead)) return prediction;
        }
    }
    Site ahead = locate(brick, FINE, voxel + 0.5 + FINE * paths.ahead);
    Site behind = locate(brick, FINE, voxel + 0.5 - FINE * paths.behind);
    vec4 corrected = prediction + 0.5 * (load_voxel(scalars_minimum, brick, FINE, voxel) - sample_at(predicted, ahead));
    corrected = limit_to_sources(corrected, scalars_minimum, scalars_maximum, FINE, behind);
    return min(ahead.inside, behind.inside) < 1 ? prediction : corrected;
}

const float THIN_FUEL = 0.4;

// Fainter gas is cleared, so that air becomes truly empty.
const float TRACE = 1e-4;

vec4 burn(uint region, vec4 gas) {
    float lit = ignited(region, gas);
    gas.xyz += burnt_fuel(region, gas) * vec3(gases[region].burn_heat, -1, gases[region].burn_smoke);
    gas.xz *= vec2(gases[region].heat_kept, gases[region].smoke_kept);
    // Cold, thin fuel is what a flame sheds. It fades like smoke, or a torch would drag an unseen trail without end.
    if (gas.y < THIN_FUEL) gas.y *= mix(gases[region].smoke_kept, 1, lit);
    gas.w = gas.y * lit;
    return mix(gas, vec4(0), lessThan(abs(gas), vec4(TRACE)));
}

bool inside_solid(Brick brick, ivec3 voxel) {
    return brick.near_solids && old_cell(brick, voxel / FINE) == 0 && sweep_over(brick, (voxel + 0.5) / FINE) == 0;
}

void main() {
    Brick brick = group_brick();
    ivec3 corner = block_corner(FINE);
    if (block_is_idle(brick, FINE, corner)) return;
    if (BRICKS && gl_LocalInvocationIndex == 0) block_peak = 0;
    gather_neighbours(brick);
    if (BRICKS) barrier();

    float peak = 0;
    for (int i = 0; i < RUN; ++i) {
        ivec3 voxel = run_voxel(i);
        vec4 gas = load_voxel(predicted, brick, FINE, voxel);
        // The limiter keeps empty air empty, so most voxels need no more fetches.
        if (gases[brick.region].maccormack != 0 && gas.xyz != vec3(0)) gas = maccormack(brick, voxel, gas);
        gas = dithered_half(burn(brick.region, gas), voxel_random(brick, FINE, voxel, 2));
        if (!in_box(brick, FINE, voxel) || inside_solid(brick, voxel)) gas = vec4(0);
        peak = max(peak, presence(gas));
        STORE_VOXEL(burnt, brick, FINE, voxel, gas, vec4(0));
    }
    if (!BRICKS) return;
    if (peak > 0) atomicMax(block_peak, floatBitsToUint(peak));
    barrier();
    if (gl_LocalInvocationIndex == 0) note_peak(brick, corner, block_peak);
}
