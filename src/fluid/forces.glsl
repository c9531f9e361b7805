// How a force changes the velocity at a point.
#include "fluid/fluid.glsl"

BUFFER(SLOT_FORCES) restrict readonly buffer Forces {
    Force forces[];
};

// `gas` is how much is there, from 0 to 1.
vec3 apply_force(uint index, uint region, vec3 world, float gas, vec3 velocity) {
    float voxel_size = regions[region].voxel_size;
    Shape shape = forces[index].shape;
    vec3 local = to_local(shape, world);
    float away = shape_distance(shape, local, 0.5 * voxel_size);
    float impulse = regions[region].stretch * forces[index].impulse *
                    (1 - smoothstep(-0.5 * voxel_size, 0.5 * voxel_size + forces[index].falloff, away));
    if (impulse == 0) return velocity;

    vec3 outward = world - shape.position;
    switch (forces[index].type) {
        case FORCE_TURBULENCE:
            return velocity +
                   impulse * churning_noise(outward * forces[index].noise_frequency, forces[index].noise_drift).xyz;
        case FORCE_RADIAL:  // on all the air alike it would only raise the pressure
            return velocity + gas * impulse * outward / max(length(outward), voxel_size);
        case FORCE_VORTEX:
            return velocity +
                   impulse * rotate(shape.rotation, vec3(local.z, 0, -local.x)) / max(length(local.xz), voxel_size);
        default:  // drag is a wind that stands still
            return mix(forces[index].velocity, velocity, exp(-impulse));
    }
}
