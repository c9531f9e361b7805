/* libbrasa_scene: plays scene files inside a host's running context, beside its other effects. A scene is a file that
 * has been read, and needs no device. An instance is one copy of it in a context.
 *
 * The rules of brasa.h hold, and the cause of a failure is in brasa_scene_last_error(). Names and paths are UTF-8. Any
 * threads may share a scene, if its callbacks allow that. A call that takes an instance uses its context. */
#ifndef BRASA_BRASA_SCENE_H
#define BRASA_BRASA_SCENE_H

#include "brasa_all.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Why this thread's latest failed brasa_scene_* call failed. Valid until its next failure. */
BRASA_API const char* brasa_scene_last_error(void);

typedef struct brasa_scene brasa_scene;
typedef struct brasa_scene_instance brasa_scene_instance;

/* ---- The host's assets ----
 * The library opens no file but the scene's own. A callback gets a path as the scene wrote it, after the scene's own
 * folder, with forward slashes. It returns null, or why it failed. That text, and whatever it points the library at,
 * must last until the next callback or the end of the call, and is copied. Callbacks must not use the context. */

/* Zeros on entry, but for the size. Everything is in the model's own space. */
typedef struct brasa_scene_model {
    uint32_t struct_size;
    uint32_t vertex_count, triangle_count, clip_count, bone_count;
    const float* positions;  /* at rest; three floats a vertex */
    const uint32_t* indices; /* three a triangle */
    const char* const* clip_names;
    const double* clip_seconds;
    const char* const* bone_names;
    void* asset; /* the host's own, for the two callbacks that pose it */
} brasa_scene_model;

typedef const char* (*brasa_scene_model_callback)(void* user, const char* path, brasa_scene_model* model);

/* These write every vertex, and a bone's 16 floats by columns, `time` seconds into a clip. The clip -1 is at rest. */
typedef void (*brasa_scene_skin_callback)(void* user, void* asset, int32_t clip, double time, float* positions);
typedef void (*brasa_scene_bone_callback)(void* user, void* asset, int32_t clip, double time, uint32_t bone,
                                          float* matrix);

/* The keys of a [volume] node that say which voxels it wants; docs/parameters.md has their meanings. */
typedef struct brasa_scene_volume_request {
    uint32_t struct_size;
    int32_t built_in; /* `path` is then "puff", "flame", "cloud" or "mist" */
    const char* path;
    const char* density_grid; /* null if the scene leaves the choice open, and "" for none; like the next two */
    const char* heat_grid;
    const char* flame_grid;
    const char* up; /* "y", "z" or null */
    int32_t voxels, frames, every, fade;
    float proportions[3];    /* of a built-in's box; zeros for its own */
    const char* colour_grid; /* like `density_grid` */
} brasa_scene_volume_request;

/* One frame and a density unit of 1 on entry. The volume's own space has Y up. */
typedef struct brasa_scene_volume {
    uint32_t struct_size;
    uint32_t frame_count;
    float low[3], high[3];  /* a box around all frames */
    int32_t stands;         /* it has no place of its own, and stands on the origin unless the scene says otherwise */
    float density_unit;     /* the file's density where brasa_voxels::smoke is 1 */
    brasa_volume_def* look; /* the library's, with defaults: change what shows it well at its own size */
    void* asset;            /* the host's own, for the callback that gives its voxels */
} brasa_scene_volume;

typedef const char* (*brasa_scene_volume_callback)(void* user, const brasa_scene_volume_request* request,
                                                   brasa_scene_volume* volume);

/* Frames count from 0, and all have the axes and origin of the first. */
typedef const char* (*brasa_scene_voxels_callback)(void* user, void* asset, uint32_t frame, brasa_voxels* voxels);

/* The tools declare each of a node's `parameters` before its GLSL, as a float or a vec3 made of brasa_parameter(first)
 * and those after it. */
typedef struct brasa_scene_shader_parameter {
    const char* name;
    uint32_t first, components;
} brasa_scene_shader_parameter;

typedef struct brasa_scene_shader {
    uint32_t struct_size;
    uint32_t parameter_count; /* these two are given */
    const brasa_scene_shader_parameter* parameters;
    const uint32_t* spirv; /* these two are asked for, as brasa_create_shader() takes them */
    size_t word_count;
} brasa_scene_shader;

typedef const char* (*brasa_scene_shader_callback)(void* user, const char* path, brasa_scene_shader* shader);

