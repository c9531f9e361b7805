#version 450
// Finishes the velocity's advection, and adds all that accelerates the gas. Leaves in w the divergence that burning
// asks for.
#include "fluid/forces.glsl"
#include "gas/scalar_steps.glsl"
#include "fluid/speed_meter.glsl"
#include "gas/velocity_tile.glsl"

layout(constant_id = CONSTANT_SWITCH) const bool HAS_FORCES = false;

SAMPLED(0) sampler3D velocity_minimum;
SAMPLED(1) sampler3D velocity_maximum;
SAMPLED(2) sampler3D predicted;
SAMPLED(3) sampler3D centred;
SAMPLED(4) sampler3D predicted_scalars;
SAMPLED(5) sampler3D scalars_minimum;
SAMPLED(6) sampler3D scalars_maximum;
FIELD_OUT(0) accelerated;
FIELD_OUT(1) burnt;

shared uint near_forces[SET_WORDS(256)];
shared uint block_peaks[2 + 3];  // with spare words, as in SET_WORDS

// Selle et al. 2008, clamped to the faces that were sampled so that no new extreme appears. The three components came
// by nearly the same path, so one look at the range serves them all.
vec3 maccormack(Brick brick, int index, vec3 point, vec3 old, vec3 prediction, bvec3 blocked) {
    Site behind = locate(brick, COARSE, point - travel(brick, old));
    Range range = source_range(velocity_minimum, velocity_maximum, behind);
    vec3 corrected;
    [[unroll]] for (int axis = 0; axis < 3; ++axis) {
        vec3 flow = 0.5 * (tile_at(index).xyz + tile_at(index - TILE_STRIDE[axis]).xyz);
        flow[axis] = old[axis];
        Site ahead = locate_component(brick, axis, point + travel(brick, flow));
        float error = old[axis] - sample_at(predicted, ahead)[axis];
        corrected[axis] = prediction[axis] + (min(ahead.inside, behind.inside) < 1 || blocked[axis] ? 0 : 0.5 * error);
    }
    return clamp(corrected, min(range.low.xyz, prediction), max(range.high.xyz, prediction));
}

// Fedkiw et al. 2001, worked out on the face itself, so that eddies do not drift.
float confinement(int index, int axis) {
    int lower = index - TILE_STRIDE[axis];
    vec4 along = tile_at(index) - tile_at(lower);
    float push = 0, steepness = along.w * along.w;
    [[unroll]] for (int turn = 1; turn < 3; ++turn) {
        int other = (axis + turn) % 3, stride = TILE_STRIDE[other];
        vec4 across = 0.25 * (tile_at(index + stride) + tile_at(lower + stride) - tile_at(index - stride) -
                              tile_at(lower - stride));
        push += across.w * (along[other] - across[axis]);
        steepness += across.w * across.w;
    }
    return push * inversesqrt(steepness + 1e-10);
}

// On the faces of the voxel around `point`. With variable density, add_inertia.comp does this.
vec3 buoyancy(Brick brick, vec3 point) {
    vec3 lift = gases[brick.region].lift, sink = gases[brick.region].sink, gain = vec3(0);
    uint axes = uint(flatten(ivec3(notEqual(abs(lift) + abs(sink), vec3(0))), 2));
    if (axes == 0 || gases[brick.region].expansivity > 0) return gain;
    do {
        vec3 along = vec3(unit(findLSB(axes)));
        // Burnt again here, since reading the burnt scalars too would double what this pass takes from memory.
        vec4 gas = sample_own(predicted_scalars, brick, FINE, (point - 0.5 * along) * FINE);
        gas = burn(brick.region, gas, gas.z);
        gain += along * (lift * gas.x + sink * gas.z);
    } while ((axes &= axes - 1) != 0);
    return gain;
}

// `centre` is the voxel's velocity, and in w its curl.
vec3 turbulence(Brick brick, vec3 point, vec4 centre, float heat, float stirred) {
    uint region = brick.region;
    float frequency = gases[region].turbulence_frequency, strength = gases[region].turbulence * clamp(heat, 0, 1);
    if (RICH && gases[region].shear_turbulence > 0) {
        // An eddy's acceleration is its speed squared over its width, so this suits any size and pace.
        float speed = distance(centre.xyz, regions[region].ambient_velocity);
        strength += stirred * min(gases[region].shear_turbulence * speed, 0.5) * min(speed, centre.w / frequency);
    }
    if (strength <= 0) return vec3(0);
    vec3 lattice = vec3(brick.first + regions[region].offset) + point;
    return strength * CARRIED_NOISE(churning_noise, region, lattice * frequency, travel(brick, centre.xyz) * frequency,
                                    gases[region].turbulence_drift);
}

