// How much of the light that leaves a place reaches the eye.
#include "render/traced.glsl"

// Below the exact quality, rays from a particle take these long steps, through the smoke's means.
const BrasaShadowSteps HASTY_STEPS = BrasaShadowSteps(3.5, 1.35, 24);

// The share of light that smoke lets through, whether or not it casts shadows.
float passed_by_smoke(vec3 place, vec3 to_eye, float metres) {
    float depth = 0;
    BrasaShadowSteps stepping = HASTY_STEPS;
    if (BRASA_SETTINGS.is_exact != 0) stepping = BrasaShadowSteps(1, 1.1, 6);
    for (uint medium = 0; medium < BRASA_SETTINGS.medium_count; ++medium)
        depth += brasa_medium_depth(medium, place, to_eye, metres, stepping, 0.5);
    return exp(-depth);
}

float passed_by_fog(Fog fog, vec3 place, vec3 to_eye, float metres) {
    float rise = clamp(fog.falloff * to_eye.y * metres, -40, 40);
    float at_start = fog.density * exp(min(-fog.falloff * (place.y - fog.height), 40));
    return exp(-at_start * metres * (abs(rise) > 1e-3 ? (1 - exp(-rise)) / rise : 1));
}
