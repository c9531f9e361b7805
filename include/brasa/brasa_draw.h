/* Brasa's renderer, on any back end: draws every gas and volume of a context into a host's image, or lights them for
 * the host's own shaders (trace.glsl). A context made with BRASA_CONTEXT_NO_RENDERER holds none of the renderer's
 * memory, and refuses the calls that need it. */
#ifndef BRASA_BRASA_DRAW_H
#define BRASA_BRASA_DRAW_H

#include "brasa.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Another `quality`, `shadow_resolution` or `filter` may allocate and compile; the rest can change in every frame. */
BRASA_API brasa_result brasa_set_renderer(brasa_context* context, const brasa_renderer_def* def);

BRASA_API brasa_result brasa_create_light(brasa_context* context, const brasa_light_def* def, brasa_light* light);
BRASA_API brasa_result brasa_set_light(brasa_context* context, brasa_light light, const brasa_light_def* def);
BRASA_API brasa_result brasa_destroy_light(brasa_context* context, brasa_light light);

/* An equirectangular picture of all that surrounds the scene. Its top is +Y of Brasa's world, its middle +X, and +Z is
 * a quarter of its width to the right of that. Start from zeros. */
typedef struct brasa_environment_map {
    uint32_t struct_size;
    uint32_t width, height; /* 1 to 16384. More than 512 x 256 only takes longer */
    int32_t omits_sun;      /* leaves the picture's sun out, for a host that has a directional light for it */
    const float* texels;    /* linear red, green and blue, row by row from the top; finite, and negatives count as 0 */
} brasa_environment_map;

/* Gives a light the picture that it shines with while its type is BRASA_LIGHT_ENVIRONMENT. With none, or after null, it
 * is an ambient light. The texels are summed up during the call and are not kept. It neither allocates nor compiles. */
BRASA_API brasa_result brasa_set_environment_map(brasa_context* context, brasa_light light,
                                                 const brasa_environment_map* map);

/* Motion blur: gases are drawn as their mean between two times, in seconds from now, as their velocity carries them.
 * Both are 0 at first, and are within 10 s. Liquids and volumes stay sharp. Flames need several short shutters, each
 * drawn and then averaged, since a mean of heat does not give the mean of its light. The first blur may compile. */
BRASA_API brasa_result brasa_set_shutter(brasa_context* context, float opens, float closes);

/* The host's fog, which dims the gas by its distance. Its density at a height h in Brasa's world is
 * density * exp(-falloff * (h - height)). The background is taken to be fogged already. Start from zeros. */
typedef struct brasa_fog {
    uint32_t struct_size;
    float colour[3]; /* what endless fog shows */
    float density;   /* optical depth in a metre */
    float height;    /* m */
    float falloff;   /* 1/m; 0 for even fog */
} brasa_fog;

/* Null means none. Going from none to some may compile. */
BRASA_API brasa_result brasa_set_fog(brasa_context* context, const brasa_fog* fog);

#define BRASA_MAX_SHADOW_CASCADES 4

/* The host's shadow map for one of the lights, so that walls and trees shade the smoke. Start from zeros. */
typedef struct brasa_shadow_map {
    uint32_t struct_size;
    uint32_t cascade_count; /* 1 or more, finest first. The first that holds a place decides; beyond all, it is lit */
    brasa_light light;
    brasa_resource image; /* 2D, for sampling: a depth image, or R32F. Cascades lie side by side in it */
    uint32_t layout;      /* as a draw's `depth_layout` */
    int32_t reversed;     /* whether depth falls away from the light */

    /* For each cascade: the matrix from the host's space to the image's u and v, its depth, and the w that divides
     * those; and the least u and v of its part of the image, then the greatest. A part of all zeros is the whole image.
     */
    float to_image[BRASA_MAX_SHADOW_CASCADES][16];
    float part[BRASA_MAX_SHADOW_CASCADES][4];
} brasa_shadow_map;

/* Null means none. Call it whenever the image's texels change, and before the image is destroyed: lighting reads it
 * until the next call. Going from none to one may compile. */
