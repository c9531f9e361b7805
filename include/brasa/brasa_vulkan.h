/* Brasa on a host's Vulkan device. The library records into the host's command buffers. It never submits, waits or
 * reads a clock, and it allocates only when an object is created, or is set to need more: another shape, target or
 * advection, or more pressure cycles.
 *
 * Submit the command buffers to one queue, once each, in the order in which they were recorded. Each brasa_cmd_* goes
 * outside any render pass. It starts and ends with a memory barrier against compute and transfer work, and leaves the
 * compute pipeline, descriptor set 0 and the push constants changed. Images stay in VK_IMAGE_LAYOUT_GENERAL. */
#ifndef BRASA_BRASA_VULKAN_H
#define BRASA_BRASA_VULKAN_H

#include <vulkan/vulkan_core.h>

#include "brasa.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The device needs Vulkan 1.2, a compute queue, and this extension enabled. */
#define BRASA_DEVICE_EXTENSION "VK_KHR_push_descriptor"

/* Optional features. Name those that were enabled on the device, and the library takes a faster path. */
typedef enum brasa_device_feature {
    BRASA_FEATURE_SAMPLER_FILTER_MINMAX = 1 /* VkPhysicalDeviceVulkan12Features::samplerFilterMinmax */
} brasa_device_feature;

typedef enum brasa_context_flag {
    BRASA_CONTEXT_NO_RENDERER = 1 /* only simulate: the host draws the fields itself, or not at all */
} brasa_context_flag;

/* Called while recording, before each pass, so that the host can write a timestamp or a label. `pass` lives as long
 * as the library, and a name may come more than once in a step. */
typedef void (*brasa_pass_callback)(void* user, VkCommandBuffer commands, const char* pass);

/* Start from zeros. */
typedef struct brasa_context_def {
    uint32_t struct_size;
    uint32_t features; /* brasa_device_feature bits */
    PFN_vkGetInstanceProcAddr get_instance_proc_addr;
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    VkPipelineCache pipeline_cache; /* optional */
    brasa_pass_callback on_pass;    /* optional */
    void* user;
    uint32_t flags; /* brasa_context_flag bits */
} brasa_context_def;

BRASA_API brasa_result brasa_create_context(const brasa_context_def* def, brasa_context** context);

/* Frees everything made in the context. The device must have finished its commands. Null is ignored. */
BRASA_API void brasa_destroy_context(brasa_context* context);

/* Advances every gas by `interval` seconds, from 0 to 60, in equal steps no longer than the world's `max_step`.
 * An interval of 0 records nothing, and puts moved objects in their new places with no trail or push. */
BRASA_API brasa_result brasa_cmd_step(brasa_context* context, VkCommandBuffer commands, float interval);

/* What a cell's byte in `brasa_gas_fields::cells` means. Its six low bits are its open faces, in the order of
 * brasa_wall. A face is closed by a wall or a solid. */
#define BRASA_CELL_FLUID 64u /* pressure is solved here; an open face to any other cell leads to open air */

/* An entry of `brasa_gas_fields::bricks`. */
typedef struct brasa_brick {
    int32_t first_voxel[3]; /* on the velocity lattice, counted from `offset` */
    uint32_t gas;           /* its owner's `gas_index`, or 0xffffffff while it is free */
} brasa_brick;

/* A gas's own storage, as the commands recorded so far leave it. Ask again after each step: the images take turns.
 * Both are 3D, VK_FORMAT_R16G16B16A16_SFLOAT, with sampled and transfer usage; the buffers have storage and transfer
 * usage. Voxel v of the velocity lattice has its low corner at origin + (offset + v) * voxel_size.
 *
 * Dense: texel t is voxel t. Bricks: brick b has the tile (b % x, b / x % y, b / (x * y)) of an atlas of `atlas`
 * tiles. A tile is BRASA_BRICK_SIDE voxels wide, times `detail` for scalars, plus a border of one on each side:
 * tile t has its first voxel at texel t * (width + 2) + 2. */
typedef struct brasa_gas_fields {
    uint32_t struct_size; /* set by the caller */
    int32_t storage;      /* brasa_storage */
    int32_t detail;
    float voxel_size;
    double origin[3];
    int32_t offset[3];
    int32_t box_min[3], box_end[3]; /* the voxels that are simulated; very wide where there is no box */

    VkImage velocity; /* m/s through each voxel's -x, -y and -z faces */
    VkImageView velocity_view;
    VkImage scalars; /* thousands of kelvin above ambient, fuel, smoke, flame */
    VkImageView scalars_view;

    uint32_t atlas[3];
    uint32_t gas_index;
    uint32_t brick_count;
    VkBuffer bricks; /* brick_count of brasa_brick; a dense box has them too */
    VkBuffer cells;  /* 4096 bytes a brick; voxel (x, y, z) of a brick is byte z + 16 * x + 256 * y */
} brasa_gas_fields;

BRASA_API brasa_result brasa_get_gas_fields(brasa_context* context, brasa_gas gas, brasa_gas_fields* fields);

#ifdef __cplusplus
}
#endif
#endif
