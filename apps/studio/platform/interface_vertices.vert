#version 450

layout(push_constant) uniform Args {
    vec2 screen_size;
};

layout(location = 0) in vec2 pixel;
layout(location = 1) in vec2 in_place;
layout(location = 2) in vec4 in_colour;

layout(location = 0) out vec2 place;
layout(location = 1) out vec4 colour;

void main() {
    place = in_place;
    colour = in_colour;
    gl_Position = vec4(2.0 * pixel / screen_size - 1.0, 0.0, 1.0);
}
