// An environment light's picture, behind the scene and in its mirrors.
#include "render/shared_exponent.glsl"

BUFFER(SLOT_PANORAMA) restrict readonly buffer PanoramaBuffer {
    PanoramaHeader panorama;
    uint panorama_texels[];
};

vec3 panorama_toward(vec3 way) {
    vec3 own = way * mat3(panorama.axes[0].xyz, panorama.axes[1].xyz, panorama.axes[2].xyz);
    float level = length(own.xz);
    ivec2 size = ivec2(panorama.width, panorama.height);
    vec2 place = size * vec2(level > 0 ? atan(own.z, own.x) / (2 * PI) + 0.5 : 0, atan(level, own.y) / PI) - 0.5;
    vec3 total = vec3(0);
    for (uint i = 0; i < 4; ++i) {
        ivec2 corner = unflatten(i, 2).xy, texel = ivec2(floor(place)) + corner;
        vec2 weights = mix(1 - fract(place), fract(place), bvec2(corner));
        uint index = clamp(texel.y, 0, size.y - 1) * size.x + uint(texel.x + size.x) % size.x;
        total += weights.x * weights.y * unpack_shared_exponent(panorama_texels[index]);
    }
    return total * panorama.tint;
}

// The picture's sun is a lamp, which has a highlight of its own. So it is dimmed here, and rough mirrors do not
// sparkle.
vec3 mirrored_panorama(vec3 way) {
    const float BRIGHTEST = 30;  // times the ambient light
    vec3 light = panorama_toward(way);
    return light * min(BRIGHTEST * largest(brasa_ambient_light()) / max(largest(light), 1e-20), 1);
}