/* For a light's `source`. Zeros on entry, but for the size. Only `width`, `height` and `texels` are asked for. */
typedef const char* (*brasa_scene_environment_callback)(void* user, const char* path, brasa_environment_map* map);

/* ---- Scenes ---- */

/* Start from zeros. Only the size, and `path` or `text`, are required. */
typedef struct brasa_scene_def {
    uint32_t struct_size;
    uint32_t override_count;
    const char* const* overrides; /* each is NODE.KEY=VALUE, as --set takes it */

    const char* path; /* the file to read; with `text`, only its name in messages and the folder of its assets */
    const void* text; /* the file's bytes */
    size_t text_size;

    /* A scene that needs one of these and lacks it fails to load. on_skin, on_bone and on_voxels are also called while
     * it plays, so `user` and each `asset` must outlive the scene and its instances. */
    brasa_scene_model_callback on_model;
    brasa_scene_skin_callback on_skin;
    brasa_scene_bone_callback on_bone;
    brasa_scene_volume_callback on_volume;
    brasa_scene_voxels_callback on_voxels;
    brasa_scene_shader_callback on_shader;
    void* user;

    /* Without this one a scene with an environment map loads, and only BRASA_SCENE_ADD_LIGHTS is refused. */
    brasa_scene_environment_callback on_environment;
} brasa_scene_def;

/* A fault in the file gives "file:line: cause". */
BRASA_API brasa_result brasa_scene_load(const brasa_scene_def* def, brasa_scene** scene);

/* Its instances play on. Null is ignored. */
BRASA_API void brasa_scene_free(brasa_scene* scene);

typedef struct brasa_scene_timing {
    uint32_t struct_size; /* set by the caller */
    int32_t frames;
    float fps;
    float warm_up; /* seconds that the tools run before their first frame */
} brasa_scene_timing;

BRASA_API brasa_result brasa_scene_get_timing(const brasa_scene* scene, brasa_scene_timing* timing);

/* The nodes' names, from index 0; null past the last. They live as long as the scene. */
BRASA_API const char* brasa_scene_node_name(const brasa_scene* scene, uint32_t index);

/* What the file wants: a node's def at time 0, in the scene's own space and at its `scale`. `def` comes from
 * brasa_default_*_def(), of the node's kind. "scene" is a BRASA_KIND_WORLD, whose `brick_budget` is for one instance;
 * "render" is a BRASA_KIND_RENDERER; and "camera" is a BRASA_KIND_CAMERA. */
BRASA_API brasa_result brasa_scene_get_def(const brasa_scene* scene, const char* node, brasa_kind kind, void* def);

/* ---- Instances ----
 * An instance's emitters, colliders and forces act on its own gases alone. The host's act on those too, unless they
 * have another target. An instance never steps the context.
 *
 * Its nodes follow its place as if they were attached to it, so its gas trails behind, and boxes and volumes move
 * without turning. `wind`, and the floor of a gas with no box, stay the world's. With BRASA_SCENE_OWN_SPACE, all of it
 * goes along. When the context's origin moves, so does the instance. */

typedef enum brasa_scene_flag {
    BRASA_SCENE_SET_WORLD = 1,    /* [scene] replaces the context's world def, and is not undone with the instance */
    BRASA_SCENE_SET_RENDERER = 2, /* [render] replaces its renderer def, likewise */
    BRASA_SCENE_ADD_LIGHTS = 4,   /* the file's lights are created, or the tools' defaults if it has none */
    BRASA_SCENE_NO_RENDERER = 8,  /* for BRASA_CONTEXT_NO_RENDERER: volumes are left out, and so are the two above */
    BRASA_SCENE_OWN_SPACE = 16,   /* it turns and scales as a whole, as by brasa_set_gas_transform() */
    BRASA_SCENE_OWN_FLOOR = 32,   /* the floor of a gas with no box is at the height where the instance starts */
    BRASA_SCENE_NO_COLLIDERS = 64 /* for a host with its own scenery. Nodes that are attached to them still follow */
} brasa_scene_flag;

/* Start from zeros. */
typedef struct brasa_scene_instance_def {
    uint32_t struct_size;
    uint32_t flags;          /* brasa_scene_flag bits */
    float position[3];       /* of the scene's origin */
    float rotation[3];       /* degrees about X, then Y, then Z of the world */
    const double* transform; /* if not null, it replaces those two, as in brasa_scene_set_transform() */
} brasa_scene_instance_def;

