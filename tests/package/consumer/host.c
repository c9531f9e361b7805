/* usage: host [ROUNDS [--leak]]
 * A host in C99 that knows only the public headers. Each round creates and destroys a context, and in a second one
 * creates, steps and destroys an effect. Pipelines are slow to make, so that one lasts for a hundred rounds. In its
 * first two the commands are run, and a probe must feel the fire. */
#include <brasa/brasa_render.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
#define FIND_IN_LOADER(name) GetProcAddress(LoadLibraryA("vulkan-1.dll"), name)
#else
#include <dlfcn.h>
#define FIND_IN_LOADER(name) dlsym(dlopen("libvulkan.so.1", RTLD_NOW), name)
#endif

#define REQUIRE(condition) require(condition, #condition)
#define BRASA(call) REQUIRE((call) == BRASA_OK)
#define VK(name) ((PFN_##name)host.get_instance_proc_addr(host.instance, #name))

enum { rounds_in_a_context = 100 };

static brasa_context_def host;
static VkQueue queue;
static VkCommandPool pool;

static void require(int holds, const char* what) {
    if (holds) return;
    fprintf(stderr, "failed: %s\n%s\n", what, brasa_last_error());
    exit(1);
}

static uint32_t find_queue_family(VkQueueFlags flags) {
    VkQueueFamilyProperties families[16];
    uint32_t count = 16;
    uint32_t family = 0;
    VK(vkGetPhysicalDeviceQueueFamilyProperties)(host.physical_device, &count, families);
    while (family < count && (families[family].queueFlags & flags) != flags) ++family;
    REQUIRE(family < count);
    return family;
}

static void open_device(void) {
    brasa_device_needs needs = {.struct_size = sizeof needs};
    BRASA(brasa_get_device_needs(NULL, NULL, NULL, &needs));
    host.struct_size = sizeof host;
    host.get_instance_proc_addr = (PFN_vkGetInstanceProcAddr)FIND_IN_LOADER("vkGetInstanceProcAddr");
    REQUIRE(host.get_instance_proc_addr != NULL);
    const VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = needs.api_version};
    const VkInstanceCreateInfo instance = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    REQUIRE(VK(vkCreateInstance)(&instance, NULL, &host.instance) == VK_SUCCESS);

    VkPhysicalDevice devices[16];
    uint32_t count = 16;
    REQUIRE(VK(vkEnumeratePhysicalDevices)(host.instance, &count, devices) >= 0);
    for (uint32_t i = 0; i < count && host.physical_device == NULL; ++i) {
        if (brasa_get_device_needs(host.get_instance_proc_addr, host.instance, devices[i], &needs) == BRASA_OK) {
            host.physical_device = devices[i];
        }
    }
    REQUIRE(host.physical_device != NULL);

    const float priority = 1;
    const uint32_t family = find_queue_family(needs.queue_flags);
    const VkDeviceQueueCreateInfo queues = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, NULL, 0, family, 1, &priority};
    const VkDeviceCreateInfo device = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1,
                                       .pQueueCreateInfos = &queues, .enabledExtensionCount = needs.extension_count,
                                       .ppEnabledExtensionNames = needs.extensions};
    REQUIRE(VK(vkCreateDevice)(host.physical_device, &device, NULL, &host.device) == VK_SUCCESS);
    VK(vkGetDeviceQueue)(host.device, family, 0, &queue);
    const VkCommandPoolCreateInfo commands = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL, 0, family};
    REQUIRE(VK(vkCreateCommandPool)(host.device, &commands, NULL, &pool) == VK_SUCCESS);
}

static void close_device(void) {
    VK(vkDestroyCommandPool)(host.device, pool, NULL);
    VK(vkDestroyDevice)(host.device, NULL);
    /* The instance stays, or the driver would be unloaded before a leak checker could look into it. */
}

/* The commands are always recorded, but run only if `burns`. */
static void play_frame(brasa_context* context, brasa_gas gas, int burns) {
    const VkCommandBufferAllocateInfo one = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL, pool, 0, 1};
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VkCommandBuffer commands;
    REQUIRE(VK(vkAllocateCommandBuffers)(host.device, &one, &commands) == VK_SUCCESS);
    REQUIRE(VK(vkBeginCommandBuffer)(commands, &begin) == VK_SUCCESS);
    BRASA(brasa_cmd_warm_up(context, commands, gas, 0.05F));
    BRASA(brasa_cmd_step(context, commands, 0.01F));
    BRASA(brasa_cmd_probe(context, commands));
    REQUIRE(VK(vkEndCommandBuffer)(commands) == VK_SUCCESS);
    const VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    if (burns) REQUIRE(VK(vkQueueSubmit)(queue, 1, &submit, VK_NULL_HANDLE) == VK_SUCCESS);
    REQUIRE(VK(vkQueueWaitIdle)(queue) == VK_SUCCESS);
    VK(vkFreeCommandBuffers)(host.device, pool, 1, &commands);
    BRASA(brasa_begin_frame(context));
}

