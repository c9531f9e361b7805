// Part of trace.glsl: a drop of spray, as the bits of one half float. 0 is none.
#ifndef BRASA_TRACE_DROP_GLSL
#define BRASA_TRACE_DROP_GLSL

// `place` has four bits for each axis of its voxel.
float brasa_pack_drop(uint place, uint particles) {
    return unpackHalf2x16(min(particles, 6u) << 12 | place).x;
}

// Its centre, from its voxel's corner, and its radius. It lies wholly within the voxel.
vec4 brasa_unpack_drop(float packed_drop) {
    uint bits = packHalf2x16(vec2(packed_drop, 0));
    // Real spray has many small drops and few large ones.
    float luck = fract(0.618034 * float(bits * bits >> 7 & 1023u));
    float radius = (0.14 + 0.13 * luck * luck) * pow(float(bits >> 12), 1.0 / 3);
    return vec4(clamp((vec3(uvec3(bits) >> uvec3(0, 4, 8) & 15u) + 0.5) / 16, radius, 1 - radius), radius);
}

#endif
