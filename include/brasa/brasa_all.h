/* Every header of libbrasa. Those for Vulkan come only where Vulkan's own are found, and BRASA_NO_VULKAN is not
 * defined. */
#ifndef BRASA_BRASA_ALL_H
#define BRASA_BRASA_ALL_H

#include "brasa_backend.h"
#include "brasa_draw.h"
#include "brasa_level.h"
#include "brasa_particles.h"
#include "brasa_space.h"

#if !defined(BRASA_NO_VULKAN) && defined(__has_include)
#if __has_include(<vulkan/vulkan_core.h>)
#include "brasa_render.h"
#include "brasa_state.h"
#endif
#endif

#endif