void main() {
    Brick brick = group_brick();
    if (block_is_idle(brick, COARSE, tile_corner())) return;
    gather_neighbours(brick);
    if (BRICKS && SCALARS_RIDE && gl_LocalInvocationIndex < 2) block_peaks[gl_LocalInvocationIndex] = 0;
    if (HAS_FORCES) {
        CLEAR_SET(near_forces);
        barrier();
        FILL_SET(near_forces, args.force_count,
                 touches(forces[index].shape, brick, tile_corner(), tile_corner() + TILE));
    }
    load_tile(centred, brick, false);
    barrier();

    uint region = brick.region;
    vec4 most = vec4(0);
    float top_speed = 0;
    int i = 0;
    do {
        ivec3 place = run_start() + i * unit(2), voxel = tile_corner() + place;
        int index = tile_index(place);
        vec4 prediction = load_own(predicted, brick, COARSE, voxel);
        uint wall_bits = SOLIDS ? uint(prediction.w) : 0;
        vec3 point = voxel + 0.5, flow = prediction.xyz, old = load_own(velocity_minimum, brick, COARSE, voxel).xyz;
        vec4 gas = FINE == 1 ? load_own(predicted_scalars, brick, FINE, voxel)
                             : sample_own(predicted_scalars, brick, FINE, point * FINE);
        gas.w = 0;
        if (SCALARS_RIDE) {
            vec4 scalars = gas;
            if (needs_correction(brick, gas)) {
                Paths paths = paths_through(brick, tile_at(index).xyz, flow - old);
                scalars =
                    correct_scalars(scalars_minimum, scalars_maximum, predicted_scalars, brick, voxel, paths, gas);
            }
            scalars = finish_scalars(predicted_scalars, brick, voxel, scalars);
            most = max(most, abs(scalars));
            STORE_VOXEL(burnt, brick, FINE, voxel, scalars, vec4(0));
        }
        if (gases[region].maccormack != 0)
            flow = maccormack(brick, index, point, old, flow, axes_in(wall_bits, PATH_BLOCKED));

        flow += buoyancy(brick, point);
        // Only gas is stirred: eddies fed in clear air would grow without bound and fill the box.
        float stirred = min(10 * presence(vec4(gas.xyz, gas.y * ignited(region, gas))), 1);
        if (stirred > 0.01) {
            vec3 push = vec3(confinement(index, 0), confinement(index, 1), confinement(index, 2));
            flow += stirred * gases[region].confinement * mix(push, vec3(0), axes_in(wall_bits, BESIDE_THIN_WALL));
            flow += turbulence(brick, point, tile_at(index), gas.x, stirred);
        }
        if (HAS_FORCES) {
            FOR_EACH_IN_SET(near_forces, args.force_count, force) {
                flow = apply_force(force, region, world_position(brick, point), stirred, flow);
            }
        }
        flow += gases[region].wind_change;
        flow -= gases[region].drag * (flow - regions[region].ambient_velocity);

        vec4 result = vec4(flow, gases[region].growth * burnt_fuel(region, gas));
        result = dithered_half(result, voxel_random(brick, COARSE, voxel, 1));
        STORE_VOXEL(accelerated, brick, COARSE, voxel, result, result);
        if (in_box(brick, COARSE, voxel)) top_speed = max(top_speed, largest(abs(result.xyz)));
    } while (++i < RUN);
    note_speed(region, top_speed);
    if (!BRICKS || !SCALARS_RIDE) return;
    uint block = run_start().x / 8, thread = gl_LocalInvocationIndex, peak = peak_of(region, most);
    if (peak > block_peaks[block]) atomicMax(block_peaks[block], peak);
    barrier();
    if (thread < 2) note_peak(brick, tile_corner() + int(8 * thread) * unit(0), block_peaks[thread]);
}