BRASA_API brasa_result brasa_set_shadow_map(brasa_context* context, const brasa_shadow_map* map);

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
    /* Red, green and blue for each voxel, from 0 to 1, in place of the def's `smoke_colour`. A liquid ignores it. */
    const float* colour;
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

typedef enum brasa_view_flag {
    BRASA_VIEW_TOP_ROW_FIRST = 1,        /* an image's first row is at y = +1 in clip space, as in Direct3D and Metal */
    BRASA_VIEW_DEPTH_FROM_MINUS_ONE = 2, /* clip space's depth runs from -1 to 1, as in OpenGL by default */
    BRASA_VIEW_REVERSED_DEPTH = 4, /* the near plane has depth 1. Only an orthographic projection needs this said */
    BRASA_VIEW_OWN_LIGHT = 8, /* light the smoke again for this eye, even if the frame's earlier view has done it */
    BRASA_VIEW_UNLIT = 16     /* smoke scatters no light, not even the fire's, so only emission shows. It lights anew */
} brasa_view_flag;

/* From where to draw. Start from zeros, and give either the matrices or `camera`. */
typedef struct brasa_view {
    uint32_t struct_size;
    uint32_t flags; /* brasa_view_flag bits */

    /* The host's own, column by column, for vectors on the right: clip = projection * view * world. Matrices for row
     * vectors, stored row by row, are the same floats. The projection may be orthographic, off-axis, jittered, reversed
     * or infinite, but its near plane must not be oblique. Nothing before that plane is drawn, and the target's `depth`
     * is a depth buffer that these matrices filled. */
    float view[16], projection[16];
    double origin[3]; /* subtracted from the host's space before `view`, for a host that draws relative to its camera */

    /* For `motion`: those of the frame before, from this frame's `origin` and with this frame's jitter; all zeros if
     * the camera has not moved. And the seconds since. */
    float previous_view[16], previous_projection[16];
    float seconds;

    /* The rest is for a host with no matrices, and is in Brasa's world. An image's first row is then its top. */
    const brasa_camera_def* camera;
    int32_t depth_kind; /* brasa_depth_kind */

    /* Along the view. Nothing before the near plane is drawn; without perspective it may lie behind the camera. The far
     * plane is for a depth buffer, and in perspective 0 means infinitely far. */
    float near_plane, far_plane;

    float pixel_offset[2]; /* moves every ray right and down from its pixel's centre: jitter, or a lens shift */
} brasa_view;

/* Where to draw. Start from zeros. Only the size, `width`, `height` and `colour` are required. The images are 2D, and
 * none is kept after the call. */
typedef struct brasa_draw_target {
    uint32_t struct_size;
    uint32_t frame; /* varies the rays' jitter; keep it still for a pattern that does not crawl */

    /* The viewport: the picture's first column and row in each image but `half_colour`, and its size. */
    uint32_t x, y, width, height;

    brasa_resource colour; /* RGBA16F, for storage: linear HDR light, premultiplied */

    /* What lies behind the gas, in any float format, for sampling. Heat haze bends it. If it is `colour` itself, the
     * gas is laid over that in place, with no haze. With none, alpha is the gas's opacity. */
    brasa_resource background;

    brasa_resource depth; /* for sampling: a depth image, or R32F */

    /* Like `colour`, for sampling too, and at least half the viewport's size, rounded up. Rays are then marched into it
     * at half resolution, and enlarged with regard to depth. */
    brasa_resource half_colour;

    /* R32F, for storage: how much of each pixel is gas, from 0 to 1, for a temporal upscaler's reactive mask. */
    brasa_resource reactive;

    /* These two need BRASA_CONTEXT_GAS_DEPTH. The first is R32F, for sampling and storage, and holds what `depth`
     * would: the mean depth of what is seen of the gas, and where that is under 2%, `depth` itself or the far plane. */
    brasa_resource gas_depth;

    /* RGBA16F, for storage; it needs `gas_depth` and matrices. Where alpha is 1, there is gas, and x and y lead to
     * where that was in the frame before, in shares of the viewport along its columns and rows. Elsewhere alpha is 0.
     */
    brasa_resource motion;

    uint32_t depth_layout; /* for the back end. On Vulkan it is a VkImageLayout, and 0 means general */

    /* Draws only these rows of the viewport, just as they are in the whole picture, so that a large one can be spread
     * over several submits. A count of 0 goes to the last. `background` and `depth` must be whole. */
    uint32_t first_row, row_count;
} brasa_draw_target;

