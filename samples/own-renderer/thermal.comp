// A thermal camera: the hottest gas along each ray, over smoke that is tinted by its speed. What is simulated at all
// shows in faint blue, so the bricks can be seen.
#version 450
#include <brasa/sample.glsl>

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 3, rgba16f) uniform writeonly image2D picture;
layout(push_constant) uniform Constants {
    uint gas;
    uint column;
};

const float VIEW_METRES = 1.7;

vec3 heat_colour(float kelvin) {
    float heat = clamp((kelvin - 330) / 1700, 0, 1);
    vec3 colour = vec3(0.12, 0.005, 0.3) * smoothstep(0.0, 0.1, heat);
    colour = mix(colour, vec3(1.0, 0.03, 0.08), smoothstep(0.1, 0.4, heat));
    colour = mix(colour, vec3(3.0, 0.5, 0.01), smoothstep(0.4, 0.7, heat));
    return mix(colour, vec3(5.0, 3.0, 0.9), smoothstep(0.7, 1.0, heat));
}

void main() {
    int side = imageSize(picture).y;
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, ivec2(side)))) return;
    vec2 across = ((pixel + 0.5) / side - 0.5) * vec2(VIEW_METRES, -VIEW_METRES);

    vec3 low, high, seen = vec3(0);
    float hottest = 0, clear = 1;
    if (brasa_gas_bounds(gas, low, high)) {
        float metres = brasa_gas_voxel_size(gas);
        for (float z = high.z - 0.5 * metres; z > low.z; z -= metres) {
            vec3 point = vec3(across, z);
            BrasaGasSample here = brasa_gas_at(gas, point);
            hottest = max(hottest, here.temperature);

            float opacity = 1 - exp(-10 * here.smoke * metres);
            float speed = length(brasa_velocity_at(gas, point));
            seen += clear * opacity * mix(vec3(0.02, 0.08, 0.2), vec3(0.05, 0.4, 0.4), min(speed / 2.5, 1));
            clear *= 1 - opacity;
            if (brasa_is_simulated(gas, point)) seen += clear * metres * vec3(0.004, 0.008, 0.024);
        }
    }
    vec3 colour = seen * (1 - smoothstep(350, 700, hottest)) + heat_colour(hottest);
    imageStore(picture, pixel + ivec2(column * side, 0), vec4(colour, 1));
}
