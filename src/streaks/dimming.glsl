// How much of the light that leaves a place reaches the eye.
#include "render/traced.glsl"

// The share of light that smoke lets through, whether or not it casts shadows.
float passed_by_smoke(vec3 place, vec3 to_eye, float metres) {
    float depth = 0;
    for (uint medium = 0; medium < BRASA_SETTINGS.medium_count; ++medium)
        depth += brasa_medium_depth(medium, place, to_eye, metres, BrasaShadowSteps(1, 1.1, 6), 0.5);
    return exp(-depth);
}

float passed_by_fog(Fog fog, vec3 place, vec3 to_eye, float metres) {
    float rise = clamp(fog.falloff * to_eye.y * metres, -40, 40);
    float at_start = fog.density * exp(min(-fog.falloff * (place.y - fog.height), 40));
    return exp(-at_start * metres * (abs(rise) > 1e-3 ? (1 - exp(-rise)) / rise : 1));
}
