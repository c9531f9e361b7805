// The public trace.glsl, at the slots that our kernels use.
#ifndef BRASA_RENDER_TRACED_GLSL
#define BRASA_RENDER_TRACED_GLSL

#include "gpu/prelude.glsl"
#include "render/render_data.h"

#define BRASA_TRACE_BINDING SLOT_SCENE
#define BRASA_TRACE_IMAGE_BINDING (SLOT_SAMPLED + SAMPLED_FIELDS)
#include "brasa/trace.glsl"

uvec2 pack_halves(vec4 value) {
    value = nearest_half(value);
    return uvec2(packHalf2x16(value.xy), packHalf2x16(value.zw));
}

vec4 unpack_halves(uvec2 bits) {
    return vec4(unpackHalf2x16(bits.x), unpackHalf2x16(bits.y));
}

// Until blur_light.comp writes it, the light atlas holds a dyed medium's albedo, and in alpha the share that it
// absorbs.
vec4 painted_at(uint entry, vec3 place) {
    return textureLod(brasa_light, brasa_light_place(entry, place), 0);
}

vec3 medium_to_world(uint medium, vec4 voxel) {
    return vec3(dot(BRASA_MEDIUM(medium).to_world[0], voxel), dot(BRASA_MEDIUM(medium).to_world[1], voxel),
                dot(BRASA_MEDIUM(medium).to_world[2], voxel));
}

#endif
