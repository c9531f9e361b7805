/* A level full of effects: spending time only on what is seen, keeping to a budget, and drawing one gas in many places.
 */
#ifndef BRASA_BRASA_LEVEL_H
#define BRASA_BRASA_LEVEL_H

#include "brasa_draw.h"

#ifdef __cplusplus
extern "C" {
#endif

#define BRASA_MAX_VIEWERS 8

/* A picture that will be drawn. Start from zeros. */
typedef struct brasa_viewer {
    uint32_t struct_size;
    uint32_t width, height; /* pixels */
    const brasa_view* view; /* only its camera or its matrices count */
} brasa_viewer;

/* Says from where the coming frames are seen; call it before brasa_cmd_step_frame() whenever a view has moved. That
 * call then steps a gas less often the smaller it is in these pictures, and the renderer carries it along its flow
 * between steps. A far gas in bricks gets coarser voxels. A steady gas that none of them sees sleeps: it stays as it
 * is, and is still drawn and probed. Runs still repeat.
 *
 * With a count of 0, as at first, every gas takes every step. It needs brasa_begin_frame(), as `step_rate` does. Going
 * from none to some may allocate and compile. */
BRASA_API brasa_result brasa_set_viewers(brasa_context* context, const brasa_viewer* viewers, uint32_t count);

/* Milliseconds of the device's time for a frame's brasa_cmd_step_frame() and draws together; 0, as at first, for no
 * budget. Over it, gases step less often and pictures are marched more coarsely, as far as the viewers and the quality
 * allow. That goes by timestamps of finished frames, so nothing waits, and runs no longer repeat. It needs
 * brasa_begin_frame(), and a back end with timestamps. */
BRASA_API brasa_result brasa_set_time_budget(brasa_context* context, float milliseconds);

typedef struct brasa_time_report {
    uint32_t struct_size; /* set by the caller */
    float milliseconds;   /* of the latest finished frame; 0 with no budget */
    float strain;         /* from 0, when the budget costs nothing, to 1, when nothing more can be given up */
} brasa_time_report;

BRASA_API brasa_result brasa_get_time_report(brasa_context* context, brasa_time_report* report);

/* ---- Copies ----
 * A copy is one more picture of a gas, and costs only its rays. It gives light and casts shadows, but has the gas's own
 * shading, turned with it. It has no particles, and probes and colliders do not meet it. */

/* clang-format off */
typedef struct brasa_copy { uint32_t slot, generation; } brasa_copy;
/* clang-format on */

#define BRASA_MAX_COPIES 128

/* The copy is where brasa_set_gas_transform() with that `transform` would put the gas. It may outlive the gas, and then
 * shows nothing. The first one may compile. */
BRASA_API brasa_result brasa_create_copy(brasa_context* context, brasa_gas gas, const double* transform,
                                         brasa_copy* copy);
BRASA_API brasa_result brasa_set_copy_transform(brasa_context* context, brasa_copy copy, const double* transform);
BRASA_API brasa_result brasa_destroy_copy(brasa_context* context, brasa_copy copy);

#ifdef __cplusplus
}
#endif
#endif
