#version 450
// Finishes the scalars' advection, then emits, burns and cools.
#include "gas/emitters.glsl"
#include "gas/scalar_flow.glsl"

SAMPLED(0) sampler3D scalars_minimum;
SAMPLED(1) sampler3D scalars_maximum;
SAMPLED(2) sampler3D predicted;
FIELD_OUT(0) burnt;

shared uint near_emitters[32];
shared uint block_peak;

// Selle et al. 2008, clamped to the sampled voxels so that no new extreme appears. Where a trace meets open air or a
// solid the error cannot be estimated, and the prediction stands.
vec4 maccormack(Brick brick, ivec3 voxel, vec4 prediction) {
    vec3 path = scalar_path(brick, voxel);
    if (near_solids(brick)) {
        vec3 point = (voxel + 0.5) / FINE;
        if (sweep_over(brick, point) != 0) return prediction;
        for (int way = -1; way <= 1; way += 2) {
            if (!path_is_clear(brick, point, way * path)) return prediction;
        }
    }
    Site ahead = locate(brick, FINE, voxel + 0.5 + FINE * path), behind = locate(brick, FINE, voxel + 0.5 - FINE * path);
    vec4 corrected = prediction + 0.5 * (load_voxel(scalars_minimum, brick, FINE, voxel) - sample_at(predicted, ahead));
    corrected = limit_to_sources(corrected, scalars_minimum, scalars_maximum, FINE, behind);
    return min(ahead.inside, behind.inside) < 1 ? prediction : corrected;
}

// The heat over which fuel goes from not burning to burning fully.
const float IGNITION_WIDTH = 0.1;

// Fuel burns as if there were this much more of it. It then runs out in a finite time, and flames get tips.
const float FUEL_BIAS = 0.15;

// Fainter gas is cleared, so that air becomes truly empty.
const float TRACE = 1e-4;

vec4 burn(uint region, vec4 gas) {
    float lit = smoothstep(0, IGNITION_WIDTH, gas.x - gases[region].ignition);
    float burnt_fuel = min(gas.y, (gas.y + FUEL_BIAS) * (1 - exp(-gases[region].burn * lit)));
    gas.xyz += burnt_fuel * vec3(gases[region].burn_heat, -1, gases[region].burn_smoke);
    gas.xz *= vec2(gases[region].heat_kept, gases[region].smoke_kept);
    gas.w = gases[region].burn > 0 ? gas.y * lit : 0;
    return mix(gas, vec4(0), lessThan(abs(gas), vec4(TRACE)));
}

bool inside_solid(Brick brick, ivec3 voxel) {
    return near_solids(brick) && old_cell(brick, voxel / FINE) == 0 && sweep_over(brick, (voxel + 0.5) / FINE) == 0;
}

void main() {
    Brick brick = group_brick();
    ivec3 corner = block_corner(FINE);
    if (block_is_idle(brick, FINE, corner)) return;
    CLEAR_SET(near_emitters);
    if (gl_LocalInvocationIndex == 0) block_peak = 0;
    gather_neighbours(brick);
    barrier();
    vec3 low = vec3(corner) / FINE, high = vec3(corner + 8) / FINE;
    FILL_SET(near_emitters, args.emitter_count, touches(emitters[index].shape, brick, low, high));
    barrier();

    float peak = 0;
    for (int i = 0; i < RUN; ++i) {
        ivec3 voxel = run_voxel(i);
        vec4 gas = load_voxel(predicted, brick, FINE, voxel);
        // The limiter keeps empty air empty, so most voxels need no more fetches.
        if (gases[brick.region].maccormack != 0 && gas.xyz != vec3(0)) gas = maccormack(brick, voxel, gas);
        FOR_EACH_IN_SET(near_emitters, args.emitter_count, index) {
            vec3 world = world_position(brick, (voxel + 0.5) / FINE);
            gas = emit_scalars(index, primitive_cover(index, world, regions[brick.region].voxel_size / FINE), world, gas);
        }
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
