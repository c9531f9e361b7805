#version 450
// Adds the bloom and the background, and tone maps. Writes the picture both linear and for display.
#include "stage/setting.glsl"

BUFFER(1) restrict writeonly buffer Display {
    uint display[];
};
BUFFER(2) restrict writeonly buffer Linear {
    uvec2 linear[];
};
SAMPLED(0) sampler2D picture;
SAMPLED(1) sampler2D bloom;

// Each channel saturates by itself, as on film, so that a flame goes from red through orange to yellow as it
// brightens. A little of the brightest channel spills into the others, which whitens the very hottest.
vec3 tone_map(vec3 light) {
    float excess = max(largest(light) - 1, 0);
    return 1 - exp(-(light + excess * vec3(0.03, 0.03, 0.018)));
}

vec3 encode_srgb(vec3 light) {
    return mix(1.055 * pow(light, vec3(1 / 2.4)) - 0.055, 12.92 * light, lessThan(light, vec3(0.0031308)));
}

void main() {
    ivec2 pixel;
    if (!find_pixel(pixel)) return;
    vec2 size = vec2(setting.lens.width, setting.lens.height);
    vec4 scene = texelFetch(picture, pixel, 0);
    if (setting.bloom > 0) scene.rgb = mix(scene.rgb, textureLod(bloom, (pixel + 0.5) / size, 0).rgb, setting.bloom);
    vec4 behind = (1 - scene.a) * setting.background_alpha * vec4(setting.background, 1);
    uint index = pixel.y * setting.lens.width + pixel.x;
    vec4 whole = nearest_half(scene + behind);
    linear[index] = uvec2(packHalf2x16(whole.rg), packHalf2x16(whole.ba));

    // The background skips the curve, so that it comes out as the colour that was asked for.
    vec3 shown = encode_srgb(mix(behind.rgb, vec3(1), tone_map(max(scene.rgb, 0))));
    // Flame gives light without hiding anything, which straight alpha cannot say: it gets the least alpha that shows
    // it.
    float alpha = max(whole.a, largest(shown));
    // Dither of under half a step hides bands. It dies away where only the background shows.
    float differs = 255 * largest(abs(shown - encode_srgb(setting.background_alpha * setting.background)));
    float dither = (pixel_jitter(uvec2(pixel), 0) - 0.5) * min(4 * differs, 0.98) / 255;
    if (alpha > 0) shown /= alpha;
    display[index] = alpha + dither < 0.5 / 255 ? 0 : packUnorm4x8(vec4(shown, alpha) + dither);
}
