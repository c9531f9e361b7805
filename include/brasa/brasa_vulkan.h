/* Brasa on a host's Vulkan device. The library records into the host's command buffers. It never submits, waits or
 * reads a clock. It allocates, on the host or the device, only when an object is created or destroyed, or is set to
 * need more: another shape, target or advection, or more pressure cycles. A tool can lift these limits with `on_wait`.
 *
 * Submit the command buffers to one queue, once each, in the order in which they were recorded. Each brasa_cmd_* goes
 * outside any render pass. It starts and ends with a memory barrier against compute and transfer work and the context's
 * `reader_stages`, and leaves the compute pipeline, descriptor set 0 and the push constants changed. Images stay in
 * VK_IMAGE_LAYOUT_GENERAL.
 *
 * Once the device is lost, calls that create things may return BRASA_ERROR_DEVICE, and readings mean nothing. Objects
 * and the context can still be destroyed. */
#ifndef BRASA_BRASA_VULKAN_H
#define BRASA_BRASA_VULKAN_H

#include <vulkan/vulkan_core.h>

#include "brasa.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Before the device exists ---- */

/* The device needs Vulkan 1.2, a compute queue, and this extension enabled. It needs no feature. */
#define BRASA_DEVICE_EXTENSION "VK_KHR_push_descriptor"

/* Optional. Name in the context's def those that were enabled, and the library uses them. */
typedef enum brasa_device_feature {
    BRASA_FEATURE_SAMPLER_FILTER_MINMAX = 1, /* VkPhysicalDeviceVulkan12Features::samplerFilterMinmax: faster steps */
    BRASA_FEATURE_DEBUG_UTILS = 2 /* the instance's VK_EXT_debug_utils: named resources and labelled passes */
} brasa_device_feature;

typedef struct brasa_device_needs {
    uint32_t struct_size;     /* set by the caller */
    uint32_t api_version;     /* the least for VkApplicationInfo, and for the device */
    VkQueueFlags queue_flags; /* of the queue that gets the library's commands */
    uint32_t extension_count;
    const char* const* extensions; /* to enable on the device; they live as long as the library */
    uint32_t features;             /* the brasa_device_feature bits that are worth enabling on the device */
} brasa_device_needs;

/* Says how to create a device on `physical_device`, or fails with BRASA_ERROR_DEVICE and names what that lacks. With no
 * physical device, it needs no loader or instance either, and lists every feature that the library can use. */
BRASA_API brasa_result brasa_get_device_needs(PFN_vkGetInstanceProcAddr get_instance_proc_addr, VkInstance instance,
                                              VkPhysicalDevice physical_device, brasa_device_needs* needs);

/* ---- The context ----
 * Callbacks run inside the library's calls, on the caller's thread, and must not use the context. */

typedef enum brasa_context_flag {
    BRASA_CONTEXT_NO_RENDERER = 1 /* only simulate: the host draws the fields itself, or not at all */
} brasa_context_flag;

/* Called while recording, before each pass, so that the host can write a timestamp. `pass` lives as long as the
 * library, and a name may come more than once in a step. */
typedef void (*brasa_pass_callback)(void* user, VkCommandBuffer commands, const char* pass);

typedef enum brasa_severity {
    BRASA_SEVERITY_WARNING = 0, /* the library went on, with less than it was asked for */
    BRASA_SEVERITY_ERROR = 1    /* a call is failing; this is its brasa_last_error() */
} brasa_severity;

/* `message` is UTF-8, and lasts until the callback returns. */
typedef void (*brasa_message_callback)(void* user, brasa_severity severity, const char* message);

/* Ends `commands`, submits it, waits until the device has finished it, and begins it again. */
typedef VkResult (*brasa_wait_callback)(void* user, VkCommandBuffer commands);

