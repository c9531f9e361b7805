// Particles are sorted by voxel after every move. Their order within a voxel, and the order of the voxels, is left to
// racing atomics; runs still repeat, because every sum over particles is made in integers.
#include "liquid/liquid.glsl"

BUFFER(0) restrict buffer Counts {
    ParticleCounts counts;
};
BUFFER(1) restrict buffer Sorted {
    Particle sorted[];
};
BUFFER(2) restrict buffer Moved {
    Particle moved[];
};
// For each voxel: how many particles have come to it, and a bit for each of its eighths that holds one.
BUFFER(3) restrict buffer Arrivals {
    uvec2 arrivals[];
};
// For each voxel: its first sorted particle, and their number.
BUFFER(4) restrict buffer Ranges {
    uvec2 ranges[];
};

// From the emitters: drains, pours and fills once; and a velocity, with in w whether it binds particles already there.
SAMPLED(4) sampler3D marks;
SAMPLED(5) sampler3D poured;

vec3 middle_of(ivec3 voxel, uint eighth) {
    return vec3(voxel) + 0.25 + 0.5 * vec3(unflatten(eighth, 2));
}

// In four planes along each axis, not two: a flow that stretched a plain lattice would show its rows as ripples.
// The lattice moves with the pour, so that new particles follow the last ones at the right distance, whatever the
// substep.
vec3 site_in(ivec3 voxel, uint eighth, vec3 velocity) {
    vec3 side = 2 * vec3(unflatten(eighth, 2)) - 1, moved = velocity * args.clock / regions[args.region].voxel_size;
    vec3 within_eighth = clamp(fract(0.5 + side.yzx * side.zxy / 4 + 2 * moved), 0.01, 0.99);
    return middle_of(voxel, eighth) + 0.5 * within_eighth - 0.25;
}

// A bit for each eighth of a voxel that an emitter would put a particle in.
uint sites_to_fill(Brick brick, ivec3 voxel) {
    if (args.emits == 0 || !in_liquid_box(voxel)) return 0;
    vec2 counted = vec2(1, args.is_first);
    if (dot(fetch(marks, voxel).yz, counted) == 0 || current_faces(brick, voxel) == 0) return 0;
    uint wanted = 0;
    for (uint i = 0; i < PARTICLES_PER_VOXEL; ++i) {
        vec3 mark = filtered(marks, middle_of(voxel, i)).xyz;
        if (mark.x < 0.5 && dot(mark.yz, counted) >= 0.5) wanted |= 1u << i;
    }
    uvec2 here = arrivals[voxel_index(voxel)];
    uint sites = wanted & ~here.y;
    for (int lacking = max(bitCount(wanted) - int(here.x), 0); bitCount(sites) > lacking;) sites &= sites - 1;
    return sites;
}
