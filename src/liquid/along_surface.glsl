// Smoothing along the surface and not across it, so that the particles' grain goes and thin sheets stay. It is the
// anisotropic kernel of Yu and Turk (2013), taken on the grid: how the liquid is spread around a voxel shapes its
// kernel.
#include "liquid/liquid.glsl"

SAMPLED(3) sampler3D blurred;

// Outside these densities there is no surface near.
const float THINNEST = 0.004, THICKEST = 0.95;

// The axes and then the diagonals of a cube, with weights that favour no direction.
vec4 cube_tap(int i) {
    return i < 6 ? vec4(face_direction(i), 1.0 / 15) : vec4(0.57735 * (2 * vec3(unflatten(i - 6, 2)) - 1), 3.0 / 40);
}

vec3 icosahedron_corner(int i) {
    vec3 corner = vec3(0, i % 2 * 2 - 1, i / 2 % 2 * 2 - 1) * vec3(0, 0.525731, 0.850651);
    return i < 4 ? corner : i < 8 ? corner.zxy : corner.yzx;
}

struct Spread {
    mat3 kernel;  // about 1 along a flat surface, and 0 across it
    vec3 inward;  // toward the middle of the liquid nearby
};

Spread spread_at(vec3 centre, float density) {
    const float RADIUS = 2.5, OWN_WEIGHT = 0.06;
    vec4 total = vec4(0, 0, 0, OWN_WEIGHT * density);
    mat3 moments = mat3(0);
    [[unroll]] for (int i = 0; i < 14; ++i) {
        vec4 tap = cube_tap(i);
        float weight = tap.w * filtered(blurred, centre + RADIUS * tap.xyz).x;
        total += weight * vec4(tap.xyz, 1);
        moments += weight * outerProduct(tap.xyz, tap.xyz);
    }
    vec3 mean = total.xyz / total.w;
    mat3 covariance = 3 * (moments / total.w - outerProduct(mean, mean)), kernel = covariance * covariance;
    float size = sqrt(0.5 * (dot(kernel[0], kernel[0]) + dot(kernel[1], kernel[1]) + dot(kernel[2], kernel[2])));
    return Spread(kernel / max(size, 1), mean / max(length(mean), 1e-6));
}

// A field's mean under that kernel. Its y is the say of each voxel, by which the rest is multiplied.
vec4 smoothed(sampler3D field, vec3 centre, mat3 kernel) {
    vec4 total = 0.05 * filtered(field, centre);
    [[unroll]] for (int i = 0; i < 12; ++i)
        total += 0.55 / 12 * filtered(field, centre + kernel * (2.2 * icosahedron_corner(i)));
    [[unroll]] for (int i = 0; i < 14; ++i)
        total += 0.4 * cube_tap(i).w * filtered(field, centre + kernel * (4 * cube_tap(i).xyz));
    return total / total.y;
}
