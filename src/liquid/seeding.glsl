// Where emitters put new particles.
#include "liquid/sorting.glsl"

// For each level layer of voxels, the particles that the emitters would add to it.
BUFFER(5) restrict buffer Layers {
    uint added_in_layer[];
};

int layer_count() {
    return BRICKS ? BOXLESS_LAYERS : box_end().y;
}
int layer_of(ivec3 voxel) {
    return BRICKS ? voxel.y & (BOXLESS_LAYERS - 1) : voxel.y;
}

vec3 middle_of(ivec3 voxel, uint eighth) {
    return vec3(voxel) + 0.25 + 0.5 * vec3(unflatten(eighth, 2));
}

// In four planes along each axis, not two: a flow that stretched a plain lattice would show its rows as ripples.
// The lattice moves with the pour, so that new particles follow the last ones at the right distance, whatever the
// substep.
vec3 site_in(ivec3 voxel, uint eighth, vec3 velocity) {
    vec3 side = 2 * vec3(unflatten(eighth, 2)) - 1, moved = velocity * args.clock / voxel_size();
    vec3 within_eighth = clamp(fract(0.5 + side.yzx * side.zxy / 4 + 2 * moved), 0.01, 0.99);
    return middle_of(voxel, eighth) + 0.5 * within_eighth - 0.25;
}

// A bit for each eighth of a voxel that an emitter would put a particle in.
uint sites_to_fill(ivec3 voxel) {
    if (args.emits == 0 || !in_liquid_box(voxel)) return 0;
    vec2 counted = vec2(1, args.is_first);
    float cover = dot(fetch(marks, voxel).yz, counted);
    if (cover == 0 || current_faces(voxel) == 0) return 0;
    uint wanted = 0;
    for (uint i = 0; i < PARTICLES_PER_VOXEL; ++i) {
        vec3 mark = filtered(marks, middle_of(voxel, i)).xyz;
        // Filtering alone would round off a box's corners.
        if (mark.x < 0.5 && (cover > 0.99 || dot(mark.yz, counted) >= 0.5)) wanted |= 1u << i;
    }
    uvec2 here = arrivals[voxel_index(voxel)];
    uint sites = wanted & ~here.y;
    for (int lacking = max(bitCount(wanted) - int(here.x), 0); bitCount(sites) > lacking;) sites &= sites - 1;
    return sites;
}
