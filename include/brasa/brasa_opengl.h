/* libbrasa_opengl: a back end on a host's OpenGL 4.5 context, for brasa_create_backend_context().
 *
 * That OpenGL context, or one that shares with it, must be current in every call that takes the Brasa context. Calls
 * run at once, so `commands` is null. They leave every binding and setting as they found it, and end with a memory
 * barrier. As a brasa_resource, a texture or a buffer is its name.
 *
 * Set `frames_in_flight` to 3. brasa_begin_frame() waits on a fence for the frame that long ago, which the driver has
 * nearly always finished. With 0, it waits for all that has been sent. */
#ifndef BRASA_BRASA_OPENGL_H
#define BRASA_BRASA_OPENGL_H

#include "brasa_backend.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Such as eglGetProcAddress or glfwGetProcAddress. It must find the functions of OpenGL 1.1 too. */
typedef void (*brasa_opengl_function)(void);
typedef brasa_opengl_function (*brasa_opengl_loader)(const char* name);

/* Fills in `backend`, whose `struct_size` the caller sets. If the OpenGL context lacks anything that the kernels rely
 * on, it fails with BRASA_ERROR_DEVICE and names it. */
BRASA_API brasa_result brasa_opengl_create_backend(brasa_opengl_loader loader, brasa_backend* backend);

/* Why this thread's latest brasa_opengl_create_backend() failed. */
BRASA_API const char* brasa_opengl_last_error(void);

#ifdef __cplusplus
}
#endif
#endif