/* Creates the scene's objects as they are at time 0. A null def is all zeros. */
BRASA_API brasa_result brasa_scene_create_instance(const brasa_scene* scene, brasa_context* context,
                                                   const brasa_scene_instance_def* def,
                                                   brasa_scene_instance** instance);

typedef struct brasa_scene_copies {
    const brasa_scene* scene;
    uint32_t count; /* the most that will exist at once */
    uint32_t flags; /* of their defs */
} brasa_scene_copies;

/* Does brasa_prepare() for those instances, on any thread that it allows. `set_up` may be null. If not, it runs first,
 * to set the world and so on, and to create the host's own objects. */
BRASA_API brasa_result brasa_scene_prepare(brasa_context* context, const brasa_scene_copies* list, uint32_t count,
                                           brasa_rehearse_callback set_up, void* user);

/* Destroys its objects, so call it before brasa_destroy_context(). Null is ignored. */
BRASA_API void brasa_scene_destroy_instance(brasa_scene_instance* instance);

/* Where it is at the end of the next step; three floats each, as in its def. A null leaves that one as it is. */
BRASA_API brasa_result brasa_scene_place(brasa_scene_instance* instance, const float* position, const float* rotation);

/* The same from an entity's matrix in the host's space, as brasa_space.h describes. Only an instance in its own space
 * can be scaled. brasa_scene_teleport() with two nulls then makes it appear there at once. */
BRASA_API brasa_result brasa_scene_set_transform(brasa_scene_instance* instance, const double* transform);

/* As brasa_scene_place(), but it is there at once, with no trail and no push. The gas that it has made stays behind. */
BRASA_API brasa_result brasa_scene_teleport(brasa_scene_instance* instance, const float* position,
                                            const float* rotation);

/* Moves its keyframes and clips on by `interval` seconds, from 0 to 60, unless it is paused. Call it before each
 * brasa_cmd_step(), with the same interval. Objects go straight from one update to the next, and the tools make one in
 * every `max_step`. It allocates only when a volume takes another frame. A scene with a `speed` moves on by that
 * many times as much, and gives its gases that speed with brasa_set_gas_speed(). */
BRASA_API brasa_result brasa_scene_update(brasa_scene_instance* instance, double interval);

/* Stops its time, and does brasa_pause_gas() to its gases. */
BRASA_API brasa_result brasa_scene_pause(brasa_scene_instance* instance, int32_t paused);

/* With 0, its emitters are off whatever the file says, and the gas that they made lives on. A reset keeps this. */
BRASA_API brasa_result brasa_scene_set_emitting(brasa_scene_instance* instance, int32_t emitting);

/* From 0 to 1. Scales how much light its gases give, stop and bend, to fade them out. A reset keeps this too. */
BRASA_API brasa_result brasa_scene_set_opacity(brasa_scene_instance* instance, float opacity);

/* Goes back to time 0 where it now is, and does brasa_reset_gas() to its gases. */
BRASA_API brasa_result brasa_scene_reset(brasa_scene_instance* instance);

/* Advances it alone by `seconds`, from 0 to 60, even if it is paused and whatever its `speed`. Keyframes apply in each
 * of the file's `max_step`, but as in brasa_cmd_warm_up(), what they move leaves no trail and gives no push. */
BRASA_API brasa_result brasa_scene_cmd_warm_up(brasa_scene_instance* instance, brasa_commands commands, double seconds);

/* Only the handle of the node's own kind is set. The instance owns it. Where a scene has several gases, a node with no
 * target has an object for each, and this is the first. */
typedef struct brasa_scene_node {
    uint32_t struct_size; /* set by the caller */
    brasa_gas gas;
    brasa_emitter emitter;
    brasa_collider collider;
    brasa_force force;
    brasa_light light;
    brasa_volume volume;
    float position[3]; /* in the world, now */
    brasa_particles particles;
} brasa_scene_node;

BRASA_API brasa_result brasa_scene_find(const brasa_scene_instance* instance, const char* name, brasa_scene_node* node);

/* As brasa_scene_get_def(), but now, with its handles, and where the library has it: in the world, or in its own space.
 * The host may change it and give it to brasa_set_*(). That lasts until the instance moves, or until the next update if
 * the node is keyed or attached. */
BRASA_API brasa_result brasa_scene_get_placed_def(const brasa_scene_instance* instance, const char* node,
                                                  brasa_kind kind, void* def);

#ifdef __cplusplus
}
#endif
#endif
