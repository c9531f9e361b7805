#version 450
// The first of the surface's three passes: blurs the density evenly, by a little.
#include "liquid/liquid.glsl"

layout(local_size_x = 256) in;

SAMPLED(2) sampler3D contents;
FIELD_OUT(0) blurred;  // the density times its say; that say; the mean heat

// A solid's inside has next to no say, so the surface runs on into it, and not away from it.
float say_of(ivec3 voxel) {
    return SOLIDS && home.near_solids && cell_of(nearest_in_box(voxel)) == 0 ? 1e-3 : 1;
}

void main() {
    ivec3 voxel = begin_voxel();
    if (!in_liquid_box(voxel)) return;
    vec3 total = vec3(0);
    if (SOLIDS && home.near_solids) {
        for (uint i = 0; i < 27; ++i) {
            ivec3 way = unflatten(i, 3) - 1;
            vec4 other = fetch(contents, voxel + way);
            total += say_of(voxel + way) * exp2(-dot(vec3(way), vec3(way))) * vec3(other.x, 1, other.x * other.w);
        }
    } else {
        // The same weights from eight fetches.
        [[unroll]] for (uint i = 0; i < 8; ++i) {
            vec4 other = filtered(contents, vec3(voxel + unflatten(i, 2)));
            total += vec3(other.x, 1, other.x * other.w);
        }
    }
    float say = say_of(voxel);
    STORE(blurred, voxel, nearest_half(vec4(say * total.x / total.y, say, total.z / max(total.x, 1e-6), 0)));
}
