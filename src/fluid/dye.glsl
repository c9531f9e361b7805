// Dye is the colour that emitters gave to the smoke and fuel of a velocity voxel. Alpha is the share that has such a
// colour, and RGB is premultiplied by it, so zeros mean the gas's own. It is never filtered, and has no borders.
#ifndef BRASA_FLUID_DYE_GLSL
#define BRASA_FLUID_DYE_GLSL

#include "grid/voxels.glsl"

// Of a voxel with no smoke or fuel.
const vec4 NO_DYE = vec4(0, 0, 0, -1);

// Dyes, each times its weight, and those weights.
struct Mixture {
    vec4 total;
    float weight;
};

const Mixture NOTHING = Mixture(vec4(0), 0);

void add(inout Mixture mixture, vec4 dye, float weight) {
    mixture = Mixture(mixture.total + weight * max(dye, 0), mixture.weight + weight);
}

vec4 dye_of(Mixture mixture) {
    return mixture.weight > 0 ? mixture.total / mixture.weight : NO_DYE;
}

vec4 voxel_at(sampler3D field, Site site) {
    ivec3 size = textureSize(field, 0);
    return texelFetch(field, clamp(ivec3(site.uvw * vec3(size)), ivec3(0), size - 1), 0);
}

// Adds `share` of the voxel that has this centre. Its weight is its smoke, and `fuel_weight` times its fuel. At detail
// 4 one fetch may miss that smoke, so a voxel with dye always counts a little.
void add_voxel(inout Mixture mixture, sampler3D dye, sampler3D scalars, Brick brick, vec3 centre, float fuel_weight,
               float share) {
    Site site = locate(brick, COARSE, centre);
    vec4 own = voxel_at(dye, site);
    if (own.a < 0) return;
    vec4 gas = sample_at(scalars, locate(brick, FINE, FINE * centre));
    add(mixture, own, share * site.inside * (gas.z + fuel_weight * gas.y + 1e-5));
}

// Blends the eight voxels around a point. `joined` has a bit for each, as joined_corners() gives them.
Mixture sample_dye(sampler3D dye, sampler3D scalars, Brick brick, vec3 point, float fuel_weight, uint joined) {
    vec3 own = floor(point) + 0.5, share = abs(point - own), way = 2 * step(own, point) - 1;
    Mixture mixture = NOTHING;
    [[dont_unroll]] for (uint corner = 0; corner < 8; ++corner) {
        vec3 beyond = vec3(unflatten(corner, 2)), parts = mix(1 - share, share, beyond);
        add_voxel(mixture, dye, scalars, brick, own + way * beyond, fuel_weight,
                  parts.x * parts.y * parts.z * float(joined >> corner & 1));
    }
    return mixture;
}

#endif
