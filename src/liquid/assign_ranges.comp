#version 450
// Gives each voxel room for its particles, and adds the emitters' own: from the bottom up, as many layers as fit.
#include "liquid/sorting.glsl"

#include "liquid/layers.glsl"

layout(local_size_x = 256) in;

shared uint total, base;

bool layer_fits(int y) {
    uint wanted = counts.wanted;
    for (int above = y + 1; above < box_size().y && wanted > args.particle_capacity; ++above)
        wanted -= added_in_layer[above];
    return wanted <= args.particle_capacity;
}

void main() {
    Brick brick = group_brick();
    ivec3 voxel = thread_voxel(brick);
    bool fits = counts.wanted <= args.particle_capacity, inside = in_liquid_box(voxel),
         leads = gl_LocalInvocationIndex == 0;
    if (leads) total = 0;
    if (leads && voxel == ivec3(0) && !fits) ++counts.starved_substeps;
    barrier();
    uint sites = sites_to_fill(brick, voxel), arrived = inside ? arrivals[voxel_index(voxel)].x : 0;
    if (!fits && sites != 0 && !layer_fits(voxel.y)) sites = 0;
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
        vec3 velocity = fetch(poured, voxel).xyz;
        sorted[next] = Particle(site_in(voxel, findLSB(sites), velocity), 0, velocity, 0);
    }
}
