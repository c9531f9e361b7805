#version 450
// Puts one mesh's triangles in the world, and bounds each run of them.
#define WRITES_TRIANGLES
#include "grid/shapes.glsl"
#include "grid/triangles.glsl"

layout(local_size_x = TRIANGLE_RUN) in;

layout(push_constant) uniform Push {
    PlaceMeshArgs args;
};
BUFFER(0) restrict readonly buffer Shapes {
    Shape shapes[];
};
// Two sets of positions, from before and after the caller's interval; then the indices.
BUFFER(2) restrict readonly buffer Mesh {
    uint words[];
};

shared vec3 lows[TRIANGLE_RUN], highs[TRIANGLE_RUN];

vec3 vertex(uint index) {
    return uintBitsToFloat(uvec3(words[3 * index], words[3 * index + 1], words[3 * index + 2]));
}

void main() {
    Shape shape = shapes[args.shape];
    uint run = shape.first_run + gl_WorkGroupID.x, own = gl_LocalInvocationIndex;
    vec3 low = vec3(1e30), high = vec3(-1e30);
    for (uint corner = 0; corner < 3 && gl_GlobalInvocationID.x < args.triangle_count; ++corner) {
        uint index = words[6 * args.vertex_count + 3 * gl_GlobalInvocationID.x + corner];
        vec3 first = vertex(index), change = vertex(args.vertex_count + index) - first;
        vec3 after = shape.position + rotate(shape.rotation, args.scale * (first + change * args.blend));
        vec3 before = after;
        if (shape.travel > 0) before = from_old_local(shape, args.old_scale * (first + change * args.old_blend));
        for (uint axis = 0; axis < 3; ++axis) {
            runs[run].corners[(3 * corner + axis) * TRIANGLE_RUN + own] = before[axis];
            runs[run].corners[(9 + 3 * corner + axis) * TRIANGLE_RUN + own] = after[axis];
        }
        low = min(low, min(before, after));
        high = max(high, max(before, after));
    }
    lows[own] = low;
    highs[own] = high;
    for (uint stride = TRIANGLE_RUN / 2; stride > 0; stride /= 2) {
        barrier();
        if (own >= stride) continue;
        lows[own] = min(lows[own], lows[own + stride]);
        highs[own] = max(highs[own], highs[own + stride]);
    }
    if (own != 0) return;
    runs[run].low = lows[0];
    runs[run].high = highs[0];
    runs[run].count = min(args.triangle_count - gl_GlobalInvocationID.x, TRIANGLE_RUN);
}
