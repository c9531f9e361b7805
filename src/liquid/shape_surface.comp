#version 450
// The liquid as others see it: 0, how full each voxel is, the same smoothed, whose surface is at 0.5, and whitewater.
#include "liquid/liquid.glsl"

layout(local_size_x = 256) in;

SAMPLED(2) sampler3D contents;
FIELD_OUT(0) scalars;

void main() {
    Brick brick = group_brick();
    ivec3 voxel = thread_voxel(brick);
    if (!in_liquid_box(voxel)) return;
    // A solid's inside has no say, so the surface runs on into it, and not away from it.
    float smoothed = 0, highest = 0, foam = 0, weights = 0;
    for (uint i = 0; i < 27; ++i) {
        ivec3 way = unflatten(i, 3) - 1;
        float weight = SOLIDS && cell_of(clamp(voxel + way, ivec3(0), box_size() - 1)) == 0 ? 1e-4 : exp2(-dot(vec3(way), vec3(way)));
        vec4 other = fetch(contents, voxel + way);
        highest = max(highest, other.x);
        smoothed += weight * other.x;
        foam += weight * other.x * other.w;
        weights += weight;
    }
    smoothed /= weights;
    float density = fetch(contents, voxel).x;
    // Drops are what the surface misses.
    float spray = args.has_spray != 0 ? 0.7 * density * (1 - smoothstep(0.55, 0.9, highest)) * (1 - smoothstep(0.4, 0.55, smoothed)) : 0;
    imageStore(scalars, voxel, nearest_half(vec4(0, density, smoothed, 0.6 * foam / weights + spray)));
}
