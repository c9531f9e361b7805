/* What the engine sees of Brasa. Matrices are the engine's own. A failure prints its cause and exits. */
#ifndef TORCH_D3D11_FIRE_H
#define TORCH_D3D11_FIRE_H

#include <brasa/brasa_d3d11.h>
#include <brasa/brasa_draw.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Lights a torch whose head is at `hand`. */
void fire_open(struct ID3D11Device* device, const float* hand);
void fire_close(void);

/* Begins a frame, steps it, and fills the grid with the fire's light. */
void fire_step(const float* hand, const float* eye, float seconds, const brasa_light_grid* grid);

/* Lays the fire over the room. */
void fire_draw(const float* view, const float* projection, const brasa_draw_target* target);

#ifdef __cplusplus
}
#endif
#endif
