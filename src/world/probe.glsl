// What the probe kernels share. They run once for each grid, and add to the sums of the grids before it.
#define PASS_ARGS ProbeArgs
#include "world/probe_data.h"
#include "grid/bricks.glsl"
#include "fluid/mapped.glsl"

BUFFER(1) restrict readonly buffer Shapes {
    ProbeShape shapes[];
};
BUFFER(2) restrict buffer Shares {
    ProbeSum shares[];
};

const ProbeSum NO_SUM = ProbeSum(vec4(0), vec4(0), vec4(0));

// A probe with no target meets no gas that lives in its own space.
bool reads(ProbeShape shape, uint gas) {
    bool is_target = shape.end_region == shape.first_region + 1;
    return gas >= shape.first_region && gas < shape.end_region && brasa_map_holds(gas) &&
           (is_target || brasa_map.gases[gas].box_end.w == 0);
}

ProbeSum join(ProbeSum a, ProbeSum b) {
    return ProbeSum(a.scalars + b.scalars, a.flow + b.flow, max(a.peaks, b.peaks));
}
