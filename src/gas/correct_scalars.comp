#version 450
// Finishes the scalars' advection, then burns and cools.
#include "gas/scalar_flow.glsl"

SAMPLED(0) sampler3D scalars_minimum;
SAMPLED(1) sampler3D scalars_maximum;
SAMPLED(2) sampler3D predicted;
SAMPLED(3) sampler3D centred;
FIELD_OUT(0) burnt;

shared uint block_peak;

Paths paths_of(Brick brick, ivec3 voxel) {
    vec4 trail = coarse_at(trails, brick, voxel);
    vec3 straight = coarse_at(centred, brick, voxel).xyz * gases[brick.region].voxels_per_speed,
         stray = trail.w * eddy_at(brick, voxel + 0.5, TRAILS_HOLD_EDDIES ? straight : trail.xyz);
    vec3 behind = TRAILS_HOLD_EDDIES ? trail.xyz : trail.xyz + stray;
    return Paths(behind, 2 * (straight + stray) - behind, trail.w);
}

// Where a trace meets a solid, the prediction stands.
bool meets_solid(Brick brick, ivec3 voxel, Paths paths) {
    vec3 point = (voxel + 0.5) / FINE;
    bool meets = sweep_over(brick, point) != 0 || (FINE > 1 && thin_walls(brick, voxel / FINE) != 0);
    [[dont_unroll]] for (int way = -1; way <= 1 && !meets; way += 2) {
        meets = !path_is_clear(brick, point, within_reach(way < 0 ? -paths.behind : paths.ahead));
    }
    return meets;
}

bool inside_solid(Brick brick, ivec3 voxel) {
    return old_cell(brick, voxel / FINE) == 0 && sweep_over(brick, (voxel + 0.5) / FINE) == 0;
}

void main() {
    Brick brick = group_brick();
    ivec3 corner = block_corner(FINE);
    // Two images take turns at being the result.
    if (block_is_idle(brick, FINE, corner) || steps_empty(brick) > 2) return;
    if (BRICKS && gl_LocalInvocationIndex == 0) block_peak = 0;
    gather_neighbours(brick);
    vec4 next = load_own(predicted, brick, FINE, run_voxel(0));
    if (BRICKS) barrier();

    bool among_solids = false;
    if (brick.near_solids) {
        vec3 reach = vec3(0);
        [[dont_unroll]] for (int i = 0; i < RUN; ++i) {
            Paths paths = paths_of(brick, run_voxel(i));
            reach = max(reach, max(abs(paths.behind), abs(paths.ahead)));
        }
        among_solids = block_meets_solids(brick, reach);
    }

    vec4 most = vec4(0);
    int i = 0;
    do {
        ivec3 voxel = run_voxel(i);
        vec4 gas = next;
        // Asked for a turn early, since it comes from memory.
        if (i + 1 < RUN) next = load_own(predicted, brick, FINE, run_voxel(i + 1));
        if (needs_correction(brick, gas)) {
            Paths paths = paths_of(brick, voxel);
            if (!among_solids || !meets_solid(brick, voxel, paths)) {
                gas = correct_scalars(scalars_minimum, scalars_maximum, predicted, brick, voxel, paths, gas);
            }
        }
        gas = among_solids && inside_solid(brick, voxel) ? vec4(0) : finish_scalars(predicted, brick, voxel, gas);
        most = max(most, abs(gas));
        STORE_VOXEL(burnt, brick, FINE, voxel, gas, vec4(0));
    } while (++i < RUN);
    if (!BRICKS) return;
    uint peak = peak_of(brick.region, most);
    if (peak > block_peak) atomicMax(block_peak, peak);
    barrier();
    if (gl_LocalInvocationIndex == 0) note_peak(brick, corner, block_peak);
}
