#version 450
// Integrates over a box, in a fixed order. A voxel counts by how much of it is inside. Workgroups are dispatched as
// (share, box).
#include "world/probe.glsl"

layout(local_size_x = 256) in;

#include "grid/group_sum.glsl"

shared uint peak_bits[4];

ProbeSum own = NO_SUM;

ivec3 place_in(ivec3 size, int index) {
    return ivec3(index % size.x, index / size.x % size.y, index / (size.x * size.y));
}
float volume(vec3 sides) {
    return sides.x * sides.y * sides.z;
}

// `low` and `high` are in voxels from the site's first.
void add_scalars(ProbedSpace space, BrasaMapSite site, vec3 low, vec3 high) {
    int detail = brasa_map.detail;
    low *= detail;
    high *= detail;
    ivec3 first = ivec3(floor(low)), size = ivec3(ceil(high)) - first, texel = brasa_map_first_texel(site.tile, detail);
    if (brasa_map.in_bricks == 0) texel = site.first * detail;
    float spacing = brasa_map.gases[site.gas].voxel_size / detail;
    vec4 total = vec4(0);
    for (int i = int(gl_LocalInvocationIndex); i < size.x * size.y * size.z; i += 256) {
        ivec3 voxel = first + place_in(size, i);
        vec4 scalars = texelFetch(brasa_map_scalars, texel + voxel, 0);
        total += scalars * volume(min(high, voxel + 1) - max(low, voxel));
        own.peaks = max(own.peaks, scalars);
    }
    own.scalars += total * volume(vec3(space.scale * spacing));
}

void add_flow(ProbedSpace space, BrasaMapSite site, vec3 low, vec3 high) {
    ivec3 first = ivec3(floor(low)), size = ivec3(ceil(high)) - first, corner = ivec3(0);
    // A dense box is one site throughout.
    if (brasa_map.in_bricks == 0) {
        corner = site.first;
        site.first = ivec3(0);
    }
    vec4 total = vec4(0);
    for (int i = int(gl_LocalInvocationIndex); i < size.x * size.y * size.z; i += 256) {
        ivec3 voxel = first + place_in(size, i);
        vec3 from = max(low, voxel), to = min(high, voxel + 1);
        site.point = corner + 0.5 * (from + to);
        total += vec4(brasa_map_velocity_at(site), 1) * volume(to - from);
    }
    own.flow += flow_from(space, total) * volume(vec3(space.scale * brasa_map.gases[site.gas].voxel_size));
}

void main() {
    uint probe = args.point_count + gl_WorkGroupID.y, thread = gl_LocalInvocationIndex;
    ProbeShape shape = shapes[probe];
    if (thread < 4) peak_bits[thread] = 0;
    for (uint i = gl_WorkGroupID.x; i < live_header.count; i += PROBE_SHARES) {
        BrasaMapSite site = BrasaMapSite(live[i].w >> 16, live[i].xyz, live[i].w & 0xffff, vec3(0));
        if (!reads(shape, site.gas)) continue;
        BrasaMappedGas gas = brasa_map.gases[site.gas];
        ProbedSpace space = space_of(shape, site.gas);
        // The sides are added last, or rounding would swallow a small box that is far away.
        vec3 centre = (centre_in(space, shape) - gas.origin) / gas.voxel_size - site.first,
             reach = shape.half_size / (space.scale * gas.voxel_size);
        vec3 low = max(centre - reach, max(gas.box_min - site.first, 0));
        vec3 high = min(centre + reach, min(gas.box_end.xyz - site.first, BRICK_SIDE));
        if (any(greaterThanEqual(low, high))) continue;
        add_scalars(space, site, low, high);
        add_flow(space, site, low, high);
    }
    ProbeSum total = ProbeSum(group_sum(own.scalars), group_sum(own.flow), vec4(0), vec4(0), vec4(0));
    // Positive floats order as their bits do.
    for (int i = 0; i < 4; ++i) {
        if (own.peaks[i] > 0) atomicMax(peak_bits[i], floatBitsToUint(own.peaks[i]));
    }
    barrier();
    if (thread != 0) return;
    total.peaks = uintBitsToFloat(uvec4(peak_bits[0], peak_bits[1], peak_bits[2], peak_bits[3]));
    uint share = probe * PROBE_SHARES + gl_WorkGroupID.x;
    shares[share] = join(shares[share], total);
}
