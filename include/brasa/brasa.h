/* Brasa: real-time fire and smoke. This header describes effects and steps them, and brasa_draw.h draws them. A
 * context comes from brasa_vulkan.h, or from brasa_backend.h for any other GPU layer.
 *
 * Units     Metres, seconds, kelvin and degrees. Y is up and the axes are right-handed. Colours are linear sRGB.
 * Defs      An object is made from a def. Start from brasa_default_*_def(), which fills in working values and the
 *           struct's size. Fields are only ever appended, so an older binary gets the defaults of newer fields.
 *           Each field's unit, range and meaning come from brasa_get_param(), and stand in docs/parameters.md.
 * Errors    A call that fails returns a code, changes nothing, and leaves its cause in brasa_last_error().
 * Pointers  Whatever a call is given is copied before it returns, unless its comment says otherwise.
 * Handles   A handle belongs to the context that made it, and is stale once its object is destroyed.
 * Threads   One thread at a time may use a context, and it need not always be the same one. Separate contexts share
 *           nothing. Any thread may make the calls that take no context. The library starts no threads. */
#ifndef BRASA_BRASA_H
#define BRASA_BRASA_H

#include <stddef.h>
#include <stdint.h>

/* On Windows, a module-definition file does the exporting. */
#if defined(__GNUC__) && !defined(_WIN32)
#define BRASA_API __attribute__((visibility("default")))
#else
#define BRASA_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define BRASA_VERSION_MAJOR 0
#define BRASA_VERSION_MINOR 1
#define BRASA_VERSION_PATCH 0
#define BRASA_VERSION (BRASA_VERSION_MAJOR * 1000000 + BRASA_VERSION_MINOR * 1000 + BRASA_VERSION_PATCH)

/* The library's own BRASA_VERSION. It serves every program that was built with that version or an older one. */
BRASA_API uint32_t brasa_version(void);

typedef enum brasa_result {
    BRASA_OK = 0,
    BRASA_ERROR_ARGUMENT = 1,      /* a null, a value out of range, or a def that was never initialised */
    BRASA_ERROR_STALE_HANDLE = 2,  /* the object was destroyed, or never made */
    BRASA_ERROR_LIMIT = 3,         /* more than the device, the library or `memory_budget` can hold */
    BRASA_ERROR_OUT_OF_MEMORY = 4, /* on the host or on the device */
    BRASA_ERROR_DEVICE = 5,        /* the device lacks a feature, was lost, or failed */
    BRASA_ERROR_INTERNAL = 6
} brasa_result;

/* Why this thread's latest failed call failed, in UTF-8. Valid until its next failure. */
BRASA_API const char* brasa_last_error(void);

typedef struct brasa_context brasa_context;

/* What a brasa_cmd_* call records into, as the context's back end knows it: a VkCommandBuffer, say. It is null for a
 * back end that has no command buffers, such as OpenGL's. */
typedef void* brasa_commands;

/* A buffer, an image or a kernel, as the context's back end knows it: a VkImageView or an OpenGL texture's name, say.
 * 0 means none. */
typedef uint64_t brasa_resource;

/* Handles are values. All zeros means none. */
/* clang-format off */
typedef struct brasa_gas       { uint32_t slot, generation; } brasa_gas;
typedef struct brasa_emitter   { uint32_t slot, generation; } brasa_emitter;
typedef struct brasa_collider  { uint32_t slot, generation; } brasa_collider;
typedef struct brasa_force     { uint32_t slot, generation; } brasa_force;
typedef struct brasa_light     { uint32_t slot, generation; } brasa_light;
typedef struct brasa_volume    { uint32_t slot, generation; } brasa_volume;
typedef struct brasa_mesh      { uint32_t slot, generation; } brasa_mesh;
typedef struct brasa_shader    { uint32_t slot, generation; } brasa_shader;
typedef struct brasa_probe     { uint32_t slot, generation; } brasa_probe;
typedef struct brasa_particles { uint32_t slot, generation; } brasa_particles;
/* clang-format on */

/* A liquid is one more simulation among the gases, and counts as one. Its handle serves wherever a gas's does, except
 * in brasa_set_gas(): as a target, and to pause, reset, warm up, read and destroy it. */
typedef brasa_gas brasa_liquid;

#define BRASA_MAX_GASES 256
#define BRASA_MAX_EMITTERS 1024
#define BRASA_MAX_COLLIDERS 1024
#define BRASA_MAX_FORCES 256
#define BRASA_MAX_PROBES 1024
#define BRASA_MAX_PARTICLE_SYSTEMS 256
#define BRASA_MAX_LIGHTS 16
#define BRASA_MAX_VOLUMES 128
#define BRASA_MAX_RAMP_STOPS 8
#define BRASA_MAX_SHADER_PARAMETERS 16
#define BRASA_BRICK_SIDE 16 /* velocity voxels */

