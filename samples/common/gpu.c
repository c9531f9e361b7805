#include "gpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_LISTED 16

static int validation_messages;

void check_vulkan(VkResult result, const char* call) {
    if (result >= 0) return;
    fprintf(stderr, "Vulkan's error %d came from %s\n", (int)result, call);
    exit(1);
}

static VKAPI_ATTR VkBool32 VKAPI_CALL on_validation_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                            VkDebugUtilsMessageTypeFlagsEXT types,
                                                            const VkDebugUtilsMessengerCallbackDataEXT* data,
                                                            void* user) {
    (void)user;
    if (types == VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT &&
        severity < VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT) {
        return VK_FALSE; /* the loader's remarks on the machine's other drivers */
    }
    fprintf(stderr, "%s\n", data->pMessage);
    ++validation_messages;
    return VK_FALSE;
}

/* Whether a device offers an extension. With no device, whether the loader does. */
static int offers(VkPhysicalDevice device, const char* name) {
    uint32_t count = 0;
    VULKAN(device != NULL ? vkEnumerateDeviceExtensionProperties(device, NULL, &count, NULL)
                          : vkEnumerateInstanceExtensionProperties(NULL, &count, NULL));
    VkExtensionProperties* offered = calloc(count + 1, sizeof *offered);
    if (offered == NULL) die("cannot list Vulkan's extensions", "out of memory");
    VULKAN(device != NULL ? vkEnumerateDeviceExtensionProperties(device, NULL, &count, offered)
                          : vkEnumerateInstanceExtensionProperties(NULL, &count, offered));
    int found = 0;
    for (uint32_t i = 0; i < count; ++i) found |= strcmp(offered[i].extensionName, name) == 0;
    free(offered);
    return found;
}

static void create_instance(Gpu* gpu, int validate, const char* const* window_extensions, uint32_t count) {
    const char* extensions[MOST_LISTED + 3];
    if (count > MOST_LISTED) die("cannot start Vulkan", "the window needs too many extensions");
    for (uint32_t i = 0; i < count; ++i) extensions[i] = window_extensions[i];
    /* Without this, the loader hides drivers such as MoltenVK. */
    const int portability = offers(NULL, VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
    if (portability) extensions[count++] = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
    extensions[count] = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    extensions[count + 1] = VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME;

    const char* layer = "VK_LAYER_KHRONOS_validation";
    const VkValidationFeatureEnableEXT synchronization = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkValidationFeaturesEXT checks = {.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                            .enabledValidationFeatureCount = 1,
                                            .pEnabledValidationFeatures = &synchronization};
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = VK_API_VERSION_1_2};
    const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                       .pNext = validate ? &checks : NULL,
                                       .flags = portability ? VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR : 0,
                                       .pApplicationInfo = &application,
                                       .enabledLayerCount = validate ? 1 : 0,
                                       .ppEnabledLayerNames = &layer,
                                       .enabledExtensionCount = validate ? count + 2 : count,
                                       .ppEnabledExtensionNames = extensions};
    const VkResult result = vkCreateInstance(&info, NULL, &gpu->instance);
    if (result == VK_ERROR_LAYER_NOT_PRESENT) die("--validate needs a layer that is not installed", layer);
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER) die("cannot start Vulkan", "no driver was found");
    check_vulkan(result, "vkCreateInstance");
    if (!validate) return;

    const VkDebugUtilsMessengerCreateInfoEXT listener = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                       VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = on_validation_message};
    const PFN_vkCreateDebugUtilsMessengerEXT create_messenger =
        (PFN_vkCreateDebugUtilsMessengerEXT)vkGetInstanceProcAddr(gpu->instance, "vkCreateDebugUtilsMessengerEXT");
    VULKAN(create_messenger(gpu->instance, &listener, NULL, &gpu->messenger));
}

