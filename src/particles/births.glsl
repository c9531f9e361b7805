// For kernels with a thread for each particle that is born in the step.
#include "particles/particles.glsl"

float varied(float mean, float variation) {
    return mean * (1 + variation * (2 * random() - 1));
}

// False for a thread beyond the last.
bool begin_birth() {
    start_random(system.births.first_id + gl_GlobalInvocationID.x, 0);
    return gl_GlobalInvocationID.x < system.births.count;
}

// From the step's start.
float birth_time() {
    Births births = system.births;
    uint index = gl_GlobalInvocationID.x;
    float time = index < births.burst ? births.burst_at : births.stream_at + (index - births.burst) * births.interval;
    return clamp(time, 0, system.dt);
}

// The shape's place and turn at that moment.
vec3 shape_position() {
    return mix(system.shape.old_position, system.shape.position, birth_time() / system.dt);
}

vec4 shape_rotation() {
    vec4 from = system.shape.old_rotation, to = system.shape.rotation;
    return normalize(mix(dot(from, to) < 0 ? -from : from, to, birth_time() / system.dt));
}

// `outward` leads from the shape's position to the particle's, and `carried` is the velocity of what sheds it.
Spark newborn(vec3 position, vec3 outward, vec3 carried) {
    Spark particle;
    vec3 thrown = rotate(shape_rotation(), system.velocity) + system.random_speed * random_in_ball();
    thrown += system.outward_speed * outward / max(length(outward), 1e-12);
    // Its first flight shifts it like all the others.
    particle.position = position - system.shift;
    particle.age = -birth_time();
    particle.velocity = varied(1, system.speed_variation) * thrown + system.inherit_velocity * carried;
    particle.life = varied(system.life, system.life_variation);
    particle.temperature = system.temperature;
    particle.size = max(varied(system.size, system.size_variation), 0.01 * system.size);
    particle.id = system.births.first_id + gl_GlobalInvocationID.x;
    particle.flight = 0;
    return particle;
}

void store_newborn(Spark particle) {
    particles[(system.births.first_slot + gl_GlobalInvocationID.x) % system.births.ring_size] = particle;
}