/* ---- Defs ---- */

/* Shapes are centred on `position`, except the cone, which has its tip there and opens along its own +Y.
 * `rotation` turns about X, then Y, then Z of the world. A plane is a rectangle that faces its own +Y. */
typedef enum brasa_shape {
    BRASA_SHAPE_SPHERE = 0,
    BRASA_SHAPE_BOX = 1,
    BRASA_SHAPE_PLANE = 2,
    BRASA_SHAPE_CONE = 3,
    BRASA_SHAPE_CAPSULE = 4,
    BRASA_SHAPE_MESH = 5,      /* emitters and colliders */
    BRASA_SHAPE_SHADER = 6,    /* emitters: the shader runs within the box `size` */
    BRASA_SHAPE_EVERYWHERE = 7 /* forces */
} brasa_shape;

typedef enum brasa_storage { BRASA_STORAGE_DENSE = 0, BRASA_STORAGE_BRICKS = 1 } brasa_storage;

typedef enum brasa_advection { BRASA_ADVECTION_MACCORMACK = 0, BRASA_ADVECTION_SEMI_LAGRANGIAN = 1 } brasa_advection;

typedef enum brasa_wall {
    BRASA_WALL_NEG_X = 1,
    BRASA_WALL_POS_X = 2,
    BRASA_WALL_NEG_Y = 4,
    BRASA_WALL_POS_Y = 8,
    BRASA_WALL_NEG_Z = 16,
    BRASA_WALL_POS_Z = 32,
    BRASA_WALL_ALL = 63
} brasa_wall;

typedef enum brasa_force_type {
    BRASA_FORCE_WIND = 0,
    BRASA_FORCE_TURBULENCE = 1,
    BRASA_FORCE_RADIAL = 2,
    BRASA_FORCE_VORTEX = 3,
    BRASA_FORCE_DRAG = 4
} brasa_force_type;

typedef enum brasa_light_type {
    BRASA_LIGHT_DIRECTIONAL = 0,
    BRASA_LIGHT_AMBIENT = 1,
    BRASA_LIGHT_POINT = 2,
    BRASA_LIGHT_SPOT = 3,
    BRASA_LIGHT_ENVIRONMENT = 4 /* see brasa_set_environment_map() */
} brasa_light_type;

typedef enum brasa_filter { BRASA_FILTER_LINEAR = 0, BRASA_FILTER_CUBIC = 1 } brasa_filter;

/* Each is the voxels from one sample to the next. */
typedef enum brasa_resolution {
    BRASA_RESOLUTION_FULL = 1,
    BRASA_RESOLUTION_HALF = 2,
    BRASA_RESOLUTION_QUARTER = 4
} brasa_resolution;

/* How much a picture may differ from the exact march, for speed. */
typedef enum brasa_quality {
    BRASA_QUALITY_LOW = 0,
    BRASA_QUALITY_MEDIUM = 1,
    BRASA_QUALITY_HIGH = 2,
    BRASA_QUALITY_EXACT = 3
} brasa_quality;

typedef enum brasa_projection { BRASA_PROJECTION_PERSPECTIVE = 0, BRASA_PROJECTION_ORTHOGRAPHIC = 1 } brasa_projection;

typedef struct brasa_ramp_stop {
    float place;
    float colour[3];
} brasa_ramp_stop;

/* Colours along a scale, blended linearly. Places rise, and the end colours hold beyond the ends. */
typedef struct brasa_ramp {
    int32_t count; /* 0: no ramp */
    brasa_ramp_stop stops[BRASA_MAX_RAMP_STOPS];
} brasa_ramp;

/* What every effect of a context shares. */
typedef struct brasa_world_def {
    uint32_t struct_size;
    float gravity[3];
    float ambient_temperature;
    float max_step;
    int32_t seed;
    float brick_budget; /* MiB; read when the first gas of a detail level takes bricks */
    int32_t max_substeps;
} brasa_world_def;

