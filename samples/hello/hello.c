/* Writes a picture of a flame. Every call to Brasa is here; ../common is plain Vulkan. */
#include <brasa/brasa_render.h>
#include <string.h>

#include "common/gpu.h"

static void check(brasa_result result) {
    if (result != BRASA_OK) die("Brasa", brasa_last_error());
}

int main(int argc, char** argv) {
    flags_begin(argc, argv);
    const char* path = flag_text("--output", "hello.png");
    const uint32_t side = (uint32_t)flag_number("--size", 512, 8, 8192);
    const float voxel_size = (float)flag_number("--voxel", 0.02, 0.002, 0.1);
    const float seconds = (float)flag_number("--seconds", 1.2, 0, 60);
    const Gpu gpu = gpu_open(NULL, 0);
    const Picture picture = picture_create(&gpu, side, side);

    brasa_context_def host = {.struct_size = sizeof host, .get_instance_proc_addr = vkGetInstanceProcAddr};
    host.instance = gpu.instance;
    host.physical_device = gpu.physical_device;
    host.device = gpu.device;
    brasa_context* context = NULL;
    check(brasa_create_context(&host, &context));

    brasa_gas_def air = brasa_default_gas_def(); /* a box around the origin, in metres */
    memcpy(air.size, (float[]){0.64f, 1.28f, 0.64f}, sizeof air.size);
    air.voxel_size = voxel_size;
    air.detail = 2;
    brasa_gas gas;
    check(brasa_create_gas(context, &air, &gas));

    brasa_emitter_def burner = brasa_default_emitter_def(); /* a ball of hot fuel */
    burner.position[1] = -0.45f;
    burner.radius = 0.11f;
    burner.noise = 1;
    brasa_emitter emitter;
    check(brasa_create_emitter(context, &burner, &emitter));

    brasa_renderer_def quality = brasa_default_renderer_def();
    quality.ray_step = 0.25f; /* a still picture shows the rays' jitter */
    check(brasa_set_renderer(context, &quality));

    brasa_camera_def camera = brasa_default_camera_def();
    memcpy(camera.position, (float[]){0, 0, 1.8f}, sizeof camera.position);
    memset(camera.target, 0, sizeof camera.target);
    const brasa_render_target target = {sizeof target, .width = side, .height = side, .colour = picture.hdr.view};

    VkCommandBuffer commands = gpu_begin(&gpu);
    check(brasa_cmd_step(context, commands, seconds));
    check(brasa_cmd_render(context, commands, &camera, &target));
    gpu_finish(&gpu, commands);

    picture_save(&gpu, &picture, path);
    brasa_destroy_context(context);
    picture_destroy(&gpu, &picture);
    return gpu_close(&gpu);
}
