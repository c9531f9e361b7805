#version 450
// The weights that viscosity.glsl describes.
#define PASS_ARGS ViscosityArgs
#include "liquid/liquid.glsl"

layout(local_size_x = 256) in;

SAMPLED(0) sampler3D gathered;
SAMPLED(2) sampler3D contents;
FIELD_OUT(0) weights;

// How full a voxel is, times its viscosity. As it cools, that grows by equal factors.
float weight_of(ivec3 voxel) {
    vec4 own = fetch(contents, voxel);
    return min(own.x, 1) * args.diffusion * pow(args.stiffest / args.diffusion, 1 - own.w);
}

bool is_closed(ivec3 voxel, int axis) {
    return !is_open(cell_of(voxel), axis, false);
}

bool is_reached(ivec3 voxel, int axis) {
    return in_liquid_box(voxel) && reached_faces(fetch(gathered, voxel))[axis];
}

// Along `axis`, at the voxel's low corner.
float edge_weight(ivec3 voxel, int axis) {
    int a = (axis + 1) % 3, b = (axis + 2) % 3;
    vec2 total = vec2(0, 1e-6);
    [[unroll]] for (int i = 0; i < 4; ++i) {
        ivec3 around = voxel - (i & 1) * unit(a) - (i >> 1) * unit(b);
        if (in_liquid_box(around) && cell_of(around) != 0) total += vec2(weight_of(around), 1);
    }
    float mean = total.x / total.y;
    // A wall is half a voxel from the faces beside it.
    if (is_closed(voxel, a) || is_closed(voxel, b) || is_closed(voxel - unit(b), a) || is_closed(voxel - unit(a), b))
        return -2 * mean;
    bool is_known = is_reached(voxel, a) && is_reached(voxel, b) && is_reached(voxel - unit(b), a) &&
                    is_reached(voxel - unit(a), b);
    return is_known ? mean : 0;
}

void main() {
    ivec3 voxel = begin_voxel();
    if (!in_liquid_box(voxel)) return;
    vec4 own = vec4(0);
    uint cell = cell_of(voxel);
    if (fetch(gathered, voxel).w > 0 || fetch(contents, voxel).x > 0 || (cell & ALL_FACES) != ALL_FACES) {
        bool is_known = true;
        [[unroll]] for (int axis = 0; axis < 3; ++axis) {
            own[axis] = edge_weight(voxel, axis);
            is_known = is_known && (!is_open(cell, axis, false) || is_reached(voxel, axis)) &&
                       (!is_open(cell, axis, true) || is_reached(voxel + unit(axis), axis));
        }
        own.w = is_known ? weight_of(voxel) : 0;
    }
    STORE(weights, voxel, nearest_half(own));
}