/* Fire and smoke: where they are simulated, how they behave, and how they look. */
typedef struct brasa_gas_def {
    uint32_t struct_size;
    float size[3];     /* all zeros: no box, and bricks whatever `storage` says */
    float position[3]; /* change it and the box moves, by whole voxels, through gas that stays where it is */
    float voxel_size;
    int32_t detail;
    int32_t storage; /* brasa_storage */
    int32_t walls;   /* brasa_wall bits */
    int32_t advection;
    int32_t pressure_cycles;
    float faintest;

    float ignition_temperature;
    float burn_rate;
    float burn_heat;
    float burn_smoke;
    float expansion;
    float cooling;
    float smoke_decay;

    float buoyancy;
    float smoke_weight;
    float wind[3];
    float vorticity;
    float turbulence;
    float turbulence_size;
    float detail_noise;

    float brightness;
    float flame_edge;
    float extinction;
    float smoke_colour[3];
    float smoke_glow;
    float anisotropy;
    float multiple_scattering;
    float haze;
    float firelight;
    int32_t fire_lights;
    brasa_ramp flame_ramp;
    float edge_fade;
    float priority;
    int32_t own_floor;

    int32_t variable_density;
    float eddy_life;
    float shear_turbulence;
    float insulation;
    float radiation;
    float drag;
    float step_rate; /* the first that is not 0 may allocate and compile */
} brasa_gas_def;

/* Water, or something thicker. Emitters fill their shapes with it, whatever their fuel, heat and noise. */
typedef struct brasa_liquid_def {
    uint32_t struct_size;
    float size[3];     /* all zeros: no box, and bricks wherever it is wet */
    float position[3]; /* change it or `rotation` and the box moves, and the liquid sloshes */
    float voxel_size;
    int32_t walls; /* brasa_wall bits */
    float particle_budget;
    int32_t substeps;
    int32_t pressure_cycles;

    float viscosity;
    float surface_tension;
    float calming;

    int32_t spray;
    float foam;
    float colour[3];
    float clarity;
    float cloudiness;

    float rotation[3];
    int32_t own_floor;
    float friction;
    float soak;
    float foam_life;
    float temperature;
    float cooling;
    float brightness;
    float steam;
    float fuel_rate;
} brasa_liquid_def;

/* Where a host's own voxels stand, and how they look. */
typedef struct brasa_volume_def {
    uint32_t struct_size;
    int32_t enabled;
    float position[3];
    float rotation[3];
    float scale;
    float temperature;
    int32_t solid; /* smoke is then 0.5 on the surface, and runs evenly from 0 to 1 over the 6 voxels across it */

    float brightness;
    float flame_edge;
    float extinction;
    float smoke_colour[3];
    float smoke_glow;
    float anisotropy;
    float multiple_scattering;
    float haze;
    float firelight;
    int32_t fire_lights;
    brasa_ramp flame_ramp;

    int32_t liquid; /* smoke is then as a solid's, flame is foam, and only the three fields below give its look */
    float liquid_colour[3];
    float clarity;
    float cloudiness;
} brasa_volume_def;

/* Pulls the gas inside a shape toward its own values. */
typedef struct brasa_emitter_def {
    uint32_t struct_size;
    int32_t enabled;
    brasa_gas target; /* none: every gas that it touches */
    int32_t shape;
    float position[3];
    float rotation[3];
    float radius;
    float height;
    float size[3];
    brasa_mesh mesh;
    float scale;
    float softness;

    float fuel;
    float temperature;
    float smoke;
    float rate;
    float velocity[3];
    float outward_speed;
    float inherit_velocity;
    float expansion;

    float noise;
    float noise_size;
    float noise_speed;
    float start;
    float stop;
    int32_t once;

    brasa_shader shader;
    float parameters[BRASA_MAX_SHADER_PARAMETERS];
    int32_t drain;

    /* The first such emitter that a gas meets may allocate and compile. */
    int32_t own_smoke_colour; /* 0: its smoke has the gas's colour */
    float smoke_colour[3];
    float gusts;
    float thickness;
} brasa_emitter_def;

/* A solid. Gas flows around it, and is pushed when it moves. */
typedef struct brasa_collider_def {
    uint32_t struct_size;
    int32_t enabled;
    brasa_gas target;
    int32_t shape;
    float position[3];
    float rotation[3];
    float radius;
    float height;
    float size[3];
    brasa_mesh mesh;
    float scale;
    int32_t casts_shadow;

    /* A collider that first has fuel allocates, and may compile. Another shape or mesh makes it whole again. */
    float fuel;
    float fuel_rate;
    float ignition_temperature;
    float heating_time;
    float blow_out_speed;
} brasa_collider_def;

typedef struct brasa_force_def {
    uint32_t struct_size;
    int32_t enabled;
    brasa_gas target;
    int32_t shape;
    float position[3];
    float rotation[3];
    float radius;
    float height;
    float size[3];
    float falloff;

    int32_t type; /* brasa_force_type */
    float strength;
    float velocity[3];
    float noise_size;
    float noise_speed;
    float start;
    float stop;
} brasa_force_def;

