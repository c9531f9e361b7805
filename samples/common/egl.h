/* What an OpenGL engine has already: a context, here with no window, and shaders from files. Nothing here knows of
 * Brasa. A failure prints its cause and exits. */
#ifndef SAMPLE_EGL_H
#define SAMPLE_EGL_H

#include <epoxy/egl.h>

#include "die.h"
#include "flags.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Reads --validate and --device, ends the flags, and makes an OpenGL 4.5 context current. */
void egl_open(void);

/* Returns the program's exit status: 1 if OpenGL's debug output reported a fault. */
int egl_close(void);

/* A file's text, which the caller frees; null if it cannot be read. */
char* read_text(const char* path);

#ifdef __cplusplus
}
#endif
#endif
