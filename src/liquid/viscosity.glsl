// The viscous stress in full, with a surface that nothing pulls on (Batty and Bridson 2008). It leaves a rigid turn
// alone, which is what lets a thread bend and coil.
#define PASS_ARGS ViscosityArgs
#include "liquid/liquid.glsl"

layout(local_size_x = 256) in;

// How hard a strain is resisted: in xyz, shear on the edges at a voxel's low corner, and in w, stretch at its centre.
// An edge on a solid is negative. It holds each face beside it to the solid, and passes nothing across.
SAMPLED(0) sampler3D weights;
SAMPLED(2) sampler3D field;

vec4 field_at(ivec3 voxel) {
    return in_liquid_box(voxel) ? fetch(field, voxel) : vec4(0);
}

struct Stress {
    vec3 pull;       // on a voxel's low faces
    vec3 stiffness;  // the sum of the sizes of all terms in that
    vec3 low_w;      // the field's w, in the voxels before those faces
};

// If `solids_move`, the field has their velocity on the faces that they close.
Stress stress_at(ivec3 voxel, vec3 own, bool solids_move) {
    vec4 weight = fetch(weights, voxel), low[3];
    vec3 high[3], high_weight[3], across[3][3];
    [[unroll]] for (int a = 0; a < 3; ++a) {
        low[a] = field_at(voxel - unit(a));
        high[a] = field_at(voxel + unit(a)).xyz;
        high_weight[a] = in_liquid_box(voxel + unit(a)) ? fetch(weights, voxel + unit(a)).xyz
                                                        : vec3(high_walls(home)[a] ? -2 * weight.w : 0);
        [[unroll]] for (int b = 0; b < 3; ++b)
            across[a][b] = a == b ? own : field_at(voxel + unit(a) - unit(b)).xyz;
    }
    vec3 stretch = vec3(high[0].x, high[1].y, high[2].z) - own;
    Stress stress;
    [[unroll]] for (int a = 0; a < 3; ++a) {
        float low_weight = in_liquid_box(voxel - unit(a)) ? fetch(weights, voxel - unit(a)).w : 0;
        vec3 low_stretch = vec3(across[0][a].x, across[1][a].y, across[2][a].z) - low[a].xyz;
        float pull = weight.w * (2 * stretch[a] + BULK_VISCOSITY * sum(stretch)) -
                     low_weight * (2 * low_stretch[a] + BULK_VISCOSITY * sum(low_stretch));
        float stiffness = (4 + 6 * BULK_VISCOSITY) * (weight.w + low_weight);
        [[unroll]] for (int i = 1; i < 3; ++i) {
            int b = (a + i) % 3, along = 3 - a - b;
            vec2 edges = vec2(weight[along], high_weight[b][along]), beside = vec2(low[b][a], high[b][a]);
            vec2 shears = beside - own[a] + vec2(low[a][b] - own[b], high[b][b] - across[b][a][b]);
            vec2 solids = vec2(0);
            if (solids_move && SOLIDS) {
                solids = beside * vec2(!is_open(cell_of(voxel - unit(b)), a, false),
                                       !is_open(cell_of(voxel + unit(b)), a, false));
            }
            pull += dot(max(edges, 0), shears) + dot(max(-edges, 0), solids - own[a]);
            stiffness += dot(max(4 * edges, -edges), vec2(1));
        }
        stress.pull[a] = pull;
        stress.stiffness[a] = stiffness;
        stress.low_w[a] = low[a].w;
    }
    return stress;
}