/* A system of sparks, embers, ash or debris. brasa_particles.h has its calls. */
typedef struct brasa_particles_def {
    uint32_t struct_size;
    int32_t enabled;
    brasa_gas target; /* the gas that they ride; none: still air */
    int32_t from_fire;
    int32_t shape;
    float position[3];
    float rotation[3];
    float radius;
    float height;
    float sides[3];

    float rate;
    int32_t count;
    float start;
    float stop;
    float life;
    float life_variation;
    int32_t capacity;

    float velocity[3];
    float outward_speed;
    float random_speed;
    float speed_variation;
    float inherit_velocity;
    float drag;
    float weight;
    float flutter;
    int32_t collides;
    int32_t floor;
    float bounce;
    float scatter;

    float size;
    float size_variation;
    float temperature;
    float cooling;
    float brightness;
    brasa_ramp flame_ramp;
    float colour[3];
    float opacity;
    float streak;

    float trail_smoke;
    float trail_fuel;
    float trail_heat;
    float trail_radius;
} brasa_particles_def;

/* Where gameplay reads the gas: a point, or a box along the world's axes. */
typedef struct brasa_probe_def {
    uint32_t struct_size;
    int32_t enabled;
    brasa_gas target; /* none: every gas */
    float position[3];
    float size[3];           /* all zeros: a point */
    brasa_collider collider; /* if there is one, the reading has the force that liquids put on it */
} brasa_probe_def;

typedef struct brasa_light_def {
    uint32_t struct_size;
    int32_t enabled;
    int32_t type;       /* brasa_light_type */
    float direction[3]; /* the way that the light travels */
    float colour[3];
    float intensity;
    float position[3];
    float radius;
    float angle;
    float softness;
    float rotation[3];
} brasa_light_def;

/* The renderer's quality, and a switch for each of its features. */
typedef struct brasa_renderer_def {
    uint32_t struct_size;
    float ray_step;
    int32_t filter; /* brasa_filter */
    int32_t skip_empty;
    int32_t shadows;
    int32_t shadow_resolution; /* brasa_resolution */
    int32_t shadow_blur;
    int32_t multiple_scattering;
    int32_t haze;
    int32_t fire_light;
    float smoke_saturation;
    int32_t quality; /* brasa_quality */
} brasa_renderer_def;

typedef struct brasa_camera_def {
    uint32_t struct_size;
    int32_t projection;
    float position[3];
    float target[3];
    float up[3];
    float fov;    /* perspective: from the picture's bottom to its top */
    float height; /* orthographic: the same, in metres */
} brasa_camera_def;

/* ---- The parameter table ---- */

typedef enum brasa_kind {
    BRASA_KIND_WORLD = 0,
    BRASA_KIND_GAS = 1,
    BRASA_KIND_EMITTER = 2,
    BRASA_KIND_COLLIDER = 3,
    BRASA_KIND_FORCE = 4,
    BRASA_KIND_LIGHT = 5,
    BRASA_KIND_CAMERA = 6,
    BRASA_KIND_VOLUME = 7,
    BRASA_KIND_RENDERER = 8,
    BRASA_KIND_PROBE = 9,
    BRASA_KIND_LIQUID = 10,
    BRASA_KIND_PARTICLES = 11
} brasa_kind;

typedef enum brasa_param_type {
    BRASA_PARAM_FLOAT = 0,
    BRASA_PARAM_VECTOR = 1, /* float[3] */
    BRASA_PARAM_COLOUR = 2, /* float[3], linear */
    BRASA_PARAM_INT = 3,    /* int32_t, like the three below */
    BRASA_PARAM_BOOL = 4,
    BRASA_PARAM_CHOICE = 5, /* the value of one of `choices` */
    BRASA_PARAM_FLAGS = 6,  /* the values of any of `choices`, or-ed */
    BRASA_PARAM_RAMP = 7    /* brasa_ramp; the unit and range are those of its places */
} brasa_param_type;

typedef struct brasa_choice {
    const char* name;
    int32_t value;
} brasa_choice;

/* One field of a def. Handles, and a shader's parameters, have no entry. */
typedef struct brasa_param {
    const char* name; /* the field's name, and its key in scene files */
    const char* unit; /* "" if it has none */
    const char* help;
    brasa_param_type type;
    uint32_t offset; /* of the field in its def */
    double initial[3];
    double min, max;             /* of each component, inclusive */
    const brasa_choice* choices; /* an INT that has some must take one of their values */
    uint32_t choice_count;
    int32_t fixed; /* it cannot change once the object exists */
} brasa_param;

