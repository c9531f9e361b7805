// What a march is compiled for. Include it before traced.glsl. FINDS_DEPTH adds the fog and the gas's depth.
#include "gpu/prelude.glsl"
#include "render/render_data.h"

layout(constant_id = CONSTANT_CUBIC) const bool CUBIC = false;
layout(constant_id = CONSTANT_MANY) const bool MANY = false;
layout(constant_id = CONSTANT_LIQUIDS) const bool LIQUIDS = false;
layout(constant_id = CONSTANT_OCCLUDERS) const bool OCCLUDERS = false;
#define BRASA_TRACE_SHARP_SHADOWS OCCLUDERS
#define BRASA_TRACE_CUBIC CUBIC
#define BRASA_TRACE_MANY MANY

vec2 depth_sum = vec2(0);  // of distances times their weights, and of the weights
float mean_distance() {
    return depth_sum.x / max(depth_sum.y, 1e-20);
}

#ifdef FINDS_DEPTH
layout(binding = SLOT_IMAGE + 2, r32f) uniform restrict writeonly image2D gas_depth;
#define BRASA_ON_STEP(metres, light, stopped) depth_sum += max(min(largest(light), 1), stopped) * vec2(metres, 1)
#endif
