// What the render kernels share: how scalars give off and stop light.
#ifndef BRASA_RENDER_MEDIUM_GLSL
#define BRASA_RENDER_MEDIUM_GLSL

#define PASS_ARGS RenderArgs
#include "render/lens.glsl"

#include "grid/voxels.glsl"

BUFFER(SLOT_VIEW) restrict readonly buffer ViewBuffer { View view; };
BUFFER(SLOT_LOOKS) restrict readonly buffer Looks { Look looks[]; };
BUFFER(SLOT_BLACK_BODY) restrict readonly buffer BlackBody { vec4 black_body_table[]; };
BUFFER(0) restrict buffer Surveys { OctantSurvey surveys[]; };
SAMPLED(0) sampler3D scalars;

vec3 black_body(float kelvin) {
    float place = clamp(kelvin / BLACK_BODY_KELVIN_STEP, 0, BLACK_BODY_ENTRIES - 1.001);
    return mix(black_body_table[int(place)].rgb, black_body_table[int(place) + 1].rgb, fract(place));
}

// How much glowing soot a metre of flame holds. A real flame shines from a thin skin where fuel meets air, and
// drawing that skin is what gives tongues their outlines.
float flame_soot(Look look, float flame) {
    float depth = flame / look.flame_edge;
    return smoothstep(0.3, 1, depth) * mix(60, 10, smoothstep(1, 2.6, depth));
}

// Light given off in a metre.
vec3 emission(Look look, vec4 gas) {
    float soot = flame_soot(look, gas.w) + look.smoke_glow * gas.z * look.extinction * (1 - sum(look.albedo) / 3);
    return look.brightness * soot * black_body(look.ambient_temperature + 1000 * gas.x);
}

// Rays cross many bricks, so they look each one up. A cursor remembers the last.
struct Cursor {
    uint region;
    ivec3 first;
    int slot;
};

Cursor new_cursor(uint region) { return Cursor(region, ivec3(1), -1); }

// `point` is in the region's velocity voxels. Returns whether a brick is there.
bool move_cursor(inout Cursor cursor, vec3 point) {
    ivec3 first = ivec3(floor(point)) & ~(BRICK_SIDE - 1);
    if (first != cursor.first) cursor = Cursor(cursor.region, first, find_brick(cursor.region, first));
    return cursor.slot >= 0;
}

vec4 sample_cursor(sampler3D field, Cursor cursor, int scale, vec3 point) {
    return sample_own(field, brick_at(cursor.first, cursor.slot, cursor.region), scale, (point - vec3(cursor.first)) * scale);
}

#endif
