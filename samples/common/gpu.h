/* What an engine has already: a Vulkan device, images, compute kernels and screenshots. Nothing in this folder knows of
 * Brasa. A failure prints its cause and exits. */
#ifndef SAMPLE_GPU_H
#define SAMPLE_GPU_H

#include <vulkan/vulkan.h>

#include "die.h"
#include "flags.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Gpu {
    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger;
    VkPhysicalDevice physical_device;
    VkDevice device; /* Vulkan 1.2, with VK_KHR_push_descriptor */
    int has_minmax;  /* samplerFilterMinmax is enabled */
    uint32_t queue_family;
    VkQueue queue; /* graphics and compute */
    VkCommandPool pool;
    PFN_vkCmdPushDescriptorSetKHR push_descriptors;
} Gpu;

void check_vulkan(VkResult result, const char* call);
#define VULKAN(call) check_vulkan(call, #call)

/* Reads --validate and --device, and ends the flags. With a window's instance extensions, it can present. */
Gpu gpu_open(const char* const* window_extensions, uint32_t extension_count);

/* Returns the program's exit status: 1 if the validation layer said anything. */
int gpu_close(const Gpu* gpu);

/* Commands that gpu_finish() submits and waits for. */
VkCommandBuffer gpu_begin(const Gpu* gpu);
void gpu_finish(const Gpu* gpu, VkCommandBuffer commands);

typedef struct Image {
    VkImage image;
    VkImageView view;
    VkDeviceMemory memory;
    uint32_t width, height;
} Image;

/* With storage usage it starts in the general layout. */
Image image_create(const Gpu* gpu, uint32_t width, uint32_t height, VkFormat format, VkImageUsageFlags usage);
void image_destroy(const Gpu* gpu, Image image);

/* After all earlier work, and before all later work. */
void image_change_layout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to);

typedef struct Buffer {
    VkBuffer buffer;
    VkDeviceMemory memory;
    void* mapped;
} Buffer;

Buffer buffer_create(const Gpu* gpu, VkDeviceSize size, VkBufferUsageFlags usage);
void buffer_destroy(const Gpu* gpu, Buffer buffer);

/* ---- kernel.c ---- */

#define MOST_BINDINGS 8

/* Descriptor set 0, which is pushed, and 128 bytes of push constants. */
typedef struct Layout {
    VkDescriptorSetLayout set;
    VkPipelineLayout pipeline;
    uint32_t count;
    VkDescriptorType types[MOST_BINDINGS];
} Layout;

/* A whole buffer, or an image in the general layout. */
typedef struct Binding {
    VkBuffer buffer;
    VkImageView view;
    VkSampler sampler;
} Binding;

Layout layout_create(const Gpu* gpu, VkShaderStageFlags stages, const VkDescriptorType* types, uint32_t count);
void layout_bind(const Gpu* gpu, VkCommandBuffer commands, VkPipelineBindPoint point, const Layout* layout,
                 const Binding* bindings);
void layout_destroy(const Gpu* gpu, const Layout* layout);

/* The caller destroys its module. */
VkPipelineShaderStageCreateInfo shader_stage(const Gpu* gpu, VkShaderStageFlagBits stage, const uint32_t* spirv,
                                             size_t bytes);

/* A compute shader with groups of 8 x 8. */
typedef struct Kernel {
    Layout layout;
    VkPipeline pipeline;
} Kernel;

Kernel kernel_create(const Gpu* gpu, const uint32_t* spirv, size_t bytes, const VkDescriptorType* types,
                     uint32_t count);

/* One thread for each pixel, after all earlier compute work. */
void kernel_run(const Gpu* gpu, VkCommandBuffer commands, const Kernel* kernel, const Binding* bindings, uint32_t width,
                uint32_t height);
void kernel_destroy(const Gpu* gpu, const Kernel* kernel);

/* ---- picture.c ---- */

typedef struct Picture {
    Image hdr;   /* RGBA16F linear light, in the general layout */
    Image shown; /* RGBA8 that holds sRGB values */
    Kernel develop;
} Picture;

Picture picture_create(const Gpu* gpu, uint32_t width, uint32_t height);

/* Tone-maps `hdr` into `shown`, which it leaves as a transfer source. */
void picture_develop(const Gpu* gpu, VkCommandBuffer commands, const Picture* picture);

/* Develops what has been submitted, waits, and writes a PNG. */
void picture_save(const Gpu* gpu, const Picture* picture, const char* path);
void picture_destroy(const Gpu* gpu, const Picture* picture);

#ifdef __cplusplus
}
#endif
#endif
