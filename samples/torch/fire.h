/* What the engine sees of Brasa. Matrices are the engine's own. A failure prints its cause and exits. */
#ifndef TORCH_FIRE_H
#define TORCH_FIRE_H

#include <brasa/brasa_draw.h>

#ifdef __cplusplus
extern "C" {
#endif

/* On a Vulkan device; or on the current OpenGL context, where `gpu` and every `commands` are null. */
struct Gpu;
void fire_open(const struct Gpu* gpu);
void fire_close(void);

/* Loads the room's lamps and mist, and a torch that already burns in the player's hand. Returns the lamp "moon". */
brasa_light_def fire_load(brasa_commands commands, const char* night_file, const char* torch_file, const double* hand);

/* The engine's shadow map for the moon, and its fog. */
void fire_set_shadows(brasa_resource depth, const float* world_to_image);
void fire_set_fog(const float* colour, float density);

/* Begins a frame, and steps it. Returns what the room's shader reads through trace.glsl. */
brasa_lit_scene fire_step(brasa_commands commands, const double* hand, const float* eye, float seconds);

/* Lays fire and mist over the room. */
void fire_draw(brasa_commands commands, const float* view, const float* projection, const brasa_draw_target* target);

#ifdef __cplusplus
}
#endif
#endif
