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
// For each voxel: how many particles have come to it, and a bit for each of its eighths that holds one. After a step's
// last sort, white water passes through it to the surface.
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