/* Of those whose names hold `wanted`, a discrete GPU comes first and a CPU last. */
static void choose_device(Gpu* gpu, const char* wanted) {
    VkPhysicalDevice devices[MOST_LISTED];
    uint32_t count = MOST_LISTED;
    VULKAN(vkEnumeratePhysicalDevices(gpu->instance, &count, devices));
    int best = 0;
    for (uint32_t i = 0; i < count; ++i) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(devices[i], &properties);
        if (properties.apiVersion < VK_API_VERSION_1_2 || strstr(properties.deviceName, wanted) == NULL) continue;
        const int rank = 2 + (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU) -
                         (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU);
        VkQueueFamilyProperties families[MOST_LISTED];
        uint32_t family_count = MOST_LISTED;
        vkGetPhysicalDeviceQueueFamilyProperties(devices[i], &family_count, families);
        for (uint32_t family = 0; family < family_count && rank > best; ++family) {
            const VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
            if ((families[family].queueFlags & needed) != needed) continue;
            best = rank;
            gpu->physical_device = devices[i];
            gpu->queue_family = family;
        }
    }
    if (best == 0) die("no device has Vulkan 1.2, a graphics queue, and this in its name", wanted);
    VkPhysicalDeviceProperties chosen;
    vkGetPhysicalDeviceProperties(gpu->physical_device, &chosen);
    printf("device: %s\n", chosen.deviceName);
}

static void create_device(Gpu* gpu, int presents) {
    VkPhysicalDeviceVulkan12Features offered = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
    VkPhysicalDeviceFeatures2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &offered};
    vkGetPhysicalDeviceFeatures2(gpu->physical_device, &all);
    const VkPhysicalDeviceVulkan12Features enabled = {.sType = offered.sType,
                                                      .samplerFilterMinmax = offered.samplerFilterMinmax};
    gpu->has_minmax = enabled.samplerFilterMinmax == VK_TRUE;

    const float priority = 1;
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = gpu->queue_family,
                                           .queueCount = 1,
                                           .pQueuePriorities = &priority};
    const char* extensions[3] = {VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME};
    uint32_t count = 1;
    if (presents) extensions[count++] = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    /* Vulkan requires this one wherever it is offered. */
    if (offers(gpu->physical_device, "VK_KHR_portability_subset")) extensions[count++] = "VK_KHR_portability_subset";
    const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                     .pNext = &enabled,
                                     .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queue,
                                     .enabledExtensionCount = count,
                                     .ppEnabledExtensionNames = extensions};
    VULKAN(vkCreateDevice(gpu->physical_device, &info, NULL, &gpu->device));
    vkGetDeviceQueue(gpu->device, gpu->queue_family, 0, &gpu->queue);
    gpu->push_descriptors =
        (PFN_vkCmdPushDescriptorSetKHR)vkGetDeviceProcAddr(gpu->device, "vkCmdPushDescriptorSetKHR");

    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                          .queueFamilyIndex = gpu->queue_family};
    VULKAN(vkCreateCommandPool(gpu->device, &pool, NULL, &gpu->pool));
}

Gpu gpu_open(const char* const* window_extensions, uint32_t extension_count) {
    const int validate = flag_is_set("--validate");
    const char* wanted = flag_text("--device", NULL);
    flags_end();
    Gpu gpu = {0};
    create_instance(&gpu, validate, window_extensions, extension_count);
    choose_device(&gpu, wanted != NULL ? wanted : "");
    create_device(&gpu, extension_count > 0);
    return gpu;
}

int gpu_close(const Gpu* gpu) {
    vkDestroyCommandPool(gpu->device, gpu->pool, NULL);
    vkDestroyDevice(gpu->device, NULL);
    if (gpu->messenger != VK_NULL_HANDLE) {
        const PFN_vkDestroyDebugUtilsMessengerEXT destroy_messenger =
            (PFN_vkDestroyDebugUtilsMessengerEXT)vkGetInstanceProcAddr(gpu->instance,
                                                                       "vkDestroyDebugUtilsMessengerEXT");
        destroy_messenger(gpu->instance, gpu->messenger, NULL);
        printf("validation messages: %d\n", validation_messages);
    }
    vkDestroyInstance(gpu->instance, NULL);
    return validation_messages > 0;
}