/* A kind's parameters, from index 0; null past the last. They live as long as the library. */
BRASA_API const brasa_param* brasa_get_param(brasa_kind kind, uint32_t index);

/* Fills `size` bytes at `def` with that kind's defaults. */
BRASA_API brasa_result brasa_init_def(brasa_kind kind, void* def, size_t size);

/* What kind of gas an effect's emitters give. */
typedef enum brasa_effect_type {
    BRASA_EFFECT_FIRE = 0,      /* fuel, steadily */
    BRASA_EFFECT_EXPLOSION = 1, /* fuel, in a burst that expands */
    BRASA_EFFECT_SMOKE = 2      /* no fuel: smoke, steam or dust */
} brasa_effect_type;

/* The defaults above suit one campfire. This changes those of the world, a gas, an emitter or a force to scene format
 * 2's, which suit an emitter that is `width` metres across, from 0.001 to 1000, and `depth` thick, or 0 for a surface.
 * Start from brasa_default_*_def(), and set your own values afterwards; but set an emitter's `shape`, `outward_speed`
 * and `expansion` before, since others follow them. docs/scenes.md says what is chosen. */
BRASA_API brasa_result brasa_fit_def(brasa_kind kind, void* def, brasa_effect_type type, float width, float depth);

/* Checks a def's values, alone and against each other, without a device. The message starts with the name of the
 * parameter at fault and a space. Handles are not checked. */
BRASA_API brasa_result brasa_check_def(brasa_kind kind, const void* def);

#define BRASA_DEFAULT_DEF(name, kind)                                   \
    static inline brasa_##name##_def brasa_default_##name##_def(void) { \
        brasa_##name##_def def;                                         \
        brasa_init_def(kind, &def, sizeof def);                         \
        return def;                                                     \
    }
BRASA_DEFAULT_DEF(world, BRASA_KIND_WORLD)         /* brasa_default_world_def() */
BRASA_DEFAULT_DEF(gas, BRASA_KIND_GAS)             /* brasa_default_gas_def() */
BRASA_DEFAULT_DEF(emitter, BRASA_KIND_EMITTER)     /* brasa_default_emitter_def() */
BRASA_DEFAULT_DEF(collider, BRASA_KIND_COLLIDER)   /* brasa_default_collider_def() */
BRASA_DEFAULT_DEF(force, BRASA_KIND_FORCE)         /* brasa_default_force_def() */
BRASA_DEFAULT_DEF(light, BRASA_KIND_LIGHT)         /* brasa_default_light_def() */
BRASA_DEFAULT_DEF(camera, BRASA_KIND_CAMERA)       /* brasa_default_camera_def() */
BRASA_DEFAULT_DEF(volume, BRASA_KIND_VOLUME)       /* brasa_default_volume_def() */
BRASA_DEFAULT_DEF(renderer, BRASA_KIND_RENDERER)   /* brasa_default_renderer_def() */
BRASA_DEFAULT_DEF(probe, BRASA_KIND_PROBE)         /* brasa_default_probe_def() */
BRASA_DEFAULT_DEF(liquid, BRASA_KIND_LIQUID)       /* brasa_default_liquid_def() */
BRASA_DEFAULT_DEF(particles, BRASA_KIND_PARTICLES) /* brasa_default_particles_def() */
#undef BRASA_DEFAULT_DEF

/* Frees everything made in the context, at once. The device must have finished its commands. Null is ignored. */
BRASA_API void brasa_destroy_context(brasa_context* context);

/* ---- Objects ----
 * brasa_set_* gives an object's state at the end of the next brasa_cmd_step(). Positions and rotations move there
 * evenly over that interval, which gives emitters their trails and colliders their push. So do a collider's sizes.
 *
 * An object may outlive its target, and then acts on nothing. `frames_in_flight`, in brasa_backend.h, says when objects
 * may be created and destroyed. */

BRASA_API brasa_result brasa_set_world(brasa_context* context, const brasa_world_def* def);

/* Creating a gas may allocate device memory and compile pipelines. */
BRASA_API brasa_result brasa_create_gas(brasa_context* context, const brasa_gas_def* def, brasa_gas* gas);
BRASA_API brasa_result brasa_set_gas(brasa_context* context, brasa_gas gas, const brasa_gas_def* def);
BRASA_API brasa_result brasa_destroy_gas(brasa_context* context, brasa_gas gas);

