#ifndef BRASA_GRID_NOISE_GLSL
#define BRASA_GRID_NOISE_GLSL

#include "gpu/prelude.glsl"
#include "grid/grid_data.h"

SAMPLED(SAMPLED_NOISE) sampler3D noise_texture;

// Curl noise in xyz and plain noise in w. `point` is in features. `drift` scrolls it, and repeats every 1.
vec4 noise_octave(vec3 point, vec3 drift) {
    return textureLod(noise_texture, point / NOISE_FEATURES - drift, 0);
}

// Two octaves that scroll apart, so that the sum changes shape. Their ratio hides the texture's period.
vec4 churning_noise(vec3 point, vec3 drift) {
    return 0.8 * noise_octave(point, drift) + 0.6 * noise_octave(1.87 * point, drift.zyx * vec3(2, 3, -2) + 0.37);
}

#endif