VkCommandBuffer gpu_begin(const Gpu* gpu) {
    const VkCommandBufferAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = gpu->pool, .commandBufferCount = 1};
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VkCommandBuffer commands = NULL;
    VULKAN(vkAllocateCommandBuffers(gpu->device, &info, &commands));
    VULKAN(vkBeginCommandBuffer(commands, &begin));
    return commands;
}

void gpu_finish(const Gpu* gpu, VkCommandBuffer commands) {
    const VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    VULKAN(vkEndCommandBuffer(commands));
    VULKAN(vkQueueSubmit(gpu->queue, 1, &submit, VK_NULL_HANDLE));
    VULKAN(vkQueueWaitIdle(gpu->queue));
    vkFreeCommandBuffers(gpu->device, gpu->pool, 1, &commands);
}

static VkDeviceMemory allocate(const Gpu* gpu, VkMemoryRequirements needs, VkMemoryPropertyFlags wanted) {
    VkPhysicalDeviceMemoryProperties offered;
    vkGetPhysicalDeviceMemoryProperties(gpu->physical_device, &offered);
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) || (offered.memoryTypes[type].propertyFlags & wanted) != wanted) {
        if (++type == offered.memoryTypeCount) die("cannot allocate", "the device has no such memory");
    }
    const VkMemoryAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size, .memoryTypeIndex = type};
    VkDeviceMemory memory = VK_NULL_HANDLE;
    VULKAN(vkAllocateMemory(gpu->device, &info, NULL, &memory));
    return memory;
}

Image image_create(const Gpu* gpu, uint32_t width, uint32_t height, VkFormat format, VkImageUsageFlags usage) {
    Image made = {.width = width, .height = height};
    const VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                    .imageType = VK_IMAGE_TYPE_2D,
                                    .format = format,
                                    .extent = {width, height, 1},
                                    .mipLevels = 1,
                                    .arrayLayers = 1,
                                    .samples = VK_SAMPLE_COUNT_1_BIT,
                                    .usage = usage};
    VULKAN(vkCreateImage(gpu->device, &info, NULL, &made.image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(gpu->device, made.image, &needs);
    made.memory = allocate(gpu, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    VULKAN(vkBindImageMemory(gpu->device, made.image, made.memory, 0));

    const VkImageAspectFlags aspect =
        usage & VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    const VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                        .image = made.image,
                                        .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                        .format = format,
                                        .subresourceRange = {aspect, 0, 1, 0, 1}};
    VULKAN(vkCreateImageView(gpu->device, &view, NULL, &made.view));
    if (usage & VK_IMAGE_USAGE_STORAGE_BIT) {
        VkCommandBuffer commands = gpu_begin(gpu);
        image_change_layout(commands, made.image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
        gpu_finish(gpu, commands);
    }
    return made;
}

void image_destroy(const Gpu* gpu, Image image) {
    vkDestroyImageView(gpu->device, image.view, NULL);
    vkDestroyImage(gpu->device, image.image, NULL);
    vkFreeMemory(gpu->device, image.memory, NULL);
}

void image_change_layout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to) {
    const VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                          .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                          .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                          .oldLayout = from,
                                          .newLayout = to,
                                          .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                          .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                          .image = image,
                                          .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL,
                         0, NULL, 1, &barrier);
}

Buffer buffer_create(const Gpu* gpu, VkDeviceSize size, VkBufferUsageFlags usage) {
    Buffer made = {0};
    const VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    VULKAN(vkCreateBuffer(gpu->device, &info, NULL, &made.buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(gpu->device, made.buffer, &needs);
    made.memory = allocate(gpu, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    VULKAN(vkBindBufferMemory(gpu->device, made.buffer, made.memory, 0));
    VULKAN(vkMapMemory(gpu->device, made.memory, 0, VK_WHOLE_SIZE, 0, &made.mapped));
    return made;
}

void buffer_destroy(const Gpu* gpu, Buffer buffer) {
    vkDestroyBuffer(gpu->device, buffer.buffer, NULL);
    vkFreeMemory(gpu->device, buffer.memory, NULL);
}
