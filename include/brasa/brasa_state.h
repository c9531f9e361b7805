/* Saved states in a Vulkan host's own buffer. brasa_backend.h says what a state is.
 *
 * `buffer` needs both transfer usages and coherent host-visible memory, and `mapped` is the address of its first byte.
 */
#ifndef BRASA_BRASA_STATE_H
#define BRASA_BRASA_STATE_H

#include "brasa_vulkan.h"

#ifdef __cplusplus
extern "C" {
#endif

/* As brasa_cmd_save_state_to(). */
BRASA_API brasa_result brasa_cmd_save_state(brasa_context* context, VkCommandBuffer commands, VkBuffer buffer,
                                            void* mapped, uint64_t bytes);

/* As brasa_cmd_restore_state_from(). */
BRASA_API brasa_result brasa_cmd_restore_state(brasa_context* context, VkCommandBuffer commands, VkBuffer buffer,
                                               const void* mapped, uint64_t bytes);

#ifdef __cplusplus
}
#endif
#endif