/* Setting a liquid may allocate and compile too, when it first has `foam`, `viscosity`, `temperature` or `steam`. */
BRASA_API brasa_result brasa_create_liquid(brasa_context* context, const brasa_liquid_def* def, brasa_liquid* liquid);
BRASA_API brasa_result brasa_set_liquid(brasa_context* context, brasa_liquid liquid, const brasa_liquid_def* def);

/* An effect is a gas with the emitters and forces whose target it is. They keep its time: they pause, start again and
 * warm up (brasa_cmd_warm_up) with it. None of these calls allocates, or disturbs another gas, unless
 * their pool is resized or full.
 *
 * A paused gas keeps its voxels and bricks, is still drawn and probed, and takes no part in brasa_cmd_step(). */
BRASA_API brasa_result brasa_pause_gas(brasa_context* context, brasa_gas gas, int32_t paused);

/* Makes an effect's time pass this many times as fast as the steps', from 0 to 100; at first it is 1, and 0 is a pause.
 * Objects still go their whole way in each step. Emitters and forces with no target act on it as in a warm-up, which
 * this does not change. Gases of one speed step together, so each further speed costs a step's dispatches. A reset
 * keeps it, and a saved state does not hold it. */
BRASA_API brasa_result brasa_set_gas_speed(brasa_context* context, brasa_gas gas, float speed);

/* Empties the gas at once, and starts its effect again from where its objects are now set to be. A paused gas stays
 * paused. */
BRASA_API brasa_result brasa_reset_gas(brasa_context* context, brasa_gas gas);

/* `start` and `stop` count from the creation of the emitter or force, or from its target's latest reset. */
BRASA_API brasa_result brasa_create_emitter(brasa_context* context, const brasa_emitter_def* def,
                                            brasa_emitter* emitter);
BRASA_API brasa_result brasa_set_emitter(brasa_context* context, brasa_emitter emitter, const brasa_emitter_def* def);
BRASA_API brasa_result brasa_destroy_emitter(brasa_context* context, brasa_emitter emitter);

BRASA_API brasa_result brasa_create_collider(brasa_context* context, const brasa_collider_def* def,
                                             brasa_collider* collider);
BRASA_API brasa_result brasa_set_collider(brasa_context* context, brasa_collider collider,
                                          const brasa_collider_def* def);
BRASA_API brasa_result brasa_destroy_collider(brasa_context* context, brasa_collider collider);

/* Makes a collider that has burnt whole, cold and dry again. Resetting its target does the same. */
BRASA_API brasa_result brasa_refuel_collider(brasa_context* context, brasa_collider collider);

BRASA_API brasa_result brasa_create_force(brasa_context* context, const brasa_force_def* def, brasa_force* force);
BRASA_API brasa_result brasa_set_force(brasa_context* context, brasa_force force, const brasa_force_def* def);
BRASA_API brasa_result brasa_destroy_force(brasa_context* context, brasa_force force);

/* Puts one object where it is now set to be, at once, with no trail and no push. A mesh that it names takes its new
 * vertices at once too. An emitter or collider that would have to move at over 1000 m/s is teleported unasked. */
BRASA_API brasa_result brasa_teleport_emitter(brasa_context* context, brasa_emitter emitter);
BRASA_API brasa_result brasa_teleport_collider(brasa_context* context, brasa_collider collider);
BRASA_API brasa_result brasa_teleport_force(brasa_context* context, brasa_force force);
BRASA_API brasa_result brasa_teleport_liquid(brasa_context* context, brasa_liquid liquid); /* its box, with no slosh */

/* Triangles for emitters and colliders: three floats a vertex, three indices a triangle. Both are copied. The mesh
 * need not be closed. To animate it, give the vertices' places at the end of the next step. A mesh or a shader
 * cannot be destroyed while an emitter or collider names it. */
BRASA_API brasa_result brasa_create_mesh(brasa_context* context, const float* positions, uint32_t vertex_count,
                                         const uint32_t* indices, uint32_t triangle_count, brasa_mesh* mesh);
BRASA_API brasa_result brasa_set_mesh_positions(brasa_context* context, brasa_mesh mesh, const float* positions,
                                                uint32_t vertex_count);
BRASA_API brasa_result brasa_destroy_mesh(brasa_context* context, brasa_mesh mesh);

/* A compute shader built around emitter.glsl, as SPIR-V. */
BRASA_API brasa_result brasa_create_shader(brasa_context* context, const uint32_t* spirv, size_t word_count,
                                           brasa_shader* shader);
BRASA_API brasa_result brasa_destroy_shader(brasa_context* context, brasa_shader shader);

/* ---- Spawning with no hitch ---- */

