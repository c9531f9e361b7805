// What the probe kernels share. They run once for each grid, and add to the sums of the grids before it.
#define PASS_ARGS ProbeArgs
#include "world/probe_data.h"
#include "grid/bricks.glsl"
#include "grid/shapes.glsl"
#include "fluid/mapped.glsl"

BUFFER(1) restrict readonly buffer Shapes {
    ProbeShape shapes[];
};
BUFFER(2) restrict buffer Shares {
    ProbeSum shares[];
};

const ProbeSum NO_SUM = ProbeSum(vec4(0), vec4(0), vec4(0), vec4(0), vec4(0));

BUFFER(4) restrict readonly buffer Spaces {
    ProbedSpace spaces[];  // for each region that is apart from the world: to that, and to its def's space
};

bool reads(ProbeShape shape, uint gas) {
    return gas >= shape.first_region && gas < shape.end_region && brasa_map_holds(gas);
}

// From the gas's space to the probe's, which is the world unless the gas is its target.
ProbedSpace space_of(ProbeShape shape, uint gas) {
    if (brasa_map.gases[gas].box_end.w == 0) return ProbedSpace(vec4(0, 0, 0, 1), vec3(0), 1);
    return spaces[2 * gas + uint(shape.end_region == shape.first_region + 1)];
}

vec3 centre_in(ProbedSpace space, ProbeShape shape) {
    return unrotate(space.rotation, shape.centre - space.position) / space.scale;
}

vec4 flow_from(ProbedSpace space, vec4 flow) {
    return vec4(space.scale * rotate(space.rotation, flow.xyz), flow.w);
}

ProbeSum join(ProbeSum a, ProbeSum b) {
    return ProbeSum(a.scalars + b.scalars, a.flow + b.flow, max(a.peaks, b.peaks), a.force + b.force,
                    a.torque + b.torque);
}
