// What the kernels that bear and move particles share.
#ifndef BRASA_PARTICLES_GLSL
#define BRASA_PARTICLES_GLSL

#include "grid/shapes.glsl"
#include "particles/particle_data.h"

layout(local_size_x = SPARK_GROUP) in;

BUFFER(SLOT_SPARKS) restrict buffer Particles {
    Spark particles[];
};
BUFFER(SLOT_PARTICLE_STEP) restrict readonly buffer Step {
    ParticleStep system;
};

// Random numbers follow a particle's id, and never its slot.
uint random_state;

void start_random(uint id, uint stream) {
    random_state = scramble(id + scramble(system.seed + stream));
}

float random() {
    random_state += 0x9e3779b9u;
    return unit_random(scramble(random_state));
}

vec3 random_in_cube() {
    float x = random(), y = random(), z = random();
    return vec3(x, y, z);
}

vec2 random_on_circle() {
    float angle = 2 * PI * random();
    return vec2(cos(angle), sin(angle));
}

vec3 random_direction() {
    float height = 2 * random() - 1;
    return vec3(sqrt(1 - height * height) * random_on_circle(), height);
}

vec3 random_in_ball() {
    float radius = pow(max(random(), 1e-9), 1.0 / 3);
    return radius * random_direction();
}

#endif