/* brasa_memory_report describes them. */
typedef enum brasa_memory_kind {
    BRASA_MEMORY_PERSISTENT = 0,
    BRASA_MEMORY_SCRATCH = 1,
    BRASA_MEMORY_RENDERER = 2
} brasa_memory_kind;

/* Memory for one buffer, or one image with optimal tiling. The library does the binding. */
typedef struct brasa_memory_request {
    VkMemoryRequirements requirements;
    VkMemoryPropertyFlags properties; /* all needed: device-local, or host-visible and coherent for what is read back */
    int32_t kind;                     /* brasa_memory_kind */
    VkBuffer buffer;                  /* one of these two */
    VkImage image;
    const char* name; /* lives as long as the library */
} brasa_memory_request;

typedef struct brasa_memory {
    VkDeviceMemory memory;
    VkDeviceSize offset;
    void* mapped; /* the address of `offset`, if host-visible memory was asked for; it stays mapped until it is freed */
    void* tag;    /* the host's own, such as its allocator's handle */
} brasa_memory;

/* An error from the first fails the library's call. The second gets back what the first filled in, after the buffer or
 * image has been destroyed. */
typedef VkResult (*brasa_allocate_callback)(void* user, const brasa_memory_request* request, brasa_memory* memory);
typedef void (*brasa_free_callback)(void* user, const brasa_memory* memory);

#define BRASA_MAX_FRAMES_IN_FLIGHT 16

/* Start from zeros. Only the size, the loader and the three handles after it are required. The handles and `user` must
 * outlive the context. */
typedef struct brasa_context_def {
    uint32_t struct_size;
    uint32_t features; /* brasa_device_feature bits */
    PFN_vkGetInstanceProcAddr get_instance_proc_addr;
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    VkPipelineCache pipeline_cache;
    brasa_pass_callback on_pass;
    void* user;     /* for every brasa_*_callback */
    uint32_t flags; /* brasa_context_flag bits */

    /* With N, the host promises that when it calls brasa_begin_frame() for frame F, the device has finished frame
     * F - N. Objects may then be created, changed and destroyed at any time, and their memory is freed N frames later.
     * With 0, it promises that no recorded command is unfinished when it begins a frame or makes a call that
     * allocates or destroys; memory is freed at once. */
    uint32_t frames_in_flight;

    /* Bytes of device memory that the context never exceeds; 0 for no cap. A call that needs more fails with
     * BRASA_ERROR_LIMIT. A new pool of bricks takes at most half of what is left, whatever `brick_budget` allows. */
    uint64_t memory_budget;

    /* Both or neither. Without them, each buffer and image gets its own vkAllocateMemory(). */
    brasa_allocate_callback on_allocate;
    brasa_free_callback on_free;

    /* For every Vulkan object that the library creates. Its own bookkeeping uses C++'s operator new. */
    const VkAllocationCallbacks* allocation_callbacks;

    brasa_message_callback on_message;

    /* The stages beside compute in which the host's shaders read the library's images and buffers, such as
     * VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT. The library's barriers then cover those reads, before and after, and the
     * host needs none of its own. The queue must support them. */
    VkPipelineStageFlags reader_stages;

    /* For a tool that can afford to wait, as a game cannot. Steps then call this between substeps, and so know what the
     * next one needs: pools of bricks and liquids' particles grow beyond their budgets while memory lasts, and substeps
     * follow the flow with no delay. If the callback fails, so does the step, and the context can only be destroyed. */
    brasa_wait_callback on_wait;
} brasa_context_def;

BRASA_API brasa_result brasa_create_context(const brasa_context_def* def, brasa_context** context);

/* Frees everything made in the context, at once. The device must have finished its commands. Null is ignored. */
BRASA_API void brasa_destroy_context(brasa_context* context);

/* ---- A frame ---- */

/* Call it before a frame's other calls, after waiting as `frames_in_flight` promises. It frees what the finished frame
 * was the last to use, and delivers that frame's readings: those of probes, and the speeds that decide substeps. A host
 * with no frames in flight can skip it, and substeps then follow only what emitters, colliders, forces and wind do. */