/* It creates effects in `rehearsal`, a context that lasts for the call and takes no commands. It should first set the
 * world, the renderer, the fog and the shadow map as they will be. */
typedef brasa_result (*brasa_rehearse_callback)(void* user, brasa_context* rehearsal);

/* Readies the pipelines and device memory for all that `rehearse` has in existence at once, and keeps them. Creating
 * the same effects in `context` then compiles and allocates nothing on the device, and destroying them frees nothing.
 * So rehearse all that a level will have at one time, with the effects that exist already. It returns what `rehearse`
 * did.
 *
 * With the Vulkan back end, it may run on another thread while the context is in use. The host's memory callbacks then
 * run there too. It must have returned before the context is destroyed. */
BRASA_API brasa_result brasa_prepare(brasa_context* context, brasa_rehearse_callback rehearse, void* user);

/* Frees that memory, and what is in use once it is not. The same happens unasked when `memory_budget` needs the room.
 */
BRASA_API brasa_result brasa_release_prepared(brasa_context* context);

/* ---- A frame ---- */

/* Call it before a frame's other calls, after waiting as `frames_in_flight` promises. It frees what the finished frame
 * was the last to use, and delivers that frame's readings: those of probes, and the speeds that decide substeps. A host
 * with no frames in flight can skip it, but on Vulkan only with push descriptors. Substeps then follow only what
 * emitters, colliders, forces and wind do. */
BRASA_API brasa_result brasa_begin_frame(brasa_context* context);

/* Says that what has been recorded into `commands` will never be submitted. Call it before recording anything else.
 * What those commands uploaded is sent again, and effects whose first step they held start again. Other effects lose
 * those steps, with whatever fired once in them, and a dense box that moved in them takes its gas along. Untold, the
 * library does the same once that frame should have finished, but commands in between may use images that were never
 * readied. */
BRASA_API brasa_result brasa_discard_commands(brasa_context* context, brasa_commands commands);

/* Advances every gas that is not paused by `interval` seconds, from 0 to 60, in equal steps no longer than the world's
 * `max_step`. A gas or liquid that is too fast for such a step cuts it into substeps, up to `max_substeps`. An interval
 * of 0 records nothing, and puts moved objects in their new places with no trail or push. */
BRASA_API brasa_result brasa_cmd_step(brasa_context* context, brasa_commands commands, float interval);

/* The same for a game's frame, whose length varies. A step may be up to a quarter longer than `max_step`, so that a
 * frame that runs a little late costs no more. A frame too long for `max_steps` of them, from 1 to 1000, loses its
 * start: objects skip that part of their way, with no trail or push, and the gas does not age in it. Only this call
 * heeds a gas's `step_rate`, and the viewers of brasa_level.h. */
BRASA_API brasa_result brasa_cmd_step_frame(brasa_context* context, brasa_commands commands, float interval,
                                            uint32_t max_steps);

/* Advances one effect alone by `seconds`, from 0 to 60, even if it is paused, so that it appears already burning. It
 * costs a step of that gas for each `max_step`, and may be spread over several frames. Nothing moves meanwhile, and the
 * effect's own objects stand where they are set to be. Emitters and forces with no target act if they are on now, and
 * grow no older; such an emitter does not fire `once` here. */
BRASA_API brasa_result brasa_cmd_warm_up(brasa_context* context, brasa_commands commands, brasa_gas gas, float seconds);

/* Measures every enabled probe, in the gas as the commands recorded so far leave it. The readings are delivered
 * `frames_in_flight` frames later, or in the next frame if that is 0. A frame's last call counts. */
BRASA_API brasa_result brasa_cmd_probe(brasa_context* context, brasa_commands commands);

/* ---- Probes ----
 * brasa_cmd_probe() measures them all, and brasa_begin_frame() delivers the readings once the device is sure to have
 * finished. So nothing waits, and a reading's age never depends on how fast the device is. */

/* The first probe of a context allocates for all of them. */
BRASA_API brasa_result brasa_create_probe(brasa_context* context, const brasa_probe_def* def, brasa_probe* probe);
BRASA_API brasa_result brasa_set_probe(brasa_context* context, brasa_probe probe, const brasa_probe_def* def);
BRASA_API brasa_result brasa_destroy_probe(brasa_context* context, brasa_probe probe);

/* Values are blended from the nearest voxels at a point, and are means over a box. Where gases overlap, their heat,
 * fuel, smoke and flame add up. Where there is none, the air is clear and at the ambient temperature. */
