// Moves, cools and bounces each particle through a step. The kernel first declares air_at().
#include "particles/obstacles.glsl"

const int MOST_CONTACTS = 4;
const float FRICTION = 0.6;
const float LEAST_RADIUS = 2e-4;  // well over a float's precision, a few hundred metres from the origin

struct Path {
    vec3 shift;
    vec3 velocity;  // at its end
};

// Exact for linear drag in even air, at any step.
Path path_of(vec3 velocity, vec3 air, float seconds) {
    float x = system.drag * seconds;
    float second = x < 0.1 ? 0.5 - x * (1.0 / 6 - x * (1.0 / 24 - x / 120)) : (1 - (1 - exp(-x)) / x) / x;
    vec3 gain = seconds * (system.gravity + system.drag * (air - velocity));
    return Path(seconds * (velocity + second * gain), velocity + (1 - x * second) * gain);
}

// A tumbling flake's own swerves: a few in each life, with a length of about 1.
vec3 swerve(Spark particle) {
    start_random(particle.id, 1);
    vec3 turns = 1.5 + 4 * random_in_cube(), phases = random_in_cube();
    return 0.8 * sin(2 * PI * fract(phases + turns * (particle.age / particle.life)));
}

// Relative to the surface. Scatter turns it, and keeps its speed.
vec3 rebound(vec3 velocity, vec3 normal) {
    vec3 way = normalize(reflect(velocity, normal)) + 0.99 * system.scatter * random_in_ball();
    if (dot(way, normal) < 0) way = reflect(way, normal);
    return system.bounce * length(velocity) * normalize(way);
}

// Takes away the part that leads into a surface, and the friction that goes with it.
vec3 slide(vec3 motion, vec3 normal) {
    float pressed = max(-dot(motion, normal), 0);
    vec3 along = motion + pressed * normal;
    return along * max(1 - FRICTION * pressed / max(length(along), 1e-20), 0);
}

void fly(inout Spark particle, vec3 air, float seconds) {
    Path path = path_of(particle.velocity, air, seconds);
    float radius = max(0.5 * particle.size, LEAST_RADIUS);
    start_random(particle.id, floatBitsToUint(particle.age));
    for (int contact = 0; contact < MOST_CONTACTS; ++contact) {
        Hit hit = first_hit(Way(particle.position, particle.position + path.shift, 1 - seconds / system.dt, radius));
        float share = min(hit.share, 1);
        particle.position += share * path.shift + hit.overlap * hit.normal;
        particle.velocity = mix(particle.velocity, path.velocity, share);
        particle.flight += share * seconds;
        if (hit.share > 1) break;
        seconds *= 1 - share;

        // It bounces if it comes faster than one step's pull would make it. If not, it lies on the surface.
        vec3 relative = particle.velocity - hit.velocity;
        float pull = max(-dot(path_of(hit.velocity, air, system.dt).velocity - hit.velocity, hit.normal), 0);
        bool bounces = -dot(relative, hit.normal) > pull + 1e-6;
        particle.velocity = hit.velocity + (bounces ? rebound(relative, hit.normal) : slide(relative, hit.normal));
        if (bounces) particle.flight = 0;
        path = path_of(particle.velocity, air, seconds);
        vec3 carried = seconds * hit.velocity;
        if (dot(path.shift - carried, hit.normal) < 0)
            path = Path(carried + slide(path.shift - carried, hit.normal),
                        hit.velocity + slide(path.velocity - hit.velocity, hit.normal));
    }
}

void main() {
    uint slot = gl_GlobalInvocationID.x;
    if (slot >= system.slot_count || particles[slot].age >= particles[slot].life) return;
    Spark particle = particles[slot];
    float seconds = system.dt + min(particle.age, 0);
    particle.age += system.dt;
    particle.position += system.shift;
    vec4 air = air_at(particle.position);
    fly(particle, air.xyz + system.flutter * length(air.xyz) * swerve(particle), seconds);
    // Newton's law of cooling. A ball's surface over its volume goes as 1 / size.
    float excess = max(particle.temperature - air.w, 0);
    particle.temperature -= excess * (1 - exp(-system.cooling * seconds * system.size / particle.size));
    particles[slot] = particle;
}
