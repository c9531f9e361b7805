/* libbrasa_d3d11: a back end on a host's Direct3D 11 device, for brasa_create_backend_context(). docs/direct3d.md is
 * the guide.
 *
 * Calls run at once on the device's immediate context, so `commands` is null, and no other thread may be using that
 * context. They leave its state as they found it. As a brasa_resource, a texture or a buffer is its ID3D11Resource
 * pointer. No reference to a host's texture outlasts the call.
 *
 * Set `frames_in_flight` to 3. brasa_begin_frame() waits for the read-backs of the frame that long ago, which the
 * driver has nearly always finished. With 0, it waits for all of them. */
#ifndef BRASA_BRASA_D3D11_H
#define BRASA_BRASA_D3D11_H

#include "brasa_backend.h"

#ifdef __cplusplus
extern "C" {
#endif

struct ID3D11Device;
struct ID3D10Blob;

/* Start from zeros. */
typedef struct brasa_d3d11_def {
    uint32_t struct_size;
    struct ID3D11Device* device; /* the back end holds a reference */
    void* user;

    /* Optional, in the place of D3DCompile(): for a cache on disk, or another compiler. `hlsl` is whole, so it serves
     * as a key; its entry point is "main", and its target "cs_5_0". It gives a blob, which the back end releases: the
     * bytecode, or with a failure any message. It is called on the thread that needs the kernel. */
    brasa_result (*compile)(void* user, const char* name, const char* hlsl, struct ID3D10Blob** blob);
} brasa_d3d11_def;

/* Fills in `backend`, whose `struct_size` the caller sets. If the device lacks anything that the kernels rely on, it
 * fails with BRASA_ERROR_DEVICE and names it. */
BRASA_API brasa_result brasa_d3d11_create_backend(const brasa_d3d11_def* def, brasa_backend* backend);

/* Why this thread's latest brasa_d3d11_create_backend() failed. */
BRASA_API const char* brasa_d3d11_last_error(void);

#ifdef __cplusplus
}
#endif
#endif
