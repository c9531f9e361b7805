#version 450
// Moves the pressure along the new direction, and restricts what is left for the next cycle.
#include "grid/pressure_search.glsl"

const int LAYERS = BRICK_SIDE;
#include "grid/pressure_restrict.glsl"

BUFFER(0) restrict buffer Pressure {
    float pressure[];
};

void main() {
    if (is_dry()) return;
    Brick brick = group_brick();
    uvec4 cells = column_at(brick.slot, ivec2(gl_LocalInvocationID.xy));
    Column column = find_column(brick.slot, ivec2(gl_LocalInvocationID.xy));
    float step = totals[brick.region].x, share = totals[brick.region].y, keep = kept_share(brick.region), pair = 0;
    [[unroll]] for (int z = 0; z < BRICK_SIDE; ++z) {
        int index = column.own + z * LAYER;
        vec2 direction =
            vec2(proposal[index], response_to_proposal(column, z, cell_in(cells, z))) + share * old_direction(index);
        float residual = residuals[index] - step * direction.y;
        directions[index] = direction;
        residuals[index] = residual;
        pressure[index] = keep * pressure[index] + step * direction.x;
        if (z % 2 == 1) layer_pairs[z / 2 * LAYER + gl_LocalInvocationIndex] = pair + residual;
        pair = residual;
    }
    restrict_residual(brick.slot);
}
