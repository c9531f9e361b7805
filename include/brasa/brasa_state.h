/* Saving a context's simulations, and taking them up again later or in another process. The steps that follow a
 * restore give the same bits as if nothing had happened, on the same device, driver and version of the library.
 *
 * A state holds what steps have changed: voxels, bricks, particles, ages, pauses, the vertices of meshes, and where
 * each object stood. It holds no defs, and nothing of probes or of the renderer. Its bytes may be stored as they are,
 * and every later version of the library restores them. The library checks their structure but cannot check voxels,
 * so whoever stores them should keep a checksum.
 *
 * `buffer` needs both transfer usages and coherent host-visible memory, and `mapped` is the address of its first byte.
 * brasa_vulkan.h has the rules for command buffers. These calls allocate on the host. */
#ifndef BRASA_BRASA_STATE_H
#define BRASA_BRASA_STATE_H

#include "brasa_vulkan.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The bytes that a state would take now. It changes when objects come or go, and in a gas's first step. */
BRASA_API brasa_result brasa_get_state_size(brasa_context* context, uint64_t* bytes);

/* Saves the state as the commands recorded so far leave it, into the start of a buffer of `bytes`. Part is written
 * at once and the rest by the commands, so it is whole when the device has finished them. */
BRASA_API brasa_result brasa_cmd_save_state(brasa_context* context, VkCommandBuffer commands, VkBuffer buffer,
                                            void* mapped, uint64_t bytes);

/* Puts a saved state in place of the context's own. The context must hold the same gases, liquids, emitters, colliders,
 * forces and meshes in the same slots, which creating them in the same order gives, with their defs as they were then.
 * If the state does not fit them, the call fails and names the part. The buffer must stay as it is until the device has
 * finished the commands. */
BRASA_API brasa_result brasa_cmd_restore_state(brasa_context* context, VkCommandBuffer commands, VkBuffer buffer,
                                               const void* mapped, uint64_t bytes);

#ifdef __cplusplus
}
#endif
#endif