static brasa_context* make_context(uint32_t flags) {
    brasa_context* context;
    host.frames_in_flight = 1;
    host.flags = flags;
    BRASA(brasa_create_context(&host, &context));
    brasa_world_def world = brasa_default_world_def();
    world.brick_budget = 4;
    BRASA(brasa_set_world(context, &world));
    return context;
}

/* Unless it `tidies`, it leaves its objects to the context. */
static void play_round(brasa_context* context, int round, int tidies) {
    const int burns = round % rounds_in_a_context < 2;
    brasa_gas_def air = brasa_default_gas_def();
    air.voxel_size = 0.1F;
    air.size[0] = air.size[1] = air.size[2] = 1.6F;
    air.storage = round % 2 == 0 ? BRASA_STORAGE_DENSE : BRASA_STORAGE_BRICKS;
    brasa_gas gas;
    BRASA(brasa_create_gas(context, &air, &gas));
    const brasa_emitter_def source = brasa_default_emitter_def();
    brasa_emitter emitter;
    BRASA(brasa_create_emitter(context, &source, &emitter));
    const brasa_probe_def sensor = brasa_default_probe_def();
    brasa_probe probe;
    BRASA(brasa_create_probe(context, &sensor, &probe));
    const float corners[9] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    const uint32_t triangle[3] = {0, 1, 2};
    brasa_mesh mesh;
    BRASA(brasa_create_mesh(context, corners, 3, triangle, 1, &mesh));
    REQUIRE(brasa_create_mesh(context, corners, 2, triangle, 1, &mesh) == BRASA_ERROR_ARGUMENT);
    brasa_collider_def ball = brasa_default_collider_def();
    ball.enabled = 0;
    brasa_collider collider;
    BRASA(brasa_create_collider(context, &ball, &collider));
    const brasa_light_def sun = brasa_default_light_def();
    brasa_light light;
    BRASA(brasa_create_light(context, &sun, &light));
    const brasa_force_def gust = brasa_default_force_def();
    brasa_force force;
    BRASA(brasa_create_force(context, &gust, &force));
    BRASA(brasa_destroy_force(context, force));
    BRASA(brasa_destroy_collider(context, collider));
    brasa_liquid_def water = brasa_default_liquid_def();
    water.voxel_size = 0.25F;
    brasa_liquid liquid;
    BRASA(brasa_create_liquid(context, &water, &liquid));
    BRASA(brasa_destroy_gas(context, liquid));

    play_frame(context, gas, burns);
    brasa_reading reading = {.struct_size = sizeof reading};
    BRASA(brasa_read_probe(context, probe, &reading));
    if (burns) REQUIRE(reading.ready && reading.temperature > 600);

    if (!tidies) return;
    BRASA(brasa_destroy_light(context, light));
    BRASA(brasa_destroy_probe(context, probe));
    BRASA(brasa_destroy_emitter(context, emitter));
    BRASA(brasa_destroy_gas(context, gas));
    BRASA(brasa_destroy_mesh(context, mesh));
}

int main(int count, char** args) {
    const int rounds = count > 1 ? atoi(args[1]) : 1;
    const int leaks = count > 2 && strcmp(args[2], "--leak") == 0;
    REQUIRE(brasa_version() == BRASA_VERSION);
    open_device();
    brasa_context* context = NULL;
    for (int round = 0; round < rounds; ++round) {
        brasa_destroy_context(make_context(BRASA_CONTEXT_NO_RENDERER));
        if (round % rounds_in_a_context == 0) {
            brasa_destroy_context(context);
            context = make_context(round / rounds_in_a_context % 2 == 1 ? 0 : BRASA_CONTEXT_NO_RENDERER);
        }
        play_round(context, round, (round + 1) % rounds_in_a_context != 0);
    }
    brasa_destroy_context(context);
    for (int i = 0; leaks && i < 3; ++i) make_context(BRASA_CONTEXT_NO_RENDERER);
    close_device();
    printf("%d rounds\n", rounds);
    return 0;
}