BRASA_API brasa_result brasa_begin_frame(brasa_context* context);

/* Says that what has been recorded into `commands` will never be submitted. Call it before recording anything else.
 * What those commands uploaded is sent again, and effects whose first step they held start again. Other effects lose
 * those steps, with whatever fired once in them, and a dense box that moved in them takes its gas along. Untold, the
 * library does the same once that frame should have finished, but commands in between may use images that were never
 * readied. */
BRASA_API brasa_result brasa_discard_commands(brasa_context* context, VkCommandBuffer commands);

/* Advances every gas that is not paused by `interval` seconds, from 0 to 60, in equal steps no longer than the world's
 * `max_step`. A gas or liquid that is too fast for such a step cuts it into substeps, up to `max_substeps`. An interval
 * of 0 records nothing, and puts moved objects in their new places with no trail or push. */
BRASA_API brasa_result brasa_cmd_step(brasa_context* context, VkCommandBuffer commands, float interval);

/* Advances one effect alone by `seconds`, from 0 to 60, even if it is paused, so that it appears already burning. It
 * costs a step of that gas for each `max_step`, and may be spread over several frames. Nothing moves meanwhile, and the
 * effect's own objects stand where they are set to be. Emitters and forces with no target act if they are on now, and
 * grow no older; such an emitter does not fire `once` here. */
BRASA_API brasa_result brasa_cmd_warm_up(brasa_context* context, VkCommandBuffer commands, brasa_gas gas,
                                         float seconds);

/* Measures every enabled probe, in the gas as the commands recorded so far leave it. The readings are delivered
 * `frames_in_flight` frames later, or in the next frame if that is 0. A frame's last call counts. */
BRASA_API brasa_result brasa_cmd_probe(brasa_context* context, VkCommandBuffer commands);

/* ---- For the host's shaders ---- */

/* What sample.glsl reads, in the order of its bindings. Gases in bricks with the same `detail` share all of it but
 * `gas_index`; a dense box has its own. */
typedef struct brasa_sample_resources {
    uint32_t struct_size;          /* set by the caller */
    uint32_t gas_index;            /* the `gas` that the shader's functions take */
    VkBuffer map;                  /* a storage buffer, to be bound whole */
    VkImageView scalars, velocity; /* 3D, for combined image samplers, in the general layout */
    VkSampler sampler;
} brasa_sample_resources;

/* Readies a gas for sample.glsl, as the commands recorded so far leave it. The resources serve until the next step,
 * warm-up or reset, and the images take turns, so ask in every frame. Only the first call after a change records
 * anything. Compute shaders and the context's `reader_stages` need no barrier. Any other stage needs a memory barrier
 * from compute shader writes before it reads, and an execution barrier to the compute and transfer stages after. */
BRASA_API brasa_result brasa_cmd_share_gas(brasa_context* context, VkCommandBuffer commands, brasa_gas gas,
                                           brasa_sample_resources* resources);

/* ---- Raw storage, for read-back ---- */

/* What a cell's byte in `brasa_gas_fields::cells` means. Its six low bits are its open faces, in the order of
 * brasa_wall. A face is closed by a wall or a solid. */
#define BRASA_CELL_FLUID 64u /* pressure is solved here; an open face to any other cell leads to open air */

/* An entry of `brasa_gas_fields::bricks`. */
typedef struct brasa_brick {
    int32_t first_voxel[3]; /* on the velocity lattice, counted from `offset` */
    uint32_t gas;           /* its owner's `gas_index`, or 0xffffffff while it is free */
} brasa_brick;

/* A gas's own storage, as the commands recorded so far leave it. Ask again after each step: the images take turns.
 * It has none before its first step, or after a reset.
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
    VkImage scalars; /* thousands of kelvin above ambient, fuel, smoke, flame; docs/liquids.md has a liquid's */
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
