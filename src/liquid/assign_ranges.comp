#version 450
// Gives each voxel room for its particles, and adds the emitters' own: all of them, or none if they would not fit.
#include "liquid/sorting.glsl"

layout(local_size_x = 256) in;

shared uint total, base;

void main() {
    Brick brick = group_brick();
    ivec3 voxel = thread_voxel(brick);
    bool fits = counts.wanted <= args.particle_capacity, inside = in_liquid_box(voxel), leads = gl_LocalInvocationIndex == 0;
    if (leads) total = 0;
    if (leads && voxel == ivec3(0) && !fits) ++counts.starved_substeps;
    barrier();
    uint sites = fits ? sites_to_fill(brick, voxel) : 0, arrived = inside ? arrivals[voxel_index(voxel)].x : 0;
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
        sorted[next] = Particle(site_in(voxel, findLSB(sites)), 0, fetch(poured, voxel).xyz, 0);
    }
}
