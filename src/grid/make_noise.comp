#version 450
// Fills the tiling noise texture, once: the curl of gradient noise in xyz and a plain noise in w, each with an RMS
// near 1 / sqrt(3).
#include "gpu/prelude.glsl"
#include "grid/grid_data.h"

layout(local_size_x = 8, local_size_y = 8, local_size_z = 4) in;

FIELD_OUT(0) noise;

// Gradient noise in w, and its slope in xyz.
vec4 gradient_noise(vec3 point, uint seed) {
    vec4 total = vec4(0);
    for (uint i = 0; i < 8; ++i) {
        ivec3 corner = ivec3(floor(point)) + unflatten(i, 2);
        vec4 lattice = unpackSnorm4x8(hash(corner & (NOISE_FEATURES - 1), seed));
        vec3 offset = point - vec3(corner), t = 1 - abs(offset);
        vec3 fade = t * t * (3 - 2 * t), fade_slope = -6 * t * (1 - t) * sign(offset);
        // A random height as well, so that the lattice does not show as a grid of zeros.
        float height = dot(lattice.xyz, offset) + 0.5 * lattice.w, weight = fade.x * fade.y * fade.z;
        total += vec4(weight * lattice.xyz + height * fade_slope * fade.yzx * fade.zxy, weight * height);
    }
    return total;
}

void main() {
    vec3 point = (vec3(gl_GlobalInvocationID) + 0.5) * NOISE_FEATURES / NOISE_SIDE;
    vec4 x = gradient_noise(point, 1), y = gradient_noise(point + 0.31, 2), z = gradient_noise(point + 0.67, 3);
    vec3 curl = vec3(z.y - y.z, x.z - z.x, y.x - x.y);
    imageStore(noise, ivec3(gl_GlobalInvocationID), nearest_half(vec4(0.7 * curl, 2.2 * gradient_noise(point, 4).w)));
}
