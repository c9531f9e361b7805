/* Sparks, embers, ash and debris. brasa_cmd_step() moves them, and brasa_cmd_draw() draws them. docs/particles.md says
 * how they behave. */
#ifndef BRASA_BRASA_PARTICLES_H
#define BRASA_BRASA_PARTICLES_H

#include "brasa.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A particle system whose `target` is a gas belongs to that effect: it pauses, changes speed, starts again and warms up
 * with the gas, lives in the gas's space, and vanishes with it. The target cannot be a liquid.
 *
 * Creating a system allocates, and may compile. So may setting one, if it then needs room for more particles, or first
 * has `from_fire`, a trail or a target. Its particles are kept. `frames_in_flight` counts such a call as creating. */
BRASA_API brasa_result brasa_create_particles(brasa_context* context, const brasa_particles_def* def,
                                              brasa_particles* particles);
BRASA_API brasa_result brasa_set_particles(brasa_context* context, brasa_particles particles,
                                           const brasa_particles_def* def);
BRASA_API brasa_result brasa_destroy_particles(brasa_context* context, brasa_particles particles);

/* Puts its shape where it is now set to be, at once. No particles are born on the way. */
BRASA_API brasa_result brasa_teleport_particles(brasa_context* context, brasa_particles particles);

/* Removes its particles, and starts its `start`, `stop` and `count` again. */
BRASA_API brasa_result brasa_reset_particles(brasa_context* context, brasa_particles particles);

/* These two do for a system with no target what brasa_set_gas_speed() and brasa_cmd_warm_up() do for a gas. They refuse
 * a system that has a target. */
BRASA_API brasa_result brasa_set_particles_speed(brasa_context* context, brasa_particles particles, float speed);
BRASA_API brasa_result brasa_cmd_warm_up_particles(brasa_context* context, brasa_commands commands,
                                                   brasa_particles particles, float seconds);

/* One slot of a system's buffer. It holds a particle while `age` is under `life`. The layout suits std430. */
typedef struct brasa_particle {
    float position[3];
    float age;
    float velocity[3];
    float life;
    float temperature; /* K; 0 if it never glows */
    float size;        /* m across, at birth */
    uint32_t id;       /* how many were born before it */
    float flight;      /* seconds since it was born or last bounced */
} brasa_particle;

/* A system's particles as the commands recorded so far leave them, to read back or to draw in the host's own way. */
typedef struct brasa_particle_storage {
    uint32_t struct_size;     /* set by the caller */
    uint32_t slot_count;      /* the slots that may hold a particle, from the first; 0 if none does */
    brasa_resource particles; /* a storage buffer of brasa_particle. Ask again after each step */
    uint64_t born;            /* since the system was created or reset, with those that found no fire to be born in */
    float offset[3];          /* add it to each position: the origin has moved this far since the last step */
    uint32_t capacity;        /* when more than this are alive, the oldest give way */
} brasa_particle_storage;

BRASA_API brasa_result brasa_get_particle_storage(brasa_context* context, brasa_particles particles,
                                                  brasa_particle_storage* storage);

/* The two low bits of the `id` of a particle of white water. The rest stays the same for as long as it lives. */
typedef enum brasa_white_water {
    BRASA_WHITE_WATER_SPRAY = 0,
    BRASA_WHITE_WATER_FOAM = 1,
    BRASA_WHITE_WATER_BUBBLE = 2
} brasa_white_water;

/* Lists a liquid's white water, in no fixed order and in the space of its box at creation. `born` is 0. The first call
 * for a liquid allocates and compiles. */
BRASA_API brasa_result brasa_cmd_list_white_water(brasa_context* context, brasa_commands commands, brasa_liquid liquid,
                                                  brasa_particle_storage* storage);

#ifdef __cplusplus
}
#endif
#endif
