#version 450
// A host's light volume: the firelight at each texel, and how much of the first lamp gets through the smoke.
#include "render/traced.glsl"

layout(local_size_x = 4, local_size_y = 4, local_size_z = 4) in;

layout(push_constant) uniform Push {
    LightVolumeArgs args;
};
FIELD_OUT(0) volume;

void main() {
    ivec3 texel = ivec3(gl_GlobalInvocationID), size = args.size;
    if (any(greaterThanEqual(texel, size))) return;
    vec3 point = mix(args.low, args.high, (vec3(texel) + 0.5) / vec3(size));
    vec4 value = vec4(0, 0, 0, 1);
    for (uint i = 0; i < brasa_fire_light_count(); ++i) {
        BrasaIncoming fire = brasa_fire_light_at(i, point);
        value.rgb += fire.light * brasa_transmittance(point, fire.toward, sum(fire.light) > 1e-4 ? fire.reach : 0, 0.5);
    }
    if (brasa_lamp_count() > 0) {
        BrasaIncoming lamp = brasa_lamp_at(0, point);
        value.a = brasa_transmittance(point, lamp.toward, lamp.reach, 0.5);
    }
    imageStore(volume, texel, nearest_half(value));
}
