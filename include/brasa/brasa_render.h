/* Drawing with Vulkan's own types. brasa_draw.h has the lights and volumes, and draws from a host's matrices too.
 * brasa_vulkan.h has the rules for command buffers. */
#ifndef BRASA_BRASA_RENDER_H
#define BRASA_BRASA_RENDER_H

#include "brasa_draw.h"
#include "brasa_vulkan.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Start from zeros. The fields are those of brasa_draw_target and brasa_view. Images are in VK_IMAGE_LAYOUT_GENERAL,
 * unless `depth_layout` says otherwise, and are left so. No view is kept after the call. The host's own barriers must
 * take its attachments to the compute stage, and back. */
typedef struct brasa_render_target {
    uint32_t struct_size;
    uint32_t width, height;
    uint32_t frame;
    VkImageView colour;     /* VK_FORMAT_R16G16B16A16_SFLOAT with storage usage */
    VkImageView background; /* with sampled usage */
    VkImageView depth;      /* with sampled usage: VK_FORMAT_R32_SFLOAT, or the depth aspect of a depth image */
    int32_t depth_kind;
    VkImageLayout depth_layout; /* 0 means general */
    float near_plane;
    float far_plane;
    float pixel_offset[2];
    VkImageView half_colour; /* like `colour`, with sampled usage too */
    VkImageView reactive;    /* VK_FORMAT_R32_SFLOAT with storage usage */
    uint32_t first_row, row_count;
} brasa_render_target;

/* As brasa_cmd_draw(), from a camera def. */
BRASA_API brasa_result brasa_cmd_render(brasa_context* context, VkCommandBuffer commands,
                                        const brasa_camera_def* camera, const brasa_render_target* target);

/* ---- For the host's shaders ---- */

/* As brasa_lit_scene. The images are in the general layout, and `scene` has transfer usage too. */
typedef struct brasa_trace_resources {
    uint32_t struct_size; /* set by the caller */
    VkBuffer scene, tiles;
    VkImageView fields, light, shadow; /* 3D, for combined image samplers */
    VkSampler sampler;
    uint32_t liquid_count;
} brasa_trace_resources;

BRASA_API brasa_result brasa_get_trace_resources(brasa_context* context, brasa_trace_resources* resources);

/* As brasa_light_grid. */
typedef struct brasa_light_volume {
    uint32_t struct_size;
    uint32_t size[3];  /* the image's, in texels */
    VkImageView image; /* VK_FORMAT_R16G16B16A16_SFLOAT with storage usage, in the general layout */
    float low[3], high[3];
} brasa_light_volume;

BRASA_API brasa_result brasa_cmd_fill_light_volume(brasa_context* context, VkCommandBuffer commands,
                                                   const brasa_light_volume* volume);

#ifdef __cplusplus
}
#endif
#endif
