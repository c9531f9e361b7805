#version 450
// The shipped shader as GLSL, with a device's own filtering.
#include "gpu/prelude.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

SAMPLED(0) sampler2D colour_map;
SAMPLED(1) sampler2D emission_map;
SAMPLED(2) sampler2D motion_map;
SAMPLED(3) sampler2D sixway_a_map;
SAMPLED(4) sampler2D sixway_b_map;
layout(binding = SLOT_IMAGE, rgba16f) uniform restrict writeonly image2D picture;

layout(push_constant) uniform Push {
    vec3 sixway_colour;
    float frames;
    vec3 toward_sun;
    float shown_frame;
    vec2 grid, motion_scale;
    bool loops, premultiplied, relights;
};

#include "../../shaders/flipbook.glsl"

void main() {
    vec2 uv = (gl_GlobalInvocationID.xy + 0.5) / imageSize(picture);
    imageStore(picture, ivec2(gl_GlobalInvocationID.xy),
               nearest_half(flipbook_play(uv, shown_frame, toward_sun, vec3(1), vec3(0.25))));
}
