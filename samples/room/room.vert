#version 450
#ifdef VULKAN
#define CONSTANTS push_constant
#else
#define CONSTANTS std140, binding = 0
#endif
layout(CONSTANTS) uniform Constants {
    mat4 world_to_clip;
    mat3x4 rows;  // of the model's matrix
    vec4 glow;
};

layout(location = 0) in vec3 own_position;
layout(location = 1) in vec3 own_normal;
layout(location = 2) in vec4 own_colour;

layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec4 colour;
layout(location = 3) out vec3 emitted;

void main() {
    position = vec4(own_position, 1) * rows;
    normal = vec4(own_normal, 0) * rows;
    colour = own_colour;
    emitted = glow.rgb;
    gl_Position = world_to_clip * vec4(position, 1);
}
