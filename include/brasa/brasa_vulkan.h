/* Brasa on a host's Vulkan device. The library records into the host's command buffers. It never submits, waits or
 * reads a clock. It allocates, on the host or the device, only when an object is created or destroyed or is set to
 * need more, and when a pool of bricks is resized. A tool can lift these limits with `on_wait`.
 *
 * Submit the command buffers to one queue, once each, in the order in which they were recorded. Each brasa_cmd_* goes
 * outside any render pass. It starts and ends with a memory barrier against compute and transfer work and the context's
 * `reader_stages`, and leaves the compute pipeline, descriptor set 0 and the push constants changed. Images stay in
 * VK_IMAGE_LAYOUT_GENERAL.
 *
 * As a brasa_commands, give the VkCommandBuffer. As a brasa_resource, an image is its VkImageView and a buffer its
 * VkBuffer.
 *
 * Once the device is lost, calls that create things may return BRASA_ERROR_DEVICE, and readings mean nothing. Objects
 * and the context can still be destroyed. */
#ifndef BRASA_BRASA_VULKAN_H
#define BRASA_BRASA_VULKAN_H

#include <vulkan/vulkan_core.h>

#include "brasa_backend.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Before the device exists ---- */

/* The device needs Vulkan 1.1 and a compute queue, and no feature. Enable this extension where it is offered. Without
 * it, the library takes descriptor sets from pools of its own, and needs brasa_begin_frame() to reuse them. */
#define BRASA_DEVICE_EXTENSION "VK_KHR_push_descriptor"

/* Optional. Name in the context's def those that were enabled, and the library uses them. */
typedef enum brasa_device_feature {
    BRASA_FEATURE_SAMPLER_FILTER_MINMAX = 1, /* VkPhysicalDeviceVulkan12Features::samplerFilterMinmax: faster steps */
    BRASA_FEATURE_DEBUG_UTILS = 2 /* the instance's VK_EXT_debug_utils: named resources and labelled passes */
} brasa_device_feature;

typedef struct brasa_device_needs {
    uint32_t struct_size;     /* set by the caller */
    uint32_t api_version;     /* for VkApplicationInfo: 1.1, or 1.2 if `features` needs that */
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

/* Called while recording, before each pass, so that the host can write a timestamp. `pass` lives as long as the
 * library, and a name may come more than once in a step. */
typedef void (*brasa_pass_callback)(void* user, VkCommandBuffer commands, const char* pass);

/* Ends `commands`, submits it, waits until the device has finished it, and begins it again. */
typedef VkResult (*brasa_wait_callback)(void* user, VkCommandBuffer commands);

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

/* Start from zeros. Only the size, the loader and the three handles after it are required. The handles and `user` must
 * outlive the context. Fields with no comment are as in brasa_host_def. */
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
    uint32_t frames_in_flight;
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

    brasa_wait_callback on_wait;

    /* Lets the host's threads compile pipelines side by side. The host must call `run` with `task` once, on any thread
     * and at any time, even after the context is gone. A call that needs a pipeline first waits for it, or compiles it
     * itself, so a driver's refusal then fails that call. */
    void (*on_task)(void* user, void (*run)(void* task), void* task);
} brasa_context_def;

BRASA_API brasa_result brasa_create_context(const brasa_context_def* def, brasa_context** context);

/* The back end alone, for a host that wraps it or tests it. It ignores the def's fields that brasa_host_def has too,
 * but gives `user` to on_allocate, on_free and on_task. */
BRASA_API brasa_result brasa_create_vulkan_backend(const brasa_context_def* def, brasa_backend* backend);

/* ---- For the host's shaders ---- */

typedef struct brasa_sample_resources {
    uint32_t struct_size;          /* set by the caller */
    uint32_t gas_index;            /* the `gas` that the shader's functions take */
    VkBuffer map;                  /* a storage buffer, to be bound whole */
    VkImageView scalars, velocity; /* 3D, for combined image samplers, in the general layout */
    VkSampler sampler;
} brasa_sample_resources;

/* As brasa_cmd_share_fields(). Compute shaders and the context's `reader_stages` need no barrier. Any other stage needs
 * a memory barrier from compute shader writes before it reads, and an execution barrier to the compute and transfer
 * stages after. */
BRASA_API brasa_result brasa_cmd_share_gas(brasa_context* context, VkCommandBuffer commands, brasa_gas gas,
                                           brasa_sample_resources* resources);

/* ---- Raw storage, for read-back ---- */

/* As brasa_gas_storage. The images have sampled and transfer usage, and the buffers storage and transfer usage. */
typedef struct brasa_gas_fields {
    uint32_t struct_size; /* set by the caller */
    int32_t storage;
    int32_t detail;
    float voxel_size;
    double origin[3];
    int32_t offset[3];
    int32_t box_min[3], box_end[3];
    VkImage velocity;
    VkImageView velocity_view;
    VkImage scalars;
    VkImageView scalars_view;
    uint32_t atlas[3];
    uint32_t gas_index;
    uint32_t brick_count;
    VkBuffer bricks;
    VkBuffer cells;
    VkImage dye;
    VkImageView dye_view;
} brasa_gas_fields;

BRASA_API brasa_result brasa_get_gas_fields(brasa_context* context, brasa_gas gas, brasa_gas_fields* fields);

#ifdef __cplusplus
}
#endif
#endif
