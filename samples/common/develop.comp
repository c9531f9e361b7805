// Linear light to sRGB.
#version 450
layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0, rgba16f) uniform readonly image2D hdr;
layout(binding = 1, rgba8) uniform writeonly image2D shown;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(shown)))) return;
    vec3 light = max(imageLoad(hdr, pixel).rgb, 0);
    // Each channel saturates alone, as film's do, so bright fire goes from orange through yellow to white.
    vec3 level = 1 - exp(-mix(light, vec3(dot(light, vec3(1.0 / 3))), 0.03));
    vec3 encoded = mix(12.92 * level, 1.055 * pow(level, vec3(1 / 2.4)) - 0.055, step(0.0031308, level));
    imageStore(shown, pixel, vec4(encoded, 1));
}
