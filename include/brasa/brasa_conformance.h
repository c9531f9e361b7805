/* Checks a back end by running the library on it, against answers that are known from physics. */
#ifndef BRASA_BRASA_CONFORMANCE_H
#define BRASA_BRASA_CONFORMANCE_H

#include "brasa_backend.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One figure. It passes if it is from `least` to `most`. */
typedef struct brasa_check {
    uint32_t struct_size;
    int32_t passed;
    const char* name;  /* it lives as long as the library */
    const char* error; /* why there is no value, or null; it lasts until the callback returns */
    double value, least, most;
} brasa_check;

/* Start from zeros. */
typedef struct brasa_conformance_def {
    uint32_t struct_size;
    const brasa_backend* backend; /* it is not released. It needs read_back_image and upload_image */
    void* user;

    /* Both or neither. The first gives commands to record into, and the second submits them and waits for the device.
     * A back end that runs commands at once, and waits in its end_frame(), needs neither. */
    brasa_commands (*begin)(void* user);
    brasa_result (*submit_and_wait)(void* user, brasa_commands commands);

    void (*on_check)(void* user, const brasa_check* check); /* optional */
} brasa_conformance_def;

/* Runs every check, from plain copies up to fire and water. It takes a few seconds, and more to compile the kernels. If
 * any fails, it returns BRASA_ERROR_DEVICE, and brasa_last_error() names the first. */
BRASA_API brasa_result brasa_check_backend(const brasa_conformance_def* def);

#ifdef __cplusplus
}
#endif
#endif
