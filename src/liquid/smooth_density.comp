#version 450
// The second of the surface's passes: smooths the density along the surface, and finds its peak across it.
#include "liquid/along_surface.glsl"

layout(local_size_x = 256) in;

FIELD_OUT(0) result;  // what smoothing added; the voxel's say, which multiplies all; the peak; the smoothed density

void main() {
    ivec3 voxel = begin_voxel();
    if (!in_liquid_box(voxel)) return;
    vec3 centre = vec3(voxel) + 0.5;
    vec2 own = fetch(blurred, voxel).xy;
    float density = own.x / own.y, even = density, peak = density;
    if (density > THINNEST && density < THICKEST) {
        Spread spread = spread_at(centre, density);
        even = smoothed(blurred, centre, spread.kernel).x;
        [[unroll]] for (int i = 1; i <= 4; ++i)
            peak = max(peak, filtered(blurred, centre + 0.5 * i * spread.inward).x);
    }
    STORE(result, voxel, nearest_half(own.y * vec4(even - density, 1, peak, even)));
}
