// The light that leaves a particle, and how much of it reaches the eye.
#include "streaks/dimming.glsl"
#include "streaks/streak_data.h"

BUFFER(SLOT_PARTICLE_STEP) restrict readonly buffer Look {
    StreakLook look;
};

vec3 glow_at(float kelvin) {
    vec3 black_body = brasa_glow(BrasaLook(0, 0, false, 0), kelvin / BRASA_GLOW_KELVIN_STEP);
    if (look.ramp_count == 0) return black_body;
    vec3 hue = look.ramp[0].rgb;
    for (uint i = 1; i < look.ramp_count; ++i) {
        float from = look.ramp[i - 1].w;
        hue = mix(hue, look.ramp[i].rgb, clamp((kelvin - from) / max(look.ramp[i].w - from, 1e-3), 0, 1));
    }
    return hue * largest(black_body);
}

// The mean over a matt ball's disc of the cosine law, for a light at that angle from the eye.
float ball_phase(float cosine) {
    float angle = acos(clamp(cosine, -1, 1));
    return 2 * (sin(angle) + (PI - angle) * cosine) / (3 * PI);
}

// What a white particle shows.
vec3 light_on(vec3 place, vec3 to_eye) {
    vec3 total = brasa_ambient_light();
    for (uint i = 0; i < brasa_lamp_count(); ++i) {
        BrasaIncoming lamp = brasa_lamp_at(i, place);
        float passed = BRASA_SETTINGS.is_exact != 0
                           ? brasa_transmittance(place, lamp.toward, lamp.reach, 0.5)
                           : exp(-brasa_optical_depth(place, lamp.toward, lamp.reach, HASTY_STEPS, 0.5));
        total += lamp.light * ball_phase(dot(lamp.toward, to_eye)) * passed;
    }
    for (uint i = 0; i < brasa_fire_light_count(); ++i) {
        BrasaIncoming fire = brasa_fire_light_at(i, place);
        total += fire.light * ball_phase(dot(fire.toward, to_eye));
    }
    return total;
}

// Premultiplied, where the particle covers a whole pixel. Smoke counts only as far as the near plane.
vec4 seen_of(Spark particle, vec3 place, vec3 to_eye, float eye_distance, float near_distance) {
    vec3 light = look.brightness * glow_at(particle.temperature);
    // Beside a bright glow, what it reflects does not show.
    if (largest(look.colour) > 0 && largest(light) < 8) light += look.colour * light_on(place, to_eye);
    float fade = look.opacity * smoothstep(0, 0.25, 1 - particle.age / particle.life);
    light = mix(look.fog.colour, light, passed_by_fog(look.fog, place, to_eye, eye_distance));
    return vec4(light, 1) * (fade * passed_by_smoke(place, to_eye, near_distance));
}
