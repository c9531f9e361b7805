// The buffers of conjugate residuals, which take a multigrid cycle's result as a proposal.
#include "grid/pressure.glsl"

layout(local_size_x = BRICK_SIDE, local_size_y = BRICK_SIDE) in;

BUFFER(1) restrict buffer Residuals {
    float residuals[];
};
BUFFER(6) restrict readonly buffer Proposal {
    float proposal[];
};
// The direction of search, and the operator applied to it.
BUFFER(7) restrict buffer Directions {
    vec2 directions[];
};

float response_to_proposal(Column column, int z, uint cell) {
    if ((cell & FLUID) == 0) return 0;
    return APPLY_OPERATOR(proposal, column, z, cell) +
           (REGULARIZER + surface_diagonal(ivec2(gl_LocalInvocationID.xy), z)) * proposal[column.own + z * LAYER];
}

vec2 old_direction(int index) {
    return args.cycle > 0 ? directions[index] : vec2(0);
}
