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

ProbeSum join(ProbeSum a, ProbeSum b) {
    return ProbeSum(a.scalars + b.scalars, a.flow + b.flow, max(a.peaks, b.peaks));
}
