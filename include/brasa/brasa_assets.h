/* libbrasa_assets: loads a scene with the files that it names, as the tools do. It reads OBJ and glTF models, VDB
 * volumes and environment maps, makes the built-in volumes, compiles GLSL shader emitters, and holds the presets. It
 * needs no device.
 *
 * The rules of brasa_scene.h hold, and the cause of a failure is in brasa_assets_last_error(). */
#ifndef BRASA_BRASA_ASSETS_H
#define BRASA_BRASA_ASSETS_H

#include "brasa_scene.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Why this thread's latest failed brasa_assets_* call failed. Valid until its next failure. */
BRASA_API const char* brasa_assets_last_error(void);

/* The models and volumes of one scene. */
typedef struct brasa_assets brasa_assets;

/* As brasa_scene_load(), for a def with no callbacks. With no `text`, a `path` that is a bare name, and that no file
 * has, names a preset. Any threads may share the scene. */
BRASA_API brasa_result brasa_assets_load_scene(const brasa_scene_def* def, brasa_scene** scene, brasa_assets** assets);

/* Call it once the scene has been freed and its instances destroyed. Null is ignored. */
BRASA_API void brasa_assets_free(brasa_assets* assets);

/* What loading passed over, such as a sequence's missing files, from index 0; null past the last. They live as long as
 * the assets. */
BRASA_API const char* brasa_assets_warning(const brasa_assets* assets, uint32_t index);

/* The presets' names, from index 0; null past the last. They live as long as the library. */
BRASA_API const char* brasa_assets_preset_name(uint32_t index);

#ifdef __cplusplus
}
#endif
#endif
