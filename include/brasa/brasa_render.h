/* Brasa's renderer: draws every gas and volume of a context into a host's image, or lights them for the host's own
 * shaders (trace.glsl). brasa_vulkan.h has the rules for command buffers. A context made with
 * BRASA_CONTEXT_NO_RENDERER holds none of the renderer's memory, and refuses the calls that need it. */
#ifndef BRASA_BRASA_RENDER_H
#define BRASA_BRASA_RENDER_H

#include "brasa_vulkan.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Another `shadow_resolution` or `filter` may allocate and compile; the rest can change in every frame. */
BRASA_API brasa_result brasa_set_renderer(brasa_context* context, const brasa_renderer_def* def);

BRASA_API brasa_result brasa_create_light(brasa_context* context, const brasa_light_def* def, brasa_light* light);
BRASA_API brasa_result brasa_set_light(brasa_context* context, brasa_light light, const brasa_light_def* def);
BRASA_API brasa_result brasa_destroy_light(brasa_context* context, brasa_light light);

/* ---- Volumes: voxels that the host supplies ---- */

#define BRASA_TILE_SIDE 16
#define BRASA_TILE_VOXELS 4096
#define BRASA_MAX_TILE_INDEX 65536

/* Sparse voxels, in tiles of 16^3. Voxel (x, y, z) of tile t is float 4096 * t + x + 16 * y + 256 * z of a field, and
 * a null field is all zeros. Values are finite, and 0 or more. Start from zeros. */
typedef struct brasa_voxels {
    uint32_t struct_size;
    uint32_t tile_count;
    const int32_t* tiles; /* x, y and z of each tile, counted in tiles; all different, within BRASA_MAX_TILE_INDEX */
    const float* smoke;   /* density */
    const float* heat;    /* 1 is the def's `temperature` */
    const float* flame;   /* how much glows; 1 is a full flame. In a liquid, how much is foam */
    /* Voxel (i, j, k) fills the unit cube from that point, which lies at origin + i * axes[0] + j * axes[1] +
     * k * axes[2] in the volume's own space. */
    float axes[3][3];
    float origin[3];
} brasa_voxels;

/* A new volume is empty. Giving it voxels copies them and allocates; the old ones go as a destroyed volume's do.
 * Changing whether it is `liquid` may compile. */
BRASA_API brasa_result brasa_create_volume(brasa_context* context, const brasa_volume_def* def, brasa_volume* volume);
BRASA_API brasa_result brasa_set_volume(brasa_context* context, brasa_volume volume, const brasa_volume_def* def);
BRASA_API brasa_result brasa_set_volume_voxels(brasa_context* context, brasa_volume volume, const brasa_voxels* voxels);
BRASA_API brasa_result brasa_destroy_volume(brasa_context* context, brasa_volume volume);

/* ---- Drawing ---- */

typedef enum brasa_depth_kind {
    BRASA_DEPTH_DISTANCE = 0, /* metres along each pixel's ray */
    BRASA_DEPTH_STANDARD = 1, /* a depth buffer: 0 at the near plane, 1 at the far one */
    BRASA_DEPTH_REVERSED = 2  /* 1 at the near plane, 0 at the far one */
} brasa_depth_kind;

/* Where to draw. Start from zeros. The picture is the top left `width` x `height` pixels of each image, which may be
 * larger, and its first row is its top. Images are in VK_IMAGE_LAYOUT_GENERAL, unless `depth_layout` says otherwise,
 * and are left so. No view is kept after the call. The host's own barriers must take its attachments to the compute
 * stage, and back. */
