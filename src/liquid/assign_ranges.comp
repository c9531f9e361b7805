#version 450
// Gives each voxel room for its particles, and adds the emitters' own: from the bottom up, as many layers as fit.
#include "liquid/seeding.glsl"

layout(local_size_x = 256) in;

shared uint total, base;

bool layer_fits(int y) {
    uint wanted = counts.wanted;
    for (int above = y + 1; above < layer_count() && wanted > args.particle_capacity; ++above)
        wanted -= added_in_layer[above];
    return wanted <= args.particle_capacity;
}

// A hot liquid cools in plates of about 7 voxels, and stays hot in the seams between them, where this is 0.
float crust_at(vec3 place) {
    place /= 7;
    vec2 nearest = vec2(9);
    for (uint i = 0; i < 8; ++i) {
        ivec3 cell = voxel_holding(place - 0.5) + unflatten(i, 2);
        float away = distance(place, vec3(cell) + 0.5 + 0.35 * luck_of(hash(cell, 0)));
        nearest = vec2(min(nearest.x, away), min(nearest.y, max(nearest.x, away)));
    }
    return smoothstep(0.02, 0.25, nearest.y - nearest.x);
}

void main() {
    ivec3 voxel = begin_voxel();
    bool fits = counts.wanted <= args.particle_capacity, inside = in_liquid_box(voxel),
         leads = gl_LocalInvocationIndex == 0;
    if (leads) total = 0;
    if (leads && gl_WorkGroupID == uvec3(0) && !fits) ++counts.starved_substeps;
    barrier();
    uint sites = sites_to_fill(voxel), arrived = inside ? arrivals[voxel_index(voxel)].x : 0;
    if (!fits && sites != 0 && !layer_fits(layer_of(voxel))) sites = 0;
    uint own = arrived + bitCount(sites), first = own > 0 ? atomicAdd(total, own) : 0;
    barrier();
    if (leads && total > 0) {
        base = atomicAdd(counts.sorted, total);
        atomicMax(counts.groups.x, (base + total + PARTICLE_GROUP - 1) / PARTICLE_GROUP);
    }
    barrier();
    if (!inside) return;
    first = own > 0 ? first + base : 0;
    ranges[voxel_index(voxel)] = uvec2(first, own);
    if (arrived > 0) arrivals[voxel_index(voxel)] = uvec2(0);
    for (uint next = first + arrived; sites != 0; sites &= sites - 1, ++next) {
        vec3 velocity = fetch(poured, voxel).xyz, place = site_in(voxel, findLSB(sites), velocity);
        float crust = args.heat > 0 ? crust_at(place - velocity * args.clock / voxel_size()) : 0;
        sorted[next] =
            Particle(place, 0, clamp(velocity, -FASTEST_PARTICLE, FASTEST_PARTICLE), packUnorm2x16(vec2(1, crust)));
    }
}