/* Lights every gas and volume as it now is, for an eye at the camera's position, and fills what trace.glsl reads.
 * It records nothing if nothing has changed since it last ran. */
BRASA_API brasa_result brasa_cmd_light(brasa_context* context, brasa_commands commands, const brasa_camera_def* camera);

/* Does brasa_cmd_light(), and draws. Views with matrices share their lighting until the next brasa_begin_frame() or
 * change, so a second eye or a second player costs only its rays. Smoke then scatters toward the first view's eye.
 * Sleeping gases that are far out of the view are left out of the lighting, but for their fire lights. */
BRASA_API brasa_result brasa_cmd_draw(brasa_context* context, brasa_commands commands, const brasa_view* view,
                                      const brasa_draw_target* target);

/* ---- For the host's shaders ----
 * Their images are 3D, and want a linear sampler that clamps to the edge. */

/* What sample.glsl reads, in the order of its bindings. Gases in bricks with the same `detail` share all of it but
 * `gas_index`; a dense box has its own. */
typedef struct brasa_shared_fields {
    uint32_t struct_size; /* set by the caller */
    uint32_t gas_index;   /* the `gas` that the shader's functions take */
    brasa_resource map;   /* a storage buffer */
    brasa_resource scalars, velocity;
} brasa_shared_fields;

/* Readies a gas for sample.glsl, as the commands recorded so far leave it. The resources serve until the next step,
 * warm-up or reset, and the images take turns, so ask in every frame. Only the first call after a change records
 * anything. It needs no renderer. */
BRASA_API brasa_result brasa_cmd_share_fields(brasa_context* context, brasa_commands commands, brasa_gas gas,
                                              brasa_shared_fields* fields);

/* A part of a fire, as a ball of light. A surface that faces it from r metres receives intensity / (r^2 + radius^2),
 * and shows that times its albedo over pi. An unused one has no intensity. */
typedef struct brasa_fire_light {
    float position[3];
    float radius;
    float intensity[3];
    uint32_t spare;
} brasa_fire_light;

#define BRASA_MAX_FIRE_LIGHTS 32 /* for each gas or volume */

/* What trace.glsl reads, in the order of its bindings. They are valid after brasa_cmd_light(). Ask in every frame: they
 * are replaced when gases, bricks or voxels come and go, and with `shadow_resolution`. */
typedef struct brasa_lit_scene {
    uint32_t struct_size;  /* set by the caller */
    uint32_t liquid_count; /* with none, a shader can leave out the functions for liquids */
    /* Storage buffers. `scene` starts with a uint32_t count and, from byte 16, that many brasa_fire_light. */
    brasa_resource scene, tiles;
    brasa_resource fields, light, shadow;
} brasa_lit_scene;

BRASA_API brasa_result brasa_get_lit_scene(brasa_context* context, brasa_lit_scene* scene);

/* A box of the world, as a 3D image that a host's materials can sample. Start from zeros. */
typedef struct brasa_light_grid {
    uint32_t struct_size;
    uint32_t size[3];     /* the image's, in texels */
    brasa_resource image; /* RGBA16F, for storage */
    float low[3], high[3];
} brasa_light_grid;

/* After brasa_cmd_light(). RGB becomes what a white surface that faces the fires shows by their light, through any
 * smoke between. Alpha becomes the smoke's shadow: the share of the first light, other than ambient, that gets there.
 */
BRASA_API brasa_result brasa_cmd_fill_light_grid(brasa_context* context, brasa_commands commands,
                                                 const brasa_light_grid* grid);

#ifdef __cplusplus
}
#endif
#endif