typedef struct brasa_render_target {
    uint32_t struct_size;
    uint32_t width, height;
    uint32_t frame;     /* varies the rays' jitter; keep it still for a pattern that does not crawl */
    VkImageView colour; /* VK_FORMAT_R16G16B16A16_SFLOAT with storage usage: linear HDR light, premultiplied */

    /* Optional. What lies behind the gas: any float format, with sampled usage. Heat haze bends it. If it is `colour`
     * itself, the gas is laid over that in place, with no haze. With none, alpha is the gas's opacity. */
    VkImageView background;

    /* Optional, with sampled usage: VK_FORMAT_R32_SFLOAT, or the depth aspect of a depth image. */
    VkImageView depth;
    int32_t depth_kind;         /* brasa_depth_kind */
    VkImageLayout depth_layout; /* 0 means general */

    /* Metres along the view. Nothing before the near plane is drawn, with or without `depth`; without perspective it
     * may lie behind the camera. The far plane is for a depth buffer, and in perspective 0 means infinitely far. */
    float near_plane;
    float far_plane;

    float pixel_offset[2]; /* moves every ray right and down from its pixel's centre: jitter, or a lens shift */

    /* Optional. Like `colour`, with sampled usage too, and at least half its size, rounded up. Rays are then marched
     * into it at half resolution, and enlarged with regard to depth. */
    VkImageView half_colour;

    /* Optional, VK_FORMAT_R32_SFLOAT with storage usage: how much of each pixel is gas, from 0 to 1, for a temporal
     * upscaler's reactive mask. */
    VkImageView reactive;

    /* Optional. Draws only these rows, just as they are in the whole picture, so that a large one can be spread over
     * several submits. A count of 0 goes to the bottom. `background` and `depth` must be whole. */
    uint32_t first_row, row_count;
} brasa_render_target;

/* Lights every gas and volume as it now is, for an eye at the camera's position, and fills brasa_trace_resources.
 * It records nothing if nothing has changed since it last ran. */
BRASA_API brasa_result brasa_cmd_light(brasa_context* context, VkCommandBuffer commands,
                                       const brasa_camera_def* camera);

/* Does brasa_cmd_light(), and draws. */
BRASA_API brasa_result brasa_cmd_render(brasa_context* context, VkCommandBuffer commands,
                                        const brasa_camera_def* camera, const brasa_render_target* target);

/* ---- For the host's shaders ---- */

/* A part of a fire, as a ball of light. A surface that faces it from r metres receives intensity / (r^2 + radius^2),
 * and shows that times its albedo over pi. An unused one has no intensity. */
typedef struct brasa_fire_light {
    float position[3];
    float radius;
    float intensity[3];
    uint32_t spare;
} brasa_fire_light;

#define BRASA_MAX_FIRE_LIGHTS 32 /* for each gas or volume */

/* What trace.glsl reads, in the order of its bindings. They are valid after brasa_cmd_light(), in the general layout.
 * Ask in every frame: they are replaced when gases or voxels come and go, and with `shadow_resolution`. */
typedef struct brasa_trace_resources {
    uint32_t struct_size; /* set by the caller */
    /* Storage buffers. `scene` has transfer usage too, and starts with a uint32_t count and, from byte 16, that many
     * brasa_fire_light. */
    VkBuffer scene, tiles;
    VkImageView fields, light, shadow; /* 3D, for combined image samplers */
    VkSampler sampler;
    uint32_t liquid_count; /* with none, a shader can leave out the functions for liquids */
} brasa_trace_resources;

BRASA_API brasa_result brasa_get_trace_resources(brasa_context* context, brasa_trace_resources* resources);

/* A box of the world, as a 3D image that a host's materials can sample. Start from zeros. */
typedef struct brasa_light_volume {
    uint32_t struct_size;
    uint32_t size[3];  /* the image's, in texels */
    VkImageView image; /* VK_FORMAT_R16G16B16A16_SFLOAT with storage usage, in the general layout */
    float low[3], high[3];
} brasa_light_volume;

/* After brasa_cmd_light(). RGB becomes what a white surface that faces the fires shows by their light, through any
 * smoke between. Alpha becomes the smoke's shadow: the share of the first light, other than ambient, that gets there.
 */
BRASA_API brasa_result brasa_cmd_fill_light_volume(brasa_context* context, VkCommandBuffer commands,
                                                   const brasa_light_volume* volume);

#ifdef __cplusplus
}
#endif
#endif
