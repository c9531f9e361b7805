#version 450

layout(binding = 0) uniform sampler2D image;

layout(location = 0) in vec2 place;
layout(location = 1) in vec4 colour;

layout(location = 0) out vec4 result;

void main() {
    result = colour * textureLod(image, place, 0.0);
}