typedef struct brasa_reading {
    uint32_t struct_size; /* set by the caller */
    int32_t ready;        /* 0 until the first one arrives; the rest is then that of still, clear air */
    uint64_t frame;       /* when it was measured, as a count of brasa_begin_frame() calls */
    float temperature;    /* K */
    float fuel;
    float smoke;
    float flame;       /* the fuel that is burning */
    float velocity[3]; /* m/s; the mean over what is simulated there, and 0 if nothing is */
    float coverage;    /* the share that is simulated, summed over the gases */

    float peak_temperature; /* K; of the hottest voxel that a box touches, and never under ambient */
    float peak_smoke;

    /* Integrals over a box; 0 for a point. */
    float total_heat; /* K m^3 above ambient */
    float total_fuel; /* m^3 at density 1, like the next two */
    float total_smoke;
    float total_flame;

    /* Of the pressure on the probe's collider, in that collider's space, for liquids of 1000 kg/m^3. */
    float force[3];  /* N */
    float torque[3]; /* N m, about the collider's position */
} brasa_reading;

/* The latest reading that has been delivered. */
BRASA_API brasa_result brasa_read_probe(brasa_context* context, brasa_probe probe, brasa_reading* reading);

/* ---- Status ---- */

/* Brick counts are those of a step that the device has finished; asking never waits. */
typedef struct brasa_gas_status {
    uint32_t struct_size;    /* set by the caller */
    uint32_t live_bricks;    /* of this gas; a dense box counts the bricks that would cover it */
    uint32_t pool_bricks;    /* what its pool can hold, for all gases together */
    uint32_t dropped_bricks; /* freed or refused so far because `brick_budget` was spent; 0 if it never was */
    uint64_t live_voxels;    /* of the scalar grid */
    uint64_t live_bytes;     /* the device memory behind them */
    double age;              /* seconds simulated since it was created or reset */
    uint32_t substeps;       /* that its latest step was cut into */
    uint32_t capped_steps;   /* those so far that needed more than `max_substeps`, so that the flow fell behind */
    uint32_t first_fire_light, fire_light_count; /* its own among those of the latest lighting (brasa_lit_scene) */
    uint32_t sleeps;                             /* out of sight of the viewers (brasa_level.h) */
    float seconds_behind;                        /* the time since its latest step, which its next makes up */
    float voxel_size;                            /* twice its def's while it is far from the viewers */
} brasa_gas_status;

BRASA_API brasa_result brasa_get_gas_status(brasa_context* context, brasa_gas gas, brasa_gas_status* status);

/* Of a step that the device has finished, likewise. */
typedef struct brasa_liquid_status {
    uint32_t struct_size; /* set by the caller */
    uint32_t particles;   /* eight to a full voxel */
    uint32_t particle_capacity;
    uint32_t starved_substeps; /* those so far in which the emitters fell short, because `particle_budget` was spent */
} brasa_liquid_status;

BRASA_API brasa_result brasa_get_liquid_status(brasa_context* context, brasa_liquid liquid,
                                               brasa_liquid_status* status);

/* Of a collider with `fuel`, likewise. Each is a share of its surface, from 0 to 1. */
typedef struct brasa_burn_status {
    uint32_t struct_size; /* set by the caller */
    float burnt;          /* a part that has burnt for half of `fuel` counts half */
    float burning;
    float wet;
} brasa_burn_status;

BRASA_API brasa_result brasa_get_burn_status(brasa_context* context, brasa_collider collider,
                                             brasa_burn_status* status);

/* The device memory that a context holds, in bytes. The five kinds add up to `total`. */
typedef struct brasa_memory_report {
    uint32_t struct_size; /* set by the caller */
    uint32_t allocations; /* buffers and images */
    uint64_t total;
    uint64_t persistent; /* the simulation's state */
    uint64_t scratch;    /* the simulation's working space, which holds nothing between calls */
    uint64_t renderer;
    uint64_t retired;  /* no longer used, and waiting for its frames in flight to pass */
    uint64_t prepared; /* by brasa_prepare(), and not in use */
} brasa_memory_report;

BRASA_API brasa_result brasa_get_memory_report(brasa_context* context, brasa_memory_report* report);

/* That report's total; 0 for null. */
BRASA_API uint64_t brasa_device_bytes(const brasa_context* context);

/* The share of `brick_budget`, in MiB, that lets this gas fill its box. 0 if it is dense or has no box, and if the def
 * is bad. A box that moves straddles more bricks: ask for it with 15 voxels added to each side. */
BRASA_API float brasa_brick_budget_for(const brasa_gas_def* def);

#ifdef __cplusplus
}
#endif
#endif
