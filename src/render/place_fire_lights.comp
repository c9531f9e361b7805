#version 450
// Puts the balls of light that were found into the scene. A copy of a gas gets those of that gas, and its bounds. One
// workgroup for each medium.
#define BRASA_TRACE_ACCESS
#include "render/traced.glsl"

layout(local_size_x = 32) in;

BUFFER(SLOT_FOUND_LIGHTS) restrict readonly buffer FoundLights {
    vec4 found_lights[];
};

void main() {
    uint medium = gl_WorkGroupID.x, original = BRASA_MEDIUM(medium).tiles_of, thread = gl_LocalInvocationIndex;
    if (original != medium && thread == 0) {
        BRASA_MEDIUM(medium).low = BRASA_MEDIUM(original).low;
        BRASA_MEDIUM(medium).end = BRASA_MEDIUM(original).end;
    }
    if (thread >= BRASA_MEDIUM(medium).light_count) return;
    uint from = 2 * (BRASA_MEDIUM(original).first_light + thread), to = 2 * (BRASA_MEDIUM(medium).first_light + thread);
    float scale = BRASA_MEDIUM(medium).voxel_size / BRASA_MEDIUM(original).voxel_size;
    vec4 ball = found_lights[from];
    if (original != medium) ball.xyz = medium_to_world(medium, vec4(brasa_to_voxels(original, vec4(ball.xyz, 1)), 1));
    brasa_scene.fire_lights[to] = vec4(ball.xyz, scale * ball.w);
    brasa_scene.fire_lights[to + 1] = scale * scale * found_lights[from + 1];
}
